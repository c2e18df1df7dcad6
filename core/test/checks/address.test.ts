// crud, matrix and purge from an address alone, judged by what the server holds.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { drive, servePages } from '../support/browser.ts';
import { shop } from './shop.ts';

let app;
let site;
let tab;

beforeAll(async () => {
  site = await servePages(
    new Proxy({}, { get: () => (request, response, body) => app.serve(request, response, body) }),
  );
  tab = await drive(site.url);
});

afterEach(async () => {
  expect(await tab.say('tabs')).toMatch(/^0 tabs/);
});

afterAll(async () => {
  await tab?.close();
  await site?.close();
});

const linesOf = async (...call) => (await tab.run(...call)).text.replace(/zq[a-z]{4}/g, '*').split('\n');
const field = (label, attributes = '') =>
  `<p><label>${label} <input name="${label.toLowerCase().replaceAll(' ', '_')}" ${attributes}></label>`;

test('it finds the button, invents values and an edit, says which, and leaves nothing', async () => {
  app = shop();
  expect(await linesOf('crud', '/items')).toEqual([
    'PASS crud /items pressed "New item"; invented Name, City; edited City',
    'create: POST /items/new 303',
    'reopen: 2 fields kept',
    'edit: POST /items/20 303, kept',
    'delete: POST /items/20/delete 303, gone',
    'used: {"fields":{"Name":"ZZ_E2E_*","City":"test*"},"edit":{"City":"test*"}}',
  ]);
  expect(app.names()).toEqual(['Anvil', 'Bolt']);
});

