import type { Connection } from 'webscope/plugin';
import type { LiveContext } from '../options.ts';
import { phpCommand } from '../php.ts';

const ASK = `<?php echo "\\nsocket=", ini_get('pdo_mysql.default_socket'), "\\n";`;

/** To PDO, MySQL on `localhost` is the socket of php.ini, whatever the port. Throws where that cannot be known. */
export async function withDefaultSocket(context: LiveContext, connection: Connection): Promise<Connection> {
  const { engine, host, socket } = connection;
  if (engine !== 'mysql' || host !== 'localhost' || socket || process.platform === 'win32') return connection;
  const command = phpCommand(context);
  if (/\b(docker|podman|sail|ddev|lando)\b/.test(command.join(' ')))
    throw new Error("its host localhost is a socket inside PHP's container");
  const answer = await context.exec(command, { input: ASK }).catch(() => undefined);
  const path = /^socket=(.+)$/m.exec(answer?.stdout ?? '')?.[1];
  if (!path) throw new Error('its host localhost is a socket, and PHP did not say which: set DB_SOCKET, or 127.0.0.1');
  return { ...connection, socket: path };
}
