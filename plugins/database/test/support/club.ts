import { afterAll, beforeAll } from 'vitest';
import { drive, servePages } from '../../../../core/test/support/browser.ts';
import { startEngine } from './engines.ts';

/** A real database, a site whose handlers run the statements that a test gives, and a browser on it. */
export function useClub(engineName, tables, plugins = []) {
  const club = {
    /** From now on, this path runs the statements and then answers. */
    answer(path, statements, { status = 200, headers = {}, body = '{}' } = {}) {
      club.site.routes[path] = async (_request, response) => {
        for (const statement of statements) await club.database.query(statement);
        response.writeHead(status, headers).end(body);
      };
    },
    /** What `verify` says above its `Compared` line. */
    async verify(...args) {
      const { text } = await club.browser.run('verify', ...args);
      return text.split('\nCompared')[0].split('\n');
    },
  };
  beforeAll(async () => {
    club.engine = await startEngine(engineName);
    club.database = await club.engine.createDatabase('club');
    for (const statement of tables) await club.database.query(statement);
    club.site = await servePages({ '/': '<h1>Club</h1>' });
    const project = { database: club.database.url };
    club.browser = await drive(club.site.url, { plugins, project, browser: { settle_ms: 20_000 } });
    await club.browser.say('newtab', '/');
  });
  afterAll(async () => {
    await club.browser?.close();
    await club.site?.close();
    await club.engine?.stop();
  });
  return club;
}
