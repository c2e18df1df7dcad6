import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { tokens } from '../../../core/bench/measure.ts';
import { tempProject } from '../../../core/test/support/temp-project.ts';
import { startLaravelApp } from '../../../plugin-laravel/test/live/support/app.ts';
import { freePort, startServer } from '../../database/test/support/server-process.ts';
import { FINDINGS, NEVER_SLOW, openApp, webscope, writeManifest } from './support/app.ts';
import { JOBS_TABLE, MIGRATION, PLANTED, plantInLaravel } from './support/laravel.ts';
import { serveCopyWithFpm } from './support/nginx.ts';

const CONTROLLER = 'app/Http/Controllers/Admin/CustomerController.php';
let laravel;
let url;
let stopServer;
let app;
let added = 0;

beforeAll(async () => {
  laravel = await startLaravelApp();
  const { root, central } = laravel;
  const line = '<p>{{ $customer->invoices->count() }}</p>';
  plantInLaravel(root, { view: 'customers/index.blade.php', after: '@foreach ($customers as $customer)', line });
  await central.query(JOBS_TABLE);
  const port = await freePort();
  url = `http://127.0.0.1:${port}`;
  writeManifest(root, { base_url: url });
  await webscope(root, 'probe');
  // A test edits the probe, and the next request must see that.
  writeFileSync(join(root, 'fresh.ini'), 'opcache.revalidate_freq=0');
  const env = { PHP_INI_SCAN_DIR: `:${root}` };
  const serve = ['artisan', 'serve', '--no-reload', '--tries=1', `--port=${port}`];
  stopServer = await startServer('php', serve, () => fetch(`${url}/login`), { cwd: root, env });
  app = await openApp(root);
  await app.test('newtab', '/login');
  await app.test('steps', ['fill', { Email: 'admin@example.test', Password: 'let-me-in' }], ['press', 'Sign in']);
});
afterAll(async () => {
  await app?.close();
  await stopServer?.();
  await laravel?.stop();
});
beforeEach(() => app.plant(''));

async function fillCustomer(bug = '') {
  await app.test('goto', '/admin/customers');
  await app.test('fill', { Name: `ZZ_E2E Mill ${++added}`, 'Tax number': `T-${added}`, Country: 'ES' });
  app.plant(bug);
}
const save = () => app.trace('POST', 'press', 'Add customer');

