import { existsSync, realpathSync } from 'node:fs';
import type { DatabaseAddress } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { textOf, type Value } from '../resolve/values.ts';

const USUAL_SOCKETS = ['/var/run/mysqld/mysqld.sock', '/var/lib/mysql/mysql.sock', '/tmp/mysql.sock'];

/**
 * To mysqlclient, `localhost` is a socket, whatever the port. Which one is compiled into it, so it is the one that
 * exists. `declared` is the URL or Django's entry, which names the driver.
 */
export async function withDefaultSocket({ files, impure }: PythonContext, address: DatabaseAddress, declared: Value) {
  const { engine, host = 'localhost', parameters } = address;
  if (engine !== 'mysql' || host !== 'localhost' || parameters?.unix_socket !== undefined) return address;
  const driver = textOf(declared.kind === 'dict' ? declared.entries.get('ENGINE') : declared) ?? '';
  if (/^\w+\+(?!mysqldb)|^mysql\.connector/.test(driver) || declared.kind === 'made') return address;
  impure();
  const { MYSQL_UNIX_PORT: chosen } = process.env;
  const sockets = new Set((chosen ? [chosen] : USUAL_SOCKETS).filter(existsSync).map((path) => realpathSync(path)));
  if (sockets.size === 0 || (await files.search('install_as_MySQLdb', { glob: '**/*.py' })).length > 0) return address;
  if (sockets.size > 1) throw new Error(`is on localhost, which may mean ${[...sockets].join(' or ')}`);
  return { ...address, socket: [...sockets][0] };
}
