import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../../plugins/database/test/support/server-process.ts';
import { CLI, isolatedEnvironment } from '../../build/mcp-client.ts';
import { flowText, PATIENT, withPlaywright } from '../flows/support.ts';
import { cli, tempProject } from '../support/index.ts';
import { office, PASSWORD } from './office.ts';

const env = { WEBSCOPE_CDP_PORT: '1' };
const SEEDED = ['Anvil', 'Bolt'];

function projectOf(app, { project, plugins = [], files } = {}) {
  const manifest = { plugins, project: { ...app.project, ...project }, browser: { launch: true, ...PATIENT } };
  const root = tempProject({ 'webscope.json': manifest, ...files });
  const read = (file) => readFileSync(join(root, file), 'utf8');
  return { root, read, run: (...words) => cli(words, { cwd: root, env }) };
}

const writesTo = ({ asked }) => asked.filter((line) => line.startsWith('POST') && line !== 'POST /login');

test('it checks each list, saves flows that go red for a defect, and leaves a report with no secret', async () => {
  const app = await office({
    roles: ['admin'],
    otlpPort: await freePort(),
    lists: { '/tools': { noun: 'tool' }, '/depots': { noun: 'depot', loses: true } },
    pages: {
      '/sales': 500,
      '/status': `<p>Password: ${PASSWORD}</p><script>throw new Error('no ${PASSWORD}')</script>`,
    },
  });
  const { root, read, run } = projectOf(app, { files: { 'office.js': '' } });
  const { stdout, exitCode } = await run('sweep', '--junit', 'out/sweep.xml');
  expect(stdout).toMatch(
    /^FAIL sweep: 2 of 5 screens passed, 3 failed\n✗ \/depots: dropped .*city.*\(POST \/depots\/new 303 office.js:7\)/,
  );
  expect(stdout).toContain('✗ /sales: GET /sales 500\n✗ /status: console error "Uncaught Error: no ••••"');
  expect(stdout).toContain('crud passed on 1 screen: /tools\nonly opened 1 screen: /\n');
  expect(exitCode).toBe(1);
  expect([app.namesIn('/tools'), app.namesIn('/depots')]).toEqual([SEEDED, SEEDED]);
  expect(read('out/sweep.xml')).toContain('<testsuite name="webscope sweep" tests="5" failures="3" errors="0">');
  expect(readdirSync(join(root, '.webscope/flows'))).toEqual(['sweep-home.json', 'sweep-tools.json']);
  const { screens } = JSON.parse(read('.webscope/sweep/last.json'));
  expect(screens.filter(({ picture }) => picture).map(({ address }) => address)).toEqual(['/depots', '/sales']);

  await run('report');
  expect(read('.webscope/report.html')).toMatch(/Trace<\/b><\/summary><pre>[^<]*POST \/depots\/new 303 Office.serve/);
  expect(read('.webscope/report.html').match(/<img src="data:image\/png;base64,iVBOR/g)).toHaveLength(2);
  expect(read('.webscope/.gitignore')).toBe('/report.html\n');
  expect(read('.webscope/report.html') + read('out/sweep.xml') + flowText(root, 'sweep-tools')).not.toContain(PASSWORD);

  expect((await run('replay')).stdout).toMatch(/^PASS 2 flows/);
  app.lists['/tools'].loses = true;
  expect((await run('replay', '--shard', '2/2')).stdout).toMatch(/^FAIL 1 of 1 flow\nFAIL replay sweep-tools/);
});

test('the spec of a saved flow passes once the list has grown', { timeout: 400_000 }, async () => {
  let total = 12;
  const below = () =>
    `<p role="status" id="total"></p><script>onload = () => (total.textContent = 'Showing 2 of ${total}')</script>`;
  const app = await office({ roles: ['admin'], lists: { '/tools': { noun: 'tool', below } } });
  const { root, run } = projectOf(app);
  expect((await run('sweep', '/tools')).stdout).toMatch(/^PASS/);
  expect(flowText(root, 'sweep-tools')).toContain('Showing 2 of 12');
  expect((await run('test', 'export', 'sweep-tools')).stdout).toContain('It needs FLOW_ADMIN_PASSWORD');
  total = 31;
  expect(await withPlaywright(root)('sweep-tools', { FLOW_ADMIN_PASSWORD: PASSWORD })).toBe('passed');
  expect(app.namesIn('/tools')).toEqual(SEEDED);
});

test('--list writes nothing, follows no link that acts, and plans no record where none belongs', async () => {
  const acting = ['/logout', '/cache/clear', '/cron?token=7f3a', '/tools/1/ship', '/go/1', '/secret/plans', '/x', '/y'];
  acting.push('/cache_clear.php', '/index.php?action=rebuild', '/invoices/1/wrap', '/lend/1');
  const app = await office({
    lists: {
      '/tools': { noun: 'tool', row: (id) => `<a href="/tools/${id}/ship">Wrap</a> <a href="/go/${id}">Lend</a>` },
      '/invoices': {
        noun: 'invoice',
        keeps: true,
        row: (id) => `<a href="/invoices/${id}/wrap">Wrap</a> <a href="/lend/${id}">Lend</a>`,
      },
      '/receipts': { noun: 'receipt', keeps: true },
      '/messages': { noun: 'message' },
      '/plugins': { noun: 'plugin' },
      '/account/addresses': { noun: 'address' },
      '/settings/taxes': { noun: 'tax', isUnlinked: true },
    },
    pages: {
      '/': '<h1>Office</h1><a href="/tools/new">New tool</a> <a class="btn" href="/y">Tidy up</a><script>fetch("/seen", {method: "POST"})</script>',
      '/news': `<h1>News</h1><script>fetch('/query', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"query": "mutation { markAllRead }"}' })</script>`,
      '/staff': 403,
    },
    menu: `<a href="/logout">Bye</a> <a href="/cache/clear">Cache</a> <a href="/cron?token=7f3a">Cron</a>
      <a href="/secret/plans">Plans</a> <a href="/x">Approve all</a> <a href="/cache_clear.php">Memory</a>
      <button onclick="fetch('/index.php?action=rebuild')">Index</button>
      <button onclick="this.insertAdjacentHTML('afterend', '<a href=/settings/taxes>Taxes</a>')">Lookups</button>`,
  });
  acting.push('/task.php?id=7&step=finish', '/task.php?id=7&do=finish', '/tools/1/recalculate-totals');
  const card = (id) => `<div class="dropdown-menu"><a href="/task.php?id=${id}&step=finish">Finish</a></div>`;
  app.pages['/news'] +=
    `${card(7)}${card(8)}<div class="dropdown-menu"><a href="/task.php?id=7&do=finish">Done</a></div>
    <a href="/tools/1/recalculate-totals">Recalculate totals</a>
    <script>for (const path of ['/posts/7/view-count', '/save-filter']) fetch(path, { method: 'POST' })</script>`;
  const { root, run } = projectOf(app, { project: { sweep: { skip: ['secret/'] } } });
  expect((await run('sweep', '--list')).stdout.split('\n')).toEqual([
    'sweep would check 9 screens, and create a record on 3 lists. Nothing was changed.',
    'verify crud: /tools, /invoices, /settings/taxes',
    'only open: /, /news',
    "create nothing on: /receipts (no way to delete); /messages (mail or messages); /plugins (code or structure); /account/addresses (the user's own account)",
    'not open: /staff (this role may not see it); /secret/plans (project.sweep.skip); /cache/clear, /cron, /x, /cache_clear.php, /task.php (its link may act)',
  ]);
  expect(app.asked.filter((line) => line.startsWith('POST') || acting.includes(line.slice(4)))).toEqual([]);
  expect(['flows', 'sweep'].filter((folder) => existsSync(join(root, '.webscope', folder)))).toEqual([]);
});

test('a menu with no markup of one is followed to its end, and flows outlast the day and a new row', async () => {
  const names = ['one', 'two', 'three', 'four', 'five'];
  const bar = `<h1>Office</h1>${[...names, 'tools'].map((name) => `<a href="/${name}">${name}</a>`).join(' ')}`;
  let others = 0;
  const below = (rows) => `<p role="status">Showing ${rows.length + others} entries</p>`;
  const app = await office({ lists: { '/tools': { noun: 'tool', isUnlinked: true, below } } });
  app.pages['/six'] = '<h1>Six</h1>';
  app.pages['/'] = { leadsTo: '/day?date=2031-03-14' };
  for (const name of ['day', ...names]) app.pages[`/${name}`] = bar;
  app.pages['/day'] += `<button aria-haspopup="menu" onclick="this.outerHTML += '<a href=/six>six</a>'">Admin</button>`;
  const { root, run } = projectOf(app);
  expect((await run('sweep')).stdout).toMatch(/^PASS sweep: 8 of 8 screens passed\ncrud passed on 1 screen: \/tools\n/);
  expect(flowText(root, 'sweep-day')).not.toContain('2031');
  others = 40;
  expect((await run('replay', 'sweep-tools')).stdout).toMatch(/^PASS/);
});

test("a screen's flow gives its hints and stays as it is, and a second role brings access", async () => {
  const app = await office({
    roles: ['clerk', 'admin'],
    lists: { '/messages': { noun: 'message', isUnlinked: true, isOpen: true } },
  });
  const steps = [
    { action: 'newtab', args: ['/messages', { as: 'admin' }] },
    { action: 'crud', args: [{ fields: { Name: 'ZZ_E2E by hand' }, edit: { City: 'Lima' } }] },
  ];
  const flow = `\uFEFF// Mine\r\n${JSON.stringify({ format: 1, steps })}`;
  const { root, run } = projectOf(app, { files: { '.webscope/flows/mine.json': flow } });
  const names = new Set();
  app.onWrite = () => names.add(app.namesIn('/messages')[2]);
  const { stdout } = await run('sweep', 'messages');
  expect(stdout).toMatch(
    /^FAIL sweep of "messages": 0 of 1 screen passed, 1 failed\n✗ \/messages: access: signed out can edit/,
  );
  expect(names).toContain('ZZ_E2E by hand');
  expect(readdirSync(join(root, '.webscope/flows'))).toEqual(['mine.json']);
  expect(flowText(root, 'mine')).toBe(flow);
  expect(app.namesIn('/messages')).toEqual(SEEDED);
});

test('a value that the create dropped is a defect, though the list has no way back into the record', async () => {
  const app = await office({ lists: { '/depots': { noun: 'depot', loses: true, row: () => '' } } });
  expect((await projectOf(app).run('sweep', '/depots')).stdout).toMatch(/^FAIL .*\n✗ \/depots: dropped .*city/);
});

test('Ctrl-C deletes the record in hand, and no further list is touched', async () => {
  const app = await office({ lists: { '/tools': { noun: 'tool' }, '/depots': { noun: 'depot' } } });
  const { root } = projectOf(app);
  const options = { cwd: root, env: isolatedEnvironment(env), extendEnv: false, reject: false };
  const running = execa(process.execPath, [CLI, 'sweep'], options);
  app.onWrite = () => {
    app.onWrite = () => {};
    const isHeard = new Promise((resolve) => running.stderr.on('data', resolve));
    running.kill('SIGINT');
    return isHeard;
  };
  const { stdout, exitCode } = await running;
  expect(stdout).toMatch(/^UNSURE sweep until it was stopped: /);
  expect(stdout).toContain('? /depots: not checked, since the sweep was stopped');
  expect(exitCode).toBe(130);
  expect(writesTo(app)).toEqual(['POST /tools/new', 'POST /tools/3/delete']);
});

const git = (cwd, ...words) =>
  execa('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.test', ...words], { cwd });

async function commitAll(root) {
  for (const words of [['init'], ['add', '.'], ['commit', '-m', 'first']]) await git(root, ...words);
}

test("--changed takes the screens that a diff touches, from a pack's, and shards share the screens out", async () => {
  const app = await office({
    lists: { '/tools': { noun: 'tool' }, '/depots': { noun: 'depot' }, '/crates': { noun: 'crate', isUnlinked: true } },
  });
  app.pages['/make/new'] = '<form method="post"><label>Name <input name="name"></label><button>Save</button></form>';
  const screens = ['/tools', '/depots', '/crates', '/crate/new', '/make/new'].map((path) => ({
    path,
    file: `web${path}.html`,
    line: 1,
  }));
  screens.push({ path: '/tools/{id}/invoice', file: 'web/invoice.html', line: 1 });
  const routes = [{ method: 'POST', path: '/hook', handler: 'hook', file: 'hook.php', line: 1 }];
  const facts = `screen: () => ${JSON.stringify(screens)}, route: () => ${JSON.stringify(routes)}`;
  const pack = `export default { name: 'stated', apiVersion: 1, facts: { ${facts} } };`;
  const files = {
    'pack.js': pack,
    ...Object.fromEntries([...screens, ...routes].map(({ file }) => [file, '<h1></h1>\n'])),
  };
  const { root, run } = projectOf(app, { plugins: ['./pack.js'], files });
  await commitAll(root);
  const planned = async (...flags) =>
    /^verify crud: (.*)/m.exec((await run('sweep', '--list', ...flags)).stdout)?.[1].split(', ') ?? [];

  expect((await run('sweep', '--changed')).stdout).toBe('PASS sweep of what changed since HEAD: no screen to check');
  writeFileSync(join(root, 'web/invoice.html'), '<h2></h2>\n');
  expect((await run('sweep', '--changed')).stdout).toMatch(/^UNSURE .*\n.*invoice \(no link to it\)$/);
  await git(root, 'checkout', '.');
  writeFileSync(join(root, 'helper.js'), '');
  writeFileSync(join(root, 'hook.php'), '<?php echo 1;\n');
  expect((await run('sweep', '--changed', '--shard', '1/2')).stdout).toMatch(
    /^UNSURE .*\ntied to no screen, so not swept: (helper.js, hook.php|hook.php, helper.js)$/,
  );
  writeFileSync(join(root, 'web/make/new.html'), '<h2></h2>\n');
  expect((await run('sweep', '--changed')).stdout).toMatch(
    /^UNSURE .*\n\? \/make\/new: the form was opened, but no crud/,
  );
  const ofShard = async (shard) => (await run('sweep', '--changed', '--shard', shard)).stdout.split(' ')[0];
  expect([await ofShard('1/2'), await ofShard('2/2')].sort()).toEqual(['PASS', 'UNSURE']);
  writeFileSync(join(root, 'web/crate/new.html'), '<h2></h2>\n');
  expect(await planned('--changed')).toEqual(['/crates']);
  const shards = [...(await planned('--shard', '1/2')), ...(await planned('--shard', '2/2'))];
  expect(shards.sort()).toEqual(['/crates', '/depots', '/tools']);
});

test('a changed form whose list takes no test record says why, and what would send it', async () => {
  const app = await office({ lists: { '/receipts': { noun: 'receipt', keeps: true } } });
  const screens = [{ path: '/receipts/new', file: 'new.html', line: 1 }];
  const pack = `export default { name: 'stated', apiVersion: 1, facts: { screen: () => ${JSON.stringify(screens)} } };`;
  const { root, run } = projectOf(app, {
    plugins: ['./pack.js'],
    files: { 'pack.js': pack, 'new.html': '<h1></h1>\n' },
  });
  await commitAll(root);
  writeFileSync(join(root, 'new.html'), '<h2></h2>\n');
  expect((await run('sweep', '--changed')).stdout).toContain(
    '? /receipts/new: the form was opened, but no crud sent it. A sweep creates nothing on /receipts (no way to delete), unless you record a crud there\n',
  );
  expect(writesTo(app)).toEqual([]);
});

test('a form that crud has sent is not listed as unopened, and a sweep of nothing keeps the last result', async () => {
  const row = (id) => `<button onclick="location = '/tools/${id}/edit'">Edit</button>`;
  const app = await office({ lists: { '/tools': { noun: 'tool', row } } });
  const screens = ['/tools/{id}/edit', '/tools/{id}/invoice'].map((path) => ({ path, file: 'tools.html', line: 1 }));
  const pack = `export default { name: 'stated', apiVersion: 1, facts: { screen: () => ${JSON.stringify(screens)} } };`;
  const { read, run } = projectOf(app, { plugins: ['./pack.js'], files: { 'pack.js': pack } });
  expect((await run('sweep')).stdout).toContain('\n1 more not opened: /tools/{id}/invoice (no link to it)\n');
  const saved = read('.webscope/sweep/last.json');
  expect((await run('sweep', 'nowhere')).stdout).toMatch(/^UNSURE .*no screen to check/);
  expect(read('.webscope/sweep/last.json')).toBe(saved);
});

test('an app with more screens than one sweep opens is no pass', { timeout: 400_000 }, async () => {
  const letters = [...'bcdfghjklmnpq'];
  const paths = letters.flatMap((first) => letters.map((second) => `/room-${first}${second}`)).slice(0, 150);
  const app = await office({ pages: Object.fromEntries(paths.map((path) => [path, '<h1>Room</h1>'])) });
  expect((await projectOf(app).run('sweep')).stdout).toMatch(
    /^UNSURE sweep: 150 of 150 screens passed\n\? too many screens .*\n.*\n1 more not opened: .* \(past 150 screens\)/,
  );
});

test('an error page is no defect at an address that no link names, and at the base URL it ends the sweep', async () => {
  const app = await office();
  const screen = { path: '/chart', file: 'chart.html', line: 1 };
  const pack = `export default { name: 'stated', apiVersion: 1, facts: { screen: () => [${JSON.stringify(screen)}] } };`;
  const { run } = projectOf(app, { plugins: ['./pack.js'], files: { 'pack.js': pack } });
  app.pages['/chart'] = 500;
  expect((await run('sweep')).stdout).toMatch(/^UNSURE .*\n\? \/chart: GET \/chart 500.*, but no link leads there/);
  app.pages['/'] = 400;
  expect((await run('sweep')).stdout).toContain('Nothing was swept: GET / 400');
});

test('a link that only a script can post to is not opened, and a broken one fails', async () => {
  const app = await office({ pages: { '/theme': 404, '/news': 404 } });
  const route = { method: 'POST', path: '/theme', handler: 'theme', file: 'pack.js', line: 1 };
  const pack = `export default { name: 'stated', apiVersion: 1, facts: { route: () => [${JSON.stringify(route)}] } };`;
  const { stdout } = await projectOf(app, { plugins: ['./pack.js'], files: { 'pack.js': pack } }).run('sweep');
  expect(stdout).toMatch(/^FAIL sweep: 1 of 2 screens passed, 1 failed\n✗ \/news: /);
  expect(stdout).toContain('/theme (its route takes only a POST)');
});

test("nothing is created on a list whose components' actions delete nothing", async () => {
  const bare = (noun) => `<h1>${noun}s</h1><a href="/${noun}s/new">New ${noun}</a><p>None yet`;
  const app = await office({ pages: { '/sales': bare('sale'), '/tags': bare('tag') } });
  const screens = ['/sales', '/tags'].map((path) => ({ path, file: `web${path}`, line: 1 }));
  const calls = [
    ['sales', 'create'],
    ['tags', 'create'],
    ['tags', 'delete'],
  ].map(([list, action]) => ({
    ...{ method: 'ACTION', path: `${list}@${action}`, screens: [`web/${list}`], file: `web/${list}`, line: 1 },
  }));
  const facts = `screen: () => ${JSON.stringify(screens)}, call: () => ${JSON.stringify(calls)}`;
  const files = { 'pack.js': `export default { name: 'stated', apiVersion: 1, facts: { ${facts} } };` };
  const { stdout } = await projectOf(app, { plugins: ['./pack.js'], files }).run('sweep', '--list');
  expect(stdout).toContain('verify crud: /tags\nonly open: /\ncreate nothing on: /sales (no way to delete)');
});

test('the records of /inflows/list are looked for below /inflows, and they have no Delete', async () => {
  const row = (id) => `<tr><td><a href="/inflows/${id}/detail/">${id}</a><td>Nails`;
  const app = await office({
    pages: {
      '/inflows/list': `<h1>Inflows</h1><a href="/inflows/create">New inflow</a><table><tr><th>Id<th>Product${row(6)}${row(7)}</table>`,
    },
  });
  app.pages['/inflows/6/detail/'] =
    '<h1>Inflow</h1><p>Nails<form method="post" action="/bye"><button>Sign out</button></form>';
  expect((await projectOf(app).run('sweep', '--list')).stdout).toContain('/inflows/list (no way to delete)');
});

test('a question that names the record by its number alone is answered at its own address', async () => {
  const row = (id) => `<a href="/results/${id}/edit">Edit</a> <a href="/results/${id}/delete">Delete</a>`;
  const app = await office({ lists: { '/results': { noun: 'result', keeps: true, row } } });
  expect((await projectOf(app).run('sweep', '/results')).stdout).toMatch(/^PASS.*\ncrud passed on 1 screen/);
  expect(app.namesIn('/results')).toEqual(SEEDED);
});

test('a row that stays changed is named though the record could not be deleted', async () => {
  const row = () => '<button>Delete</button>';
  const app = await office({ lists: { '/sales': { noun: 'sale', keeps: true, row }, '/tools': { noun: 'tool' } } });
  app.onWrite = () => app.database.exec("UPDATE tools SET city = 'Lima' WHERE id = 1");
  expect((await projectOf(app).run('sweep', '/sales')).stdout).toMatch(/left behind.*stay changed.*tools #1/s);
});

test("a row's two nameless links are told apart by their addresses", async () => {
  const icon = '<svg width="16" height="16"><circle r="8" cx="8" cy="8"/></svg>';
  const row = (id) => `<a href="/items/${id}">${icon}</a> <a href="/items/${id}/edit">${icon}</a>`;
  const app = await office({ lists: { '/items': { noun: 'item', row } } });
  expect((await projectOf(app).run('sweep', '/items')).stdout).toMatch(/^PASS.*\ncrud passed on 1 screen/);
});

test('an optional choice that was not tried is named', async () => {
  const fields = '<p><label>Maker <select name="maker"><option></option><option>Acme</option></select></label>';
  const app = await office({ lists: { '/tools': { noun: 'tool', fields } } });
  expect((await projectOf(app).run('sweep', '/tools')).stdout).toContain('left empty, so not tested: /tools (Maker)\n');
});

test("a crash for want of another site's script is no defect", async () => {
  const down = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void down.close());
  await once(down, 'listening');
  const host = `127.0.0.1:${down.address().port}`;
  const app = await office({
    pages: { '/': `<script src="http://${host}/chart.js"></script><script>drawChart()</script>` },
  });
  expect((await projectOf(app).run('sweep')).stdout).toMatch(
    new RegExp(`^UNSURE .*\n.*a script of ${host} did not load`),
  );
});

test('a held write excuses only the complaint about it, and no screen drops out unnamed', async () => {
  const held = `<h1>Hi</h1><script>fetch('/seen', { method: 'POST' })</script>`;
  const app = await office({
    pages: {
      '/': '<h1>Office</h1><a href="http://">Website</a> <a href="/hall">Hall</a>',
      '/calm': held,
      '/crash': `${held}<script>draw()</script>`,
      '/orders': { leadsTo: '/' },
    },
    menu: '<a href="/hires">New hires</a>',
  });
  const floors = ['hall', 'stairs', 'landing', 'attic', 'roof'];
  for (const [at, name] of floors.entries())
    app.pages[`/${name}`] = `<a href="/${floors[at + 1]}">${floors[at + 1]}</a>`;
  app.pages['/bills'] = { leadsTo: '/' };
  const flowAt = (url) => ({
    format: 1,
    steps: [
      { action: 'newtab', args: [url] },
      { action: 'crud', args: [{}] },
    ],
  });
  const files = {
    '.webscope/flows/bills.json': flowAt('/bills'),
    '.webscope/flows/tasks.json': flowAt('/projects/7/tasks'),
  };
  const { stdout } = await projectOf(app, { files }).run('sweep');
  expect(stdout.split('\n').filter((line) => /^[?✗A-Z]|not opened/.test(line))).toEqual([
    'UNSURE sweep: 6 of 9 screens passed, 3 unsure',
    '? /bills: it leads to /, so the flow bills was not used',
    '? /projects/7/tasks: 404, so the flow tasks may need another id',
    expect.stringMatching(/^\? \/crash: console error "Uncaught ReferenceError: draw.*, with POST \/seen held/),
    '3 more not opened: /orders (it leads to /); /hires (its link may act); /roof (too many links from the start)',
    expect.stringMatching(/^All of it/),
  ]);
});

test('a list whose record changes another row for good gets no flow and no access check', async () => {
  const app = await office({
    roles: ['clerk', 'admin'],
    lists: { '/sales': { noun: 'sale' }, '/tools': { noun: 'tool' } },
  });
  app.onWrite = () => app.database.exec("UPDATE tools SET city = 'Lima' WHERE id = 1");
  const { root, run } = projectOf(app);
  expect((await run('sweep', '/sales')).stdout).toContain('no flow and no access check: tools #1 (city)');
  expect(writesTo(app)).toHaveLength(3);
  expect(existsSync(join(root, '.webscope/flows/sweep-sales.json'))).toBe(false);
});

test('wrong options are refused before anything is opened', async () => {
  const app = await office();
  const { run } = projectOf(app, { files: { 'notes.xml': '<mine/>' } });
  expect((await run('sweep', '--shard', '3/2')).stdout).toContain('expected i/n with i from 1 to n');
  expect((await run('replay', '--shard', '0/2')).stdout).toContain('expected i/n with i from 1 to n');
  expect((await run('sweep', '--as', 'nobody')).stdout).toContain('project.logins');
  expect((await run('sweep', '--junit', 'notes.xml')).stdout).toContain('is not a report of webscope sweep');
  expect(app.asked).toEqual([]);
});
