import { PRODUCTION } from 'webscope/plugin';
import { describeConnection, isContainerName, isThisMachine } from './address.ts';
import type { Target } from './parameters.ts';

const MODE_VARIABLE =
  /^(((NODE|RAILS|RACK|FLASK|DJANGO)_)?ENV(IRONMENT)?|FLASK_CONFIG|DJANGO_(SETTINGS_MODULE|CONFIGURATION))$/;

/** Throws unless a database that the app's settings name is safe to open unasked. It opens and looks up nothing. */
export function requireLocal(target: Target, variables: Record<string, string | undefined> = {}): void {
  const modes = variables.APP_ENV ? ['APP_ENV'] : Object.keys(variables).filter((name) => MODE_VARIABLE.test(name));
  const mode = modes.find((name) => PRODUCTION.test(variables[name] ?? ''));
  const isHere = target.engine === 'sqlite' || target.socket || isThisMachine(target.host) || isContainerName(target);
  if (isHere && !mode) return;
  const reason = isHere ? `the app's ${mode} is "${variables[mode ?? '']}"` : `${target.host} is not this machine`;
  throw new Error(
    `${describeConnection(target)} was not opened: ${reason}. ` +
      'A person can set project.allow_remote to true, or write the URL to use in project.database.',
  );
}
