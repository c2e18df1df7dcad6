import type { Target } from './parameters.ts';

const ENGINE_NAMES = { postgres: 'PostgreSQL', mysql: 'MySQL', sqlite: 'SQLite' };
const DEFAULT_PORTS = { postgres: 5432, mysql: 3306, sqlite: undefined };

export const portOf = ({ port, engine }: Target): number | undefined => port ?? DEFAULT_PORTS[engine];

/** By the name alone: a look-up would already tell the network what is being opened. */
export const isThisMachine = (host = 'localhost'): boolean =>
  /^(([\w-]+\.)*localhost|(::ffff:)?127(\.\d{1,3}){3}|::1|0\.0\.0\.0)$/i.test(host);

export const isContainerName = ({ host = 'localhost', socket }: Target): boolean =>
  !socket && !isThisMachine(host) && /^([a-z_][\w-]*|host\.(docker|containers)\.internal)$/i.test(host);

/**
 * A container's name means nothing outside its network, where the server is reached by a forwarded port.
 * A search domain can also turn such a name into another machine, so trying the name itself needs `mayLeave`.
 */
export function addressesToTry(target: Target, mayLeave: boolean): Target[] {
  const configured = { ...target, port: portOf(target) };
  if (!isContainerName(target)) return [configured];
  if (target.isUnpublished) return mayLeave ? [configured] : [];
  const forwarded = { ...configured, host: '127.0.0.1', port: target.forwardedPort ?? configured.port };
  if (!mayLeave) return [forwarded];
  return target.forwardedPort ? [forwarded, configured] : [configured, forwarded];
}

/** Never holds the password. */
export function describeConnection({ engine, database, host = 'localhost', port, socket }: Target): string {
  const name = `${ENGINE_NAMES[engine]} database ${database}`;
  return engine === 'sqlite' ? name : `${name} at ${socket ?? `${host}:${port ?? DEFAULT_PORTS[engine]}`}`;
}
