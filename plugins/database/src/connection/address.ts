import type { Connection } from 'webscope/plugin';

const ENGINE_NAMES = { postgres: 'PostgreSQL', mysql: 'MySQL', sqlite: 'SQLite' };
const DEFAULT_PORTS = { postgres: 5432, mysql: 3306, sqlite: undefined };

export const isContainerName = (host?: string): boolean =>
  host === 'host.docker.internal' || (host !== undefined && host !== 'localhost' && /^[\w-]+$/.test(host));

/** A container's name means nothing outside its network, where the server is reached by a forwarded port. */
export function addressesToTry(connection: Connection): Connection[] {
  const configured = { ...connection, port: connection.port ?? DEFAULT_PORTS[connection.engine] };
  if (connection.socket || !isContainerName(connection.host)) return [configured];
  const forwarded = { ...configured, host: '127.0.0.1', port: connection.forwardedPort ?? configured.port };
  return connection.forwardedPort ? [forwarded, configured] : [configured, forwarded];
}

/** Never holds the password. */
export function describeConnection({ engine, database, host = 'localhost', port, socket }: Connection): string {
  const name = `${ENGINE_NAMES[engine]} database ${database}`;
  return engine === 'sqlite' ? name : `${name} at ${socket ?? `${host}:${port ?? DEFAULT_PORTS[engine]}`}`;
}
