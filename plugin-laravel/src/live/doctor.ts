import type { Diagnosis } from 'webscope/plugin';
import type { LiveContext } from './options.ts';
import { PHP_REMEDY, phpCommand } from './php.ts';

const PROBE = `<?php echo "\\nready ", PHP_VERSION, is_file('vendor/autoload.php') ? ' installed' : '';`;

/** Only `tinker` needs PHP, so nothing here is more than a warning. */
export async function doctor(context: LiveContext): Promise<Diagnosis[]> {
  const command = phpCommand(context);
  const output = await context.exec(command, { input: PROBE, timeout: 20 }).then(
    ({ stdout, stderr }) => `${stdout}\n${stderr}`.trim(),
    (error: Error) => error.message,
  );
  const [, version, isInstalled] = /^ready (\S+)( installed)?/m.exec(output) ?? [];
  if (!version) {
    const text = `tinker needs PHP, and "${command.join(' ')}" did not start it: ${output.slice(0, 200)}`;
    return [{ level: 'warning', text, fix: PHP_REMEDY }];
  }
  if (isInstalled) return [{ level: 'ok', text: `PHP ${version}, started as "${command.join(' ')}"` }];
  const fix = 'Run composer install, or set project.workdir to the app in its container.';
  return [{ level: 'warning', text: `tinker needs vendor/autoload.php, which PHP ${version} does not see`, fix }];
}
