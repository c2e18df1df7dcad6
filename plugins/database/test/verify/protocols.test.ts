import { join } from 'node:path';
import Database from 'libsql';
import { describe, expect, onTestFinished, test } from 'vitest';
import { drive } from '../../../../core/test/support/browser.ts';
import { serveTeams } from '../../../../core/test/support/team-list.ts';
import { tempProject } from '../../../../core/test/support/temp-project.ts';

const PLAN = { open: 'New team', fields: { Name: 'ZZ_E2E Kites', City: 'Hull' }, edit: { City: 'Bath' } };

async function openTeams(path) {
  const root = tempProject({ 'teams.db': '' });
  const database = new Database(join(root, 'teams.db'));
  const site = await serveTeams(database);
  const tab = await drive(site.url, { root, project: { database: 'sqlite:teams.db' } });
  onTestFinished(async () => {
    await tab.close();
    await site.close();
    database.close();
  });
  await tab.say('newtab', path);
  return { ...tab, names: site.names, database };
}

describe.each([
  ['/graphql-list', ['POST /graphql AddTeam 200', 'POST /graphql UpdateTeam 200', 'POST /graphql deleteTeam 200']],
  ['/socket-list', ['WS /live addTeam', 'WS /live updateTeam', 'WS /live deleteTeam']],
])('%s', (path, [adding, updating, deleting]) => {
  test('crud and verify follow its writes, take no read for one, and see a refusal', async () => {
    const { run, say, names } = await openTeams(path);
    const passed = await say('verify', 'crud', PLAN);
    expect(passed.split('\n').filter((line) => /^(POST|WS) /.test(line))).toEqual([adding, updating, deleting]);
    expect(passed).toMatch(/^PASS verify: 0 defects in 3 writes/);

    const refused = await run('crud', { ...PLAN, edit: { City: 'Nowhere' } });
    expect(refused.verdict).toBe('UNSURE');
    expect(refused.text).toContain(`edit: ${updating} with error "No such city"`);
    expect(names()).toEqual(['Otters', 'Herons']);

    await say('steps', ['press', 'New team'], ['fill', { Name: 'Larks', City: 'Nowhere' }]);
    const verified = await run('verify', 'press', 'Save');
    expect(verified.verdict).toBe('UNSURE');
    expect(verified.text).toContain('refused: No such city');
  });

  test('a delete that names another record is held, and the page works as before afterwards', async () => {
    const { run, say, names } = await openTeams(`${path}?wrong`);
    const { verdict, text } = await run('crud', PLAN);
    expect(verdict).toBe('UNSURE');
    expect(text).toContain(
      `${deleting.replace(' 200', '')} names a record other than "ZZ_E2E Kites", so it was held back`,
    );
    expect(names()).toEqual(['Otters', 'Herons', 'ZZ_E2E Kites']);
    expect(await say('row', 'Otters', 'Delete')).toBe(`pressed "Delete" in "Otters": ${deleting}`);
    expect(names()).toEqual(['Herons', 'ZZ_E2E Kites']);
  });

  test('a replay fails when a write that worked is refused in its reply', async () => {
    const { run, say, database } = await openTeams(path);
    await say('record', 'start', 'add');
    await say('steps', ['press', 'New team'], ['fill', { Name: 'Larks', City: 'Hull' }], ['press', 'Save']);
    await say('record', 'stop');
    expect((await run('replay', 'add')).verdict).toBe('PASS');
    database.exec("create trigger closed before insert on teams begin select raise(abort, 'Closed'); end");
    const { verdict, text } = await run('replay', 'add');
    expect([verdict, text]).toEqual(['FAIL', expect.stringMatching(/unexpected refusal "addTeam: Closed"/i)]);
  });
});

test("verify shows a write's query, with its secrets masked", async () => {
  const { say } = await openTeams('/graphql-list');
  const query = 'mutation ($input: TeamInput!) { addTeam(input: $input) { id } }';
  const address = 'POST /?controller=Team&action=save&csrf_token=';
  const text = await say('verify', 'request', `${address}0a1b2c3d4e5f`, {
    query,
    variables: { input: { name: 'Larks' } },
  });
  expect(text.split('\n').slice(1, 3)).toEqual([`${address}•••• addTeam 200`, '  teams added #3']);
});