test('each kind and label gets a value that it accepts, and switches, choices and decoys are left alone', async () => {
  const fields = [
    field('Name'),
    field('Contact', 'type="email"'),
    field('Website'),
    field('Stock', 'type="number" min="10" max="50" step="5"'),
    field('Birthday', 'type="date"'),
    field('Code', 'pattern="[0-9]{3}" maxlength="3" required'),
    field('Password', 'type="password" minlength="24"'),
    field('Confirm password', 'type="password"'),
    field('Is default', 'type="checkbox"'),
    field('Trap', 'tabindex="-1" style="opacity: 0"'),
    `<div><div><input oninput="this.name = 'inner'"></div></div>`,
    '<p><label>Owner <select name="owner"><option value=""></option><option>Accounts</select></label>',
    '<p><label>Shelf <select name="shelf" required><option value="">Choose</option><option>Top</select></label>',
  ];
  app = shop({ fields: fields.join('') });
  const { text, verdict } = await tab.run('crud', '/items');
  expect(verdict, text).toBe('PASS');
  const [sent] = app.created;
  expect(sent).toEqual({
    name: expect.stringMatching(/^ZZ_E2E_[a-z]{6}$/),
    contact: expect.stringMatching(/^\w+@example\.test$/),
    website: expect.stringMatching(/^https:\/\/example\.test\//),
    stock: '15',
    birthday: '1990-03-14',
    code: '345',
    password: expect.stringMatching(/^.{24}$/),
    confirm_password: sent.password,
    trap: '',
    owner: '',
    shelf: 'Top',
  });
  expect(text).not.toContain(sent.password);
});

test('a required text box that throws words away gets a date', async () => {
  const onlyDates = `required onchange="if (!/^\\d{4}-/.test(value)) value = ''"`;
  app = shop({ fields: field('Name') + field('Published', onlyDates) });
  expect((await tab.run('crud', '/items')).verdict).toBe('PASS');
  expect(app.created[0].published).toMatch(/^\d{4}-\d\d-\d\d$/);
});

test('it reads what the form refuses, and tries again', async () => {
  const rules = {
    name: (value) => /^[a-z\d-]+$/.test(value) || 'Use small letters, digits and hyphens.',
    schedule: (value) => value === '' || 'That is no schedule.',
    pin: (value) => value.length === 14 || 'It needs 14 characters.',
    terms: (value) => value === 'on' || 'Agree to the terms.',
  };
  const fields = [field('Name'), field('Schedule'), field('Pin', 'required'), field('Terms', 'type="checkbox"')];
  app = shop({ fields: fields.join(''), rules });
  const { text, verdict } = await tab.run('crud', '/items');
  expect(verdict, text).toBe('PASS');
  expect(app.created).toEqual([
    { name: expect.stringMatching(/^zz-e2e-/), schedule: '', pin: expect.stringMatching(/^.{14}$/), terms: 'on' },
  ]);
  expect(app.names()).toEqual(['Anvil', 'Bolt']);
});

test("a caller's value that is refused stays as it is, and only required fields are added to it", async () => {
  const fields = [field('Name'), field('City'), field('Street', 'required'), field('Floor')].join('');
  app = shop({ fields, rules: { city: (value) => value !== 'Atlantis' || 'No such city.' } });
  expect((await linesOf('crud', { url: '/items', fields: { City: 'Atlantis' } })).slice(0, 2)).toEqual([
    'UNSURE crud /items pressed "New item"; invented Name, Street',
    '? create: POST /items/new 200; City: "No such city.". Give values that the form accepts',
  ]);
  expect(app.posts).toHaveLength(1);
});

test('a name of the caller without the prefix saves nothing', async () => {
  app = shop();
  expect((await tab.run('crud', { url: '/items', fields: { Name: 'Saw' } })).text).toContain(
    'Nothing was done: start a value that the list shows with ZZ_E2E, or leave "Name" out',
  );
  expect(app.posts).toEqual([]);
});

test('a list that shows another of the invented texts still gives its row', async () => {
  app = shop({ head: '<th>Place<th>', cells: (item) => `<td>${item.city}` });
  expect((await tab.run('crud', '/items')).verdict).toBe('PASS');
  expect(app.names()).toEqual(['Anvil', 'Bolt']);
});

test("the layout's buttons for other records are not pressed", async () => {
  const layout = '<nav><a href="/shops/new">New shop</a> <a href="/users/new">Add</a></nav>';
  app = shop({ top: `${layout}<main><button>Add filter</button></main>` });
  expect((await linesOf('crud', '/items'))[1]).toMatch(/^\? create: No create button found; name it with "open"/);
  expect(app.posts).toEqual([]);
});

test('a page that asks for the kind first gets its first kind', async () => {
  app = shop({ top: '<a href="/shortcuts/add">Add to shortcuts</a> <a href="/add">Add item</a>' });
  const { serve } = app;
  const kinds = '<h1>Add item</h1><a href="/items/new">Tool</a> <a href="/parts/new">Part</a>';
  app.serve = (request, response, body) =>
    request.url === '/add'
      ? response.writeHead(200, { 'content-type': 'text/html' }).end(kinds)
      : serve(request, response, body);
  expect((await linesOf('crud', '/items'))[0]).toMatch(/^PASS crud \/items pressed "Add item > Tool"/);
});

test('a button that makes an empty record at once is held', async () => {
  const top = `<script>fetch('/api/items')</script><button onclick="fetch('/api/items', { method: 'POST' })">New</button>`;
  app = shop({ top });
  expect((await linesOf('crud', '/items'))[1]).toContain('"New" sends a write, which was held back');
  expect(app.posts).toEqual([]);
});

test('a form on the page that holds words is not taken for a new record', async () => {
  const top =
    '<form method="post" action="/items/1"><label>Name <input name="name" required value="New York"></label><button>Save</button></form>';
  app = shop({ top });
  expect((await linesOf('crud', '/items'))[1]).toContain('the form shows "New York", a record that exists');
  expect(app.posts).toEqual([]);
});

test.each(['Create invoices', 'Create item'])('"%s", which acts at once, is held', async (name) => {
  app = shop({ top: `<button onclick="fetch('/items/run', { method: 'POST' })">${name}</button>` });
  expect((await linesOf('crud', '/items'))[1]).toContain(`"${name}" sends a write, which was held back`);
  expect(app.posts).toEqual([]);
});

test('a form that empties itself and then asks for its name again has saved, once', async () => {
  const saving = `event.preventDefault(); fetch('/items/new', { method: 'POST', body: new URLSearchParams(new FormData(this)) })
    .then(() => { this.reset(); said.textContent = 'Name is required' })`;
  const top = `<form novalidate onsubmit="${saving}"><p><label>Name <input name="name" required></label>
    <span id="said" style="color: red"></span><p><button>Add</button></form>`;
  app = shop({ top, fields: field('Name') });
  const { text, verdict } = await tab.run('crud', '/items');
  expect(verdict, text).toBe('PASS');
  expect(app.created).toHaveLength(1);
});

test('a number that gains its country code is kept, and an extra that comes back empty is no defect', async () => {
  const fields = [field('Name'), field('Phone', 'type="tel"'), field('Reason')].join('');
  app = shop({ fields, store: ({ name, phone }) => ({ name, phone: `+1${phone.slice(-10)}` }) });
  const lines = await linesOf('crud', '/items');
  expect(lines[0]).toMatch(/^UNSURE/);
  expect(lines[2]).toMatch(/^\? reopen: Reason is "", not "test\*"\. If the app should keep that/);
});

test('a list that is drawn late after each load is waited for', async () => {
  const late = `<script>if (sessionStorage.seen) { document.body.hidden = true; setTimeout(() => { document.body.hidden = false }, 900) }
    sessionStorage.seen = true</script>`;
  app = shop({ bottom: late });
  const { text, verdict } = await tab.run('crud', '/items');
  expect(verdict, text).toBe('PASS');
  expect(app.names()).toEqual(['Anvil', 'Bolt']);
});

test('among several screens a sound one costs a line, and the worst verdict leads', async () => {
  app = shop({ store: (sent, list) => (list === 'parts' ? { ...sent, city: sent.city.slice(0, 3) } : sent) });
  const lines = await linesOf('crud', '/items', '/parts', '/broken', { edit: { City: 'Quito' } });
  expect(lines.filter((line) => !line.startsWith('  '))).toEqual([
    'FAIL crud 1 of 3 screens sound',
    'PASS crud /items pressed "New item"; invented Name, City',
    'FAIL crud /parts pressed "New item"; invented Name, City',
    'FAIL crud /broken did not open',
  ]);
  expect(lines).toContain('  ✗ reopen: City is "tes", not "test*"');
});

test('a wrong argument for the last screen stops the call before the first', async () => {
  app = shop();
  expect((await tab.run('crud', '/items', { url: '/parts', filds: {} })).text).toContain('filds');
  expect((await tab.run('crud', '/items', 'http://example.test/')).text).toContain('outside the app');
  expect(app.posts).toEqual([]);
});

const removing = (item) => `fetch('/items/${item.id}/delete', { method: 'POST' }).then(() => location.reload())`;
const editing = (item) => `location = '/items/${item.id}'`;
const svg = (path) => `<svg width="20" height="20" viewBox="0 0 20 20" stroke="black" stroke-width="2">${path}</svg>`;
const DOTS = svg([4, 10, 16].map((y) => `<circle cx="10" cy="${y}" r="1"/>`).join(''));
const asking = (item) =>
  `ask.showModal(); window.sure = () => ${removing(item)}; typed.oninput = () => yes.disabled = typed.value !== '${item.name}'`;

test.each([
  [
    'buttons that show only under the pointer',
    {
      top: '<style>td span { display: none } tr:hover span { display: inline }</style><a href="/items/new">New</a>',
      buttons: (item) =>
        `<span><button onclick="${editing(item)}">Edit</button><button onclick="${removing(item)}">Delete</button></span>`,
    },
  ],
  [
    'a drawn plus, and a menu behind drawn dots',
    {
      top: `<button onclick="location = '/items/new'">${svg('<path d="M10 3v14M3 10h14"/>')}</button>`,
      buttons: (item) => `<button onclick="this.nextSibling.hidden = false">${DOTS}</button><div role="menu" hidden>
        <button role="menuitem" onclick="${editing(item)}">Edit</button><button role="menuitem" onclick="${removing(item)}">Delete</button></div>`,
    },
  ],
  [
    'buttons that only pressing can tell, Delete first',
    {
      buttons: (item) => `<button onclick="go(${item.id}, 0)">${svg('<path d="M4 6h12l-2 11h-8z"/>')}</button>
        <button onclick="go(${item.id}, 1)">${svg('<path d="M3 17L16 3"/>')}</button>
        <script>go = (id, opens) => opens ? location = '/items/' + id : fetch('/items/' + id, { method: 'DELETE' }).then(() => location.reload())</script>`,
    },
  ],
  [
    "a form in a pane beside the list, and a toolbar's Delete for the open record",
    {
      cells: (item) => `<td onclick="open${item.id}()">${item.name}<td>${item.city}`,
      buttons: (item) => `<script>open${item.id} = () => {
        pane.hidden = bin.disabled = false; pane.action = '/items/${item.id}'; bin.onclick = () => ${removing(item)};
        pane.elements.name.value = '${item.name}'; pane.elements.city.value = '${item.city}' }</script>`,
      bottom: `<button id="bin" disabled>Delete</button>
        <form id="pane" method="post" hidden>${field('Name')}${field('City')}<button>Save</button></form>`,
    },
  ],
  [
    'a menu in the form that has the name of one above the list, and a Save that says draft',
    {
      bottom: '<button>Actions</button>',
      buttons: (item) => `<a href="/items/${item.id}">Edit</a>`,
      submit: `<button type="button">Add comment</button> <button>Save draft</button>
        <button type="button" onclick="this.nextSibling.hidden = false">Actions</button><span hidden>
        <button formaction="/items/20/delete">Delete</button></span>`,
    },
  ],
  [
    'a delete that asks for the name',
    {
      bottom: `<dialog id="ask"><label>Type its name <input id="typed"></label><button id="yes" disabled onclick="sure()">Delete for good</button></dialog>`,
      buttons: (item) => `<a href="/items/${item.id}">Edit</a><button onclick="${asking(item)}">Delete</button>`,
    },
  ],
  [
    'a delete above the list, for the ticked rows',
    {
      head: '<th><th>Name<th>',
      cells: (item) =>
        `<td><input type="checkbox" onchange="bulk.hidden = false; bulk.onclick = () => ${removing(item)}"><td>${item.name}`,
      bottom: '<button id="bulk" hidden>Delete selected</button>',
      buttons: (item) => `<a href="/items/${item.id}">Edit</a>`,
    },
  ],
])('%s', async (_, screen) => {
  app = shop(screen);
  const { text, verdict } = await tab.run('crud', '/items');
  expect(verdict, text).toBe('PASS');
  expect(app.posts.map(({ path }) => path.replace('/delete', ''))).toEqual(['/items/new', '/items/20', '/items/20']);
  expect(app.names()).toEqual(['Anvil', 'Bolt']);
});

test('each hint takes steps', async () => {
  const shows = (id) => `onclick="${id}.hidden = false"`;
  app = shop({
    top: `<button ${shows('first')}>Begin</button> <a id="first" hidden href="/items/new">Blank</a>`,
    submit: `<button type="button" ${shows('last')}>Onward</button> <button id="last" hidden>Finish</button>`,
    buttons: (item) => `<button onclick="this.nextSibling.hidden = false">Tools</button><span hidden>
      <a href="/items/${item.id}">Amend</a> <button onclick="${asking(item)}">Bin</button></span>`,
    bottom: `<dialog id="ask"><label>Which <input id="typed"></label><button id="yes" disabled onclick="sure()">So be it</button></dialog>`,
  });
  const { text, verdict } = await tab.run('crud', {
    url: '/items',
    open: ['Begin', 'Blank'],
    save: ['Onward', ['press', 'Finish']],
    editButton: [['row', '{record}', 'Tools'], 'Amend'],
    deleteButton: ['Tools', 'Bin'],
    confirm: [['fill', { Which: '{record}' }], 'So be it'],
  });
  expect(verdict, text).toBe('PASS');
  expect(app.names()).toEqual(['Anvil', 'Bolt']);
});

test('matrix finds its own valid values, and purge takes addresses', async () => {
  app = shop({
    fields: field('Name', 'required maxlength="30"'),
    rules: { name: (value) => /^.{1,30}$/.test(value) || 'It takes 1 to 30.' },
  });
  expect(await linesOf('matrix', '/items')).toEqual(
    expect.arrayContaining(['valid: saved', expect.stringMatching(/^Name\|form\+server\|saved\|/)]),
  );
  app = shop();
  app.items.push({ id: 7, name: 'ZZ_E2E Saw', city: 'Lima' });
  expect(await linesOf('purge', '/items')).toEqual([
    'PASS purge /items removed 1 row with ZZ_E2E, none left',
    'removed: "ZZ_E2E Saw"',
  ]);
});

test('purge finds a marker that crud had to spell without the prefix, and could not delete', async () => {
  const rules = { name: (value) => /^[a-z]+$/.test(value) || 'Letters only.' };
  app = shop({ rules, buttons: ({ id }) => `<a href="/items/${id}">Edit</a>` });
  expect(await linesOf('crud', { url: '/items', edit: { City: 'Quito' } })).toContain('? left behind: "zzee*"');
  const { items } = app;
  app = Object.assign(shop(), { items });
  expect(await linesOf('purge', '/items')).toEqual([expect.stringMatching(/^PASS/), 'removed: "zzee*"']);
  expect(app.names()).toEqual(['Anvil', 'Bolt']);
});

test('a record that may be left is named once, as it was spelt in the form', async () => {
  const items = shop({ fields: field('Name', 'pattern="[a-z]+"') });
  const breaks = (request, response, body) =>
    request.method === 'POST' ? response.writeHead(500).end('Server error') : items.serve(request, response, body);
  app = { serve: breaks };
  expect(await linesOf('crud', '/parts')).toContain('? left behind: "zzee*" (if it was stored)');
  app = shop();
  expect((await linesOf('crud', '/parts')).at(-1)).toMatch(/not seen to be gone: "zzee\*" at \/parts\. /);
  expect(await tab.say('purge', '/parts')).toMatch(/^PASS/);
});

test('a reply whose errors are all null is no refusal', async () => {
  const saving = `event.preventDefault(); fetch(location.pathname, { method: 'POST', body: new URLSearchParams(new FormData(this.form)) })`;
  const items = shop({ submit: `<button onclick="${saving}">Save</button>` });
  const isData = ({ method, headers }) => method === 'GET' && headers['sec-fetch-mode'] === 'cors';
  app = {
    serve: (request, response, body) =>
      isData(request) ? response.end('{"errors":{"name":null}}') : items.serve(request, response, body),
  };
  const { text, verdict } = await tab.run('crud', '/items');
  expect(verdict, text).toBe('PASS');
  expect(items.names()).toEqual(['Anvil', 'Bolt']);
});

test('a form that saves by itself while it is filled is seen to write', async () => {
  const saving = `fetch('/items/' + (window.saved ?? location.pathname.split('/')[2]), { method: 'POST', body: new URLSearchParams(new FormData(this.form)) }); window.saved = 20`;
  app = shop({ fields: field('Name', `onchange="${saving}"`), submit: '<button type="button">Save</button>' });
  const { text, verdict } = await tab.run('crud', '/items');
  expect(verdict, text).toBe('PASS');
  expect(app.names()).toEqual(['Anvil', 'Bolt']);
});

test('a recorded crud by address replays with new values', async () => {
  app = shop({ notice: (item) => `Saved ${item.name}` });
  await tab.say('record', 'start', 'items');
  await tab.say('crud', '/items', '/parts');
  await tab.say('record', 'stop');
  expect(await tab.say('replay', 'items')).toBe('PASS replay items: 4 steps');
  expect(new Set(app.created.map(({ name }) => name)).size).toBe(4);
  expect(await tab.say('export', 'items')).toMatch(/^wrote /);
});