describe('under artisan serve', () => {
  test('a sound save names its handler and its write in under 200 tokens, and finds nothing', async () => {
    await fillCustomer();
    const whole = await app.test('trace', NEVER_SLOW, 'press', 'Add customer');
    expect(whole).not.toMatch(FINDINGS);
    expect(tokens(whole)).toBeLessThan(200);
    expect(await app.trace('POST')).toEqual([
      expect.stringContaining(`POST /admin/customers 302 CustomerController@store ${CONTROLLER}:15, `),
      `insert customers ${CONTROLLER}:17`,
      'also wrote sessions; read sessions, users',
    ]);
    expect(readdirSync(join(laravel.root, '.webscope-probe/traces'))).toEqual([]);
  });

  test('an N+1 is located in its Blade view', async () => {
    await laravel.central.query("INSERT INTO customers (name, tax_id, country) VALUES ('Third', 'B-300', 'ES')");
    const [{ n }] = await laravel.central.query('SELECT count(*) AS n FROM customers');
    app.plant('loop');
    expect(await app.trace('GET', 'goto', '/admin/customers')).toContain(
      `×${n} select invoices by customer_id ${app.at('planted-views/customers/index.blade.php', '->invoices')} (N+1)`,
    );
  });

  test('an exception in a listener is located, and a plain step carries it too', async () => {
    const place = app.at(PLANTED, '// listener');
    await fillCustomer('listener');
    expect(await app.test('press', 'Add customer')).toContain(`500 (DivisionByZeroError: Division by zero ${place})`);
    expect((await app.trace('POST'))[1]).toBe(
      `threw DivisionByZeroError: Division by zero ${place} ← ${CONTROLLER}:17`,
    );
  });

  test("an observer's write is located", async () => {
    await fillCustomer('observer');
    expect(await save()).toContain(`update users (email, updated_at) by id ${app.at(PLANTED, '// observer')}`);
  });

  test('a job that is queued twice is a duplicate', async () => {
    await fillCustomer('job');
    expect(await save()).toContain(`×2 queued Welcome ${app.at(PLANTED, '// job')} (duplicate)`);
  });

  test('a missing column names the pending migration, and none of the bound values', async () => {
    await fillCustomer('column');
    const lines = await save();
    expect(lines[1]).toMatch(/^threw QueryException: .* has no column named source app\/Http\S+:17$/);
    expect(lines).toContain(`pending migration 2030_01_01_000000_add_source ${MIGRATION}:1`);
    expect(lines.join()).not.toContain('Mill');
  });

  test('mail, calls and logged errors are listed without their secrets', async () => {
    await fillCustomer('outgoing');
    expect((await save()).slice(2, 6)).toEqual([
      `mailed "New customer" ${app.at(PLANTED, '// mail')}`,
      `sent POST http://127.0.0.1:1/hook ${app.at(PLANTED, '// call')}`,
      `logged error No rate for this country, api_key=•••• ${app.at(PLANTED, '// log')}`,
      `ran job Welcome ${app.at(PLANTED, '// sync')}`,
    ]);
  });

  test('statements show their values, but nothing of a session', async () => {
    await fillCustomer();
    const lines = (await app.trace('POST', { sql: true }, 'press', 'Add customer')).join('\n');
    expect(lines).toContain(`values ('ZZ_E2E Mill ${added}', 'T-${added}',`);
    expect(lines).toContain('select * from sessions where id = •••• limit 1;');
    expect(lines).toContain('update sessions set payload = ••••');
  });

  test('10,000 queries fold into a line, whether or not their texts are alike', async () => {
    const place = app.at(PLANTED, '// many');
    expect((await app.trace('GET', 'request', 'GET /many')).slice(1)).toEqual([
      `×10000 select customers by id ${place} (N+1)`,
    ]);
    expect((await app.trace('GET', 'request', 'GET /many?inline=1')).slice(1)).toEqual([
      `×2000 select customers ${place} (N+1)`,
      '8000 queries were past the limit, and not recorded',
    ]);
  });

  test('pages of rows, and a helper that three lines call, are no N+1', async () => {
    const lines = await app.trace('GET', 'request', 'GET /batches');
    expect(lines.filter((line) => /^×[34] select/.test(line))).toHaveLength(2);
    expect(lines.join()).not.toMatch(FINDINGS);
  });

  test('a wide select keeps its table and its condition', async () => {
    expect(await app.trace('GET', 'request', 'GET /wide')).toContain(
      `×3 select customers by id ${app.at(PLANTED, '// wide')} (N+1)`,
    );
  });

  test.each([
    ['absent', 'ModelNotFoundException'],
    ['forbidden', 'AuthorizationException'],
  ])('the exception behind the reply of /%s is located', async (path, type) => {
    const [, threw] = await app.trace('GET', 'request', `GET /${path}`);
    expect(threw).toMatch(new RegExp(`^threw ${type}: .+ ${app.at(PLANTED, `// ${path}`)}$`));
  });

  test("a view's line that cannot be found again is left out", async () => {
    const view = 'planted-views/unmarked.blade.php';
    writeFileSync(join(laravel.root, view), '{{--\n\n--}}\n{{ intdiv(1, 0) }}\n<p>\n</p>\n');
    const [, threw] = await app.trace('GET', 'request', 'GET /unmarked');
    expect(threw.split(' ← ')[0]).toBe(`threw DivisionByZeroError: Division by zero ${view}`);
  });

  test('a page that prints the token does not give it away', async () => {
    expect(await app.test('request', 'GET /echo')).toContain('Sent ••••');
  });

  test('a slow query and a fatal error are located', async () => {
    expect(await app.test('trace', { slow_ms: 5 }, 'request', 'GET /slow')).toContain(
      `select n ${app.at(PLANTED, '// slow')} (slow: `,
    );
    const [, threw] = await app.trace('GET', 'request', 'GET /fatal');
    expect(threw).toMatch(/^threw FatalError: Allowed memory/);
    expect(threw).toContain(app.at(PLANTED, '// fatal'));
  });

  test('--doctor says that the probe answers', async () => {
    expect(await webscope(laravel.root, '--doctor')).toContain(`ok      trace: the probe answers at ${url}`);
  });
});

describe('other tools', () => {
  const verify = async () => (await app.test('verify', 'press', 'Add customer')).split('\n').map((line) => line.trim());

  test('verify gives the line that wrote each row', async () => {
    await fillCustomer('observer');
    const [verdict, , rows] = await verify();
    expect(verdict).toMatch(/^PASS/);
    expect(rows.replace(/#\d+/, '#')).toBe(
      `customers added # by ${CONTROLLER}:17; users changed #1 (email) by ${app.at(PLANTED, '// observer')}`,
    );
  });

  test('a harmless row that no traced query wrote is set aside', async () => {
    await fillCustomer('bystander');
    const lines = await verify();
    expect(lines[0]).toMatch(/^PASS/);
    expect(lines[3]).toMatch(/^meanwhile, by no traced query: jobs added/);
  });

  test('harm is a doubt when the probe did not see it done, and a defect when it did', async () => {
    await fillCustomer('neighbour');
    const lines = await verify();
    expect(lines[0]).toMatch(/^UNSURE/);
    expect(lines.slice(3, 5)).toEqual([
      'meanwhile, by no traced query: customers changed #2 (name)',
      'if the step wrote that past the probe, overreach: it also changed 1 other row of customers: #2 (name)',
    ]);

    await fillCustomer('careless');
    const [verdict, , rows] = await verify();
    expect(verdict).toMatch(/^FAIL/);
    expect(rows).toContain(`changed #2 (name) by ${app.at(PLANTED, '// careless')}`);
  });

  test("what a trigger does is still the step's", async () => {
    const { central } = laravel;
    await central.query(
      "CREATE TRIGGER t AFTER INSERT ON customers BEGIN UPDATE customers SET city = 'X' WHERE id = 2; END",
    );
    onTestFinished(() => central.query('DROP TRIGGER t'));
    await fillCustomer();
    expect(await verify()).toContain('overreach: it also changed 1 other row of customers: #2 (city)');
  });

  test('verify sees a write to another connection', async () => {
    await app.test('goto', '/t/north/tickets');
    await app.test('fill', { Subject: 'ZZ_E2E Late van' });
    const answer = await app.test('verify', 'press', 'Add ticket');
    expect(answer).toMatch(/^UNSURE/);
    expect(answer).toContain(
      'not compared: insert tickets in billing_north.sqlite (connection tenant) app/Http/Controllers/Tenant/TicketController.php:17',
    );
  });

  test('map_back --seen adds the tables that were touched', async () => {
    await app.test('goto', '/t/south/tickets');
    const { text } = await app.call('run', { script: 'map_back', args: ['tickets', '--seen'] });
    expect(text).toMatch(
      /TicketController.php:10 tested \(200\)\n {4}→ really writes sessions; reads tenants, tickets/,
    );
  });
});

describe('the probe', () => {
  const traces = () => join(laravel.root, '.webscope-probe/traces');
  const token = () => JSON.parse(readFileSync(join(laravel.root, '.webscope/probe/receipt.json'), 'utf8')).token;
  /** The server takes one request at a time, so after a second one the first has ended. */
  async function ask(id, given) {
    const headers = { traceparent: `00-${id}-${'1'.repeat(16)}-01`, ...(given && { 'x-webscope-token': given }) };
    const reply = await fetch(`${url}/api/customers`, { headers });
    const answer = { status: reply.status, headers: [...reply.headers.keys()], body: await reply.text() };
    await fetch(`${url}/api/customers`);
    return { ...answer, files: readdirSync(traces()).filter((name) => name.startsWith(id)) };
  }
  function change(file, edit) {
    const path = join(laravel.root, file);
    const original = readFileSync(path, 'utf8');
    writeFileSync(path, edit(original));
    onTestFinished(() => writeFileSync(path, original));
  }

  test('records only a request with the token, and its reply is the same', async () => {
    const plain = await ask('a'.repeat(32));
    expect(plain).toMatchObject({ status: 200, files: [] });
    expect(await ask('a'.repeat(32), 'wrong')).toEqual(plain);
    expect(await ask('a'.repeat(32), token())).toEqual({ ...plain, files: [`${'a'.repeat(32)}.json`] });
  });

  test('fails no request when it is broken, or when the disk is full', async () => {
    const plain = await ask('b'.repeat(32));
    symlinkSync('/dev/full', join(traces(), `${'b'.repeat(32)}.part`));
    expect(await ask('b'.repeat(32), token())).toEqual({ ...plain, files: [`${'b'.repeat(32)}.part`] });
    rmSync(join(traces(), `${'b'.repeat(32)}.part`));

    change('.webscope-probe/laravel/Listeners.php', (text) => text.slice(0, 900));
    expect(await ask('b'.repeat(32), token())).toEqual(plain);
    expect(await app.test('trace', 'goto', '/login')).toContain(
      'no trace\nThe app reported nothing. The Laravel probe needs',
    );
  });

  test.each(['', 'token.sha256', 'laravel/Places.php'])('prints nothing without .webscope-probe/%s', async (gone) => {
    const root = tempProject();
    for (const path of ['.webscope-probe', 'config/webscope-probe.php'])
      cpSync(join(laravel.root, path), join(root, path), { recursive: true });
    rmSync(join(root, '.webscope-probe', gone), { recursive: true });
    const env = { HTTP_X_WEBSCOPE_TOKEN: token(), HTTP_TRACEPARENT: `00-${'c'.repeat(32)}-${'1'.repeat(16)}-01` };
    const { all } = await execa('php', ['-n', 'config/webscope-probe.php'], { cwd: root, env, all: true });
    expect(all).toBe('');
  });

  test('answers from PHP-FPM behind nginx, as another user and in another folder, but not in production', async () => {
    chmodSync(laravel.root, 0o755);
    const served = await serveCopyWithFpm(laravel.root, laravel.central.name);
    onTestFinished(served.stop);
    writeManifest(laravel.root, { base_url: served.url });
    onTestFinished(() => writeManifest(laravel.root, { base_url: url }));
    const behind = await openApp(laravel.root);
    onTestFinished(behind.close);
    const file = 'app/Http/Controllers/Api/InvoiceController.php';
    expect(await behind.trace('GET', 'newtab', '/api/invoices')).toEqual([
      `GET /api/invoices 200 InvoiceController@index ${file}:14, 2 queries`,
      `select invoices ${file}:16`,
      `select customers by id ${file}:16`,
    ]);

    const settings = join(served.root, '.env');
    writeFileSync(settings, readFileSync(settings, 'utf8').replace('"local"', 'production'));
    expect(await behind.test('trace', 'goto')).toContain('GET /api/invoices 200 no trace');
  });
});
