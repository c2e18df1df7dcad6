import { afterAll, beforeAll, expect, test } from 'vitest';
import { PASSWORD } from '../../../core/bench/field/app.ts';
import { filament } from '../../../core/bench/field/apps/filament.ts';
import { startInstance } from '../../../core/bench/field/instance.ts';
import { FINDINGS, openApp, webscope, writeManifest } from './support/app.ts';
import { JOBS_TABLE, MIGRATION, PLANTED, plantInLaravel } from './support/laravel.ts';

let instance;
let app;
let added = 0;

beforeAll(async () => {
  instance = await startInstance(filament);
  const line = '<p>{{ \\App\\Models\\Category::find($note->id)?->name }}</p>';
  plantInLaravel(instance.root, { view: 'notes.blade.php', after: '<p>{{ $note->body }}</p>', line });
  await instance.database.query(JOBS_TABLE);
  writeManifest(instance.root, { base_url: instance.url });
  await webscope(instance.root, 'probe');
  app = await openApp(instance.root);
  await app.test('newtab', '/admin/login');
  await app.test(
    'steps',
    ['fill', { 'Email address': 'admin@example.test', Password: PASSWORD }],
    ['press', 'Sign in'],
  );
});
afterAll(async () => {
  await app?.close();
  await instance?.stop();
});

async function createCustomer(bug) {
  app.plant(bug);
  await app.test('goto', '/admin/customers/create');
  await app.test('fill', { Name: `ZZ_E2E Shop ${++added}`, 'Email address': `new${added}@example.test` });
  return app.trace('POST', 'press', 'Create');
}

test('a sound save names its component, method and write, and finds nothing', async () => {
  const lines = await createCustomer('');
  const file = 'app/Filament/Resources/Customers/CreateCustomer.php';
  expect(lines[0]).toContain(` 200 CreateCustomer@create ${app.at(file, 'class ')}, `);
  expect(lines[1]).toBe('insert customers in Filament');
  const whole = await app.test('trace');
  expect(whole).not.toMatch(FINDINGS);
  expect(await app.test('trace', 'goto', '/admin/customers')).not.toMatch(FINDINGS);
});

test("a modal's action is named", async () => {
  await app.test('goto', '/admin/authors');
  expect((await app.trace('POST', 'press', 'New author'))[0]).toContain('ManageAuthors@mountAction(create)');
  await app.test('fill', { Name: 'ZZ_E2E Desk', 'Email address': 'desk@example.test' });
  expect((await app.trace('POST', 'press', 'Create'))[0]).toContain('ManageAuthors@callMountedAction(create)');
});

test("a Livewire method is located, and so is the N+1 among its view's components", async () => {
  app.plant('loop');
  await app.test('goto', '/admin/notes');
  const [heading, ...lines] = await app.trace('POST', 'press', 'New note');
  expect(heading).toContain(`Notes@edit ${app.at('app/Filament/Pages/Notes.php', 'function edit')}`);
  expect(lines).toContain(`×3 select categories by id ${app.at('planted-views/notes.blade.php', '::find')} (N+1)`);
});

test.each([
  ['listener', 'threw DivisionByZeroError: Division by zero PLACE'],
  ['observer', 'update users (email, updated_at) by id PLACE'],
  ['job', '×2 queued Welcome PLACE (duplicate)'],
  ['column', `pending migration 2030_01_01_000000_add_source ${MIGRATION}:1`],
])('the planted %s is named and located', async (bug, line) => {
  expect(await createCustomer(bug)).toContain(line.replace('PLACE', app.at(PLANTED, `// ${bug}`)));
});
