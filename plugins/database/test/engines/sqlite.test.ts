import { copyFileSync, readdirSync, readFileSync, readlinkSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { serveProject } from '../../../../core/test/support/serve.ts';
import { answer, failure } from '../support/shop.ts';

const FILE = 'data/my #1 app?.db';

async function serveNotes() {
  const database = `sqlite:${FILE.replace('?', '%3F')}`;
  const server = await serveProject({ 'webscope.json': { project: { database } }, [FILE]: '' });
  const open = (file) => new Sqlite(`file:${encodeURIComponent(join(server.root, file))}`);
  const app = open(FILE);
  app.exec("CREATE TABLE notes (body text); INSERT INTO notes VALUES ('first')");
  return { ...server, app, open };
}

test('reads what a running app has only written to its log', async () => {
  const { run, app } = await serveNotes();
  app.exec("PRAGMA journal_mode = WAL; INSERT INTO notes VALUES ('second')");
  expect(await run('sql', 'SELECT * FROM notes')).toEqual(answer('2 rows', 'body', 'first', 'second'));
});

test('follows a file that was replaced', async () => {
  const { run, root, open } = await serveNotes();
  await run('sql', 'SELECT * FROM notes');
  open('fresh.db').exec('CREATE TABLE notes (title text)');
  renameSync(join(root, 'fresh.db'), join(root, FILE));
  expect(await run('sql', 'SELECT * FROM notes')).toEqual(answer('0 rows', 'title'));
});

test('holds no lock after an EXPLAIN', async () => {
  const { run, app } = await serveNotes();
  await run('sql', 'EXPLAIN QUERY PLAN SELECT * FROM notes');
  await run('sql', 'SELECT * FROM notes');
  app.exec('DELETE FROM notes');
  expect(await run('sql', 'SELECT * FROM notes')).toEqual(answer('0 rows', 'body'));
});

test('a broken view does not hide the other tables', async () => {
  const { run, app } = await serveNotes();
  app.exec('CREATE TABLE gone (id); CREATE VIEW broken AS SELECT id FROM gone; DROP TABLE gone');
  expect((await run('schema')).text).toMatch(/^1 table.*\nnotes 1$/);
  expect(await run('schema', 'notes')).toEqual(answer('notes: 1 column, rows: 1', 'body text null'));
});

test('text that is not UTF-8 fails that call only', async () => {
  const { run } = await serveNotes();
  expect(await run('sql', "SELECT CAST(x'e9' AS text)")).toEqual(
    failure('A text value is not valid UTF-8. Read it as hex(column).'),
  );
  expect(await run('sql', 'SELECT * FROM notes')).toEqual(answer('1 row', 'body', 'first'));
});

/** Windows refuses to delete a file that any process holds open. Linux shows who does. */
function filesHeldUnder(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g);
  return children.flatMap((child) =>
    readdirSync(`/proc/${child}/fd`).map((fd) => readlinkSync(`/proc/${child}/fd/${fd}`)),
  );
}

test('lets go of an idle file, and reads afresh one that was deleted or overwritten', async () => {
  const { run, root, pid, open } = await serveNotes();
  const path = join(root, FILE);
  await run('sql', 'SELECT * FROM notes');
  await expect.poll(() => filesHeldUnder(pid), { timeout: 10_000 }).not.toContain(path);
  rmSync(path);
  expect((await run('sql', 'SELECT * FROM notes')).text).toContain('the file does not exist');
  // These two have the same size and the same count of changes.
  for (const body of ['one', 'two']) open(body).exec(`CREATE TABLE notes (body); INSERT INTO notes VALUES ('${body}')`);
  for (const body of ['one', 'two']) {
    copyFileSync(join(root, body), path);
    expect(await run('sql', 'SELECT * FROM notes')).toEqual(answer('1 row', 'body', body));
  }
});
