import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { serveProject } from '../../../../core/test/support/serve.ts';
import { packStating } from '../support/pack.ts';

const DB = 'services:\n  db:\n    ';

test.for([
  [{ 'compose.yml': `${DB}ports: ["127.0.0.1:OUTER:INNER"]` }, ['OUTER']],
  [{ 'compose.yml': `${DB}ports: ["\${SHOP_PORT:-INNER}:INNER"]`, '.env': 'SHOP_PORT=OUTER' }, ['OUTER']],
  [
    { 'compose.yml': 'services:\n  pg:\n    container_name: db\n    ports: [{ target: INNER, published: OUTER }]' },
    ['OUTER'],
  ],
  [{ 'compose.yml': `${DB}image: postgres`, 'compose.override.yml': `${DB}ports: ["OUTER:INNER"]` }, ['OUTER']],
  [{ 'compose.yml': `${DB}network_mode: host` }, ['INNER']],
  [{ 'compose.yml': `${DB}image: postgres` }, []],
  [{ 'compose.yml': `${DB}ports: [INNER]` }, []],
  [{ 'compose.yml': `${DB}ports: ["OUTER:INNER"]`, 'compose.override.yml': `${DB}ports: !reset []` }, []],
])('a container is looked for only at the port that Compose publishes: %j', async ([files, expected]) => {
  const ports = {};
  const knocked = new Set();
  for (const name of ['INNER', 'OUTER']) {
    const server = createServer((socket) => socket.destroy(void knocked.add(name))).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close());
    ports[name] = server.address().port;
  }
  const main = { name: 'main', isDefault: true, engine: 'postgres', database: 'shop', host: 'db', port: ports.INNER };
  const filled = JSON.parse(JSON.stringify(files).replace(/INNER|OUTER/g, (name) => ports[name]));
  const { run } = await serveProject({ ...packStating({ connection: [main] }), ...filled });
  const { text } = await run('sql', 'SELECT 1');
  expect([...knocked]).toEqual(expected);
  expect(text.startsWith('No Compose file is seen to publish the port')).toBe(expected.length === 0);
});
