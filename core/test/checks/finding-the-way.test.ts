// Screens on which the first guess at a button is wrong, or the way to a delete is long.
import { expect, test } from 'vitest';
import { shop } from './shop.ts';
import { useShop } from './use-shop.ts';

const { open, run, expectWholeCycle } = useShop();
let app;

const shopWith = (parts, page?) => open(shop(parts), page);

const JUMP = '<form method="post" action="/jump"><input name="number" placeholder="Item #"></form>';
const FORM =
  '<form method="post" action="/items/new"><label>Name <input name="name"></label><button>Add item</button></form>';

test.each([
  [
    'a plus and the name of the records',
    `<button onclick="location = '/items/new'"><i class="fa fa-plus"></i> Item</button>`,
  ],
  ['a verb of its own', '<a href="/items/blank">Report item</a>'],
  ['a filter that is called New, before the button', '<a href="/items">New</a> <a href="/items/blank">Create</a>'],
  ['a link down to the form on the page', `<a href="#form">New item</a>${JUMP}${FORM}`],
])('the form is found behind %s', async (_, top) => {
  app = shopWith({ top });
  await expectWholeCycle();
});

test("a button that posts to the form's page is not sent, and the site's own box there is no field of the form", async () => {
  const top = `${JUMP}<form method="post" action="/item_create_page"><button>Create new item</button></form>`;
  app = shopWith({ top }, ({ url, method }) => url === '/item_create_page' && method === 'GET' && JUMP + FORM);
  expect(await expectWholeCycle()).toContain('pressed "Create new item"; invented Name;');
  expect(app.posts.map(({ path }) => path)).toEqual(['/items/new', '/items/20', '/items/20/delete']);
});

test('of two buttons whose forms both fit the list, neither is used', async () => {
  app = shopWith({ top: '<a href="/tools/new">New tool</a> <a href="/parts/new">New part</a>' });
  expect((await run('crud', '/items')).text).toContain('No single create button found');
  expect(app.posts).toEqual([]);
});

test("a write of the form's page as it loads is held, and the form is still filled", async () => {
  const beating = `<script>fetch('/beat', { method: 'PUT' })</script>${FORM}`;
  app = shopWith({}, ({ url, method }) => url === '/items/new' && method === 'GET' && beating);
  await expectWholeCycle();
});

test("a column of one letter does not make another kind's form this list's", async () => {
  const invite = '<form method="post"><label>Password <input name="word"></label><button>Save</button></form>';
  app = shopWith(
    { top: '<a href="/users/create">Invite people</a>', head: '<th>P<th>S<th>' },
    ({ url, method }) => url === '/users/create' && method === 'GET' && invite,
  );
  expect((await run('crud', '/items')).text).toContain(`the form of "Invite people" has none of the list's columns`);
  expect(app.posts).toEqual([]);
});

test('a form may print the name that is its key, and a link may say del', async () => {
  const buttons = ({ id, name }) => `<a href="/items/${id}/${name}">edit</a>
    <a href="#" onclick="fetch('/items/${id}', { method: 'DELETE' }).then(() => location.reload())">del</a>`;
  app = shopWith({ buttons }, ({ url, method }) => {
    const item = method === 'GET' && app.items.find(({ id, name }) => url === `/items/${id}/${name}`);
    return (
      item &&
      `<form method="post"><p>${item.name}<p><label>Show name <input type="checkbox"></label><p><label>City <input name="city" value="${item.city}"></label><button>Save</button></form>`
    );
  });
  await expectWholeCycle();
});

test('a save that a refused automatic one runs beside is not made twice', async () => {
  const saving = `fetch('/broken', { method: 'POST', body: new URLSearchParams(new FormData(this.form)), keepalive: true })`;
  app = shopWith({ submit: `<button type="button" onclick="${saving}.then(() => this.form.submit())">Save</button>` });
  const { serve } = app;
  app.serve = (request, response, body) =>
    request.url === '/broken' ? response.writeHead(400).end() : serve(request, response, body);
  await expectWholeCycle();
});

test("an Edit that is about something else gives way to the record's own link", async () => {
  const buttons = ({ id }) =>
    `<a href="/rules">Edit</a><form method="post" action="/items/${id}/delete"><button>Delete</button></form>`;
  app = shopWith({ cells: (item) => `<td><a href="/items/${item.id}">${item.name}</a><td>${item.city}`, buttons });
  await expectWholeCycle();
});

test("another of the record's texts may be its link", async () => {
  const buttons = ({ id }) => `<form method="post" action="/items/${id}/delete"><button>Delete</button></form>`;
  app = shopWith({ cells: (item) => `<td>${item.name}<td><a href="/items/${item.id}">${item.city}</a>`, buttons });
  await expectWholeCycle();
});

test('an icon that is labelled with its picture deletes, and a question that comes late is answered', async () => {
  const buttons = ({ id }) => `<a href="/items/${id}">Edit</a>
    <button aria-label="trash" onclick="document.body.append('.'); setTimeout(() => { sure.action = '/items/${id}/delete'; ask.showModal() }, 900)">
    <svg width="16" height="16"></svg></button>`;
  const bottom = '<dialog id="ask">Really?<form id="sure" method="post"><button>Yes</button></form></dialog>';
  app = shopWith({ buttons, bottom });
  await expectWholeCycle();
});

test('a question that comes late is answered though a write has fetched it', async () => {
  const buttons = ({ id }) => `<a href="/items/${id}">Edit</a><button onclick="prepare(${id})">Delete</button>`;
  const bottom = `<dialog id="ask">Really?<form id="sure" method="post"><button>Yes</button></form></dialog><script>
    async function prepare(id) {
      await fetch('/question', { method: 'POST' });
      setTimeout(() => { sure.action = '/items/' + id + '/delete'; ask.showModal() }, 700);
    }</script>`;
  app = shopWith({ buttons, bottom }, ({ url }) => url === '/question' && 'Really?');
  await expectWholeCycle();
});

const askingFirst = (question, isAnswer) =>
  shopWith({}, ({ url }, sent) => {
    const item = app.items.find(({ id }) => url === `/items/${id}/delete`);
    return item && !isAnswer(sent, item) && `<h1>${item.name}</h1><form method="post">${question(item)}</form>`;
  });

test('a delete that is answered with a page that asks is confirmed there', async () => {
  const question = () =>
    '<p>Delete this item?</p><input type="hidden" name="sure" value="1"><button>Delete item</button>';
  app = askingFirst(question, ({ sure }) => sure);
  await expectWholeCycle();
});

test("such a page may want another of the record's texts typed in", async () => {
  const question = ({ city }) =>
    `<p>Delete it? Enter its city (${city}) below.</p><input name="city" aria-label="City"><button>Delete</button>`;
  app = askingFirst(question, (sent, item) => sent.city === item.city);
  await expectWholeCycle();
});

test('of two fields of which either will do, the one that has no option is left empty', async () => {
  const select = (name, options) =>
    `<p><label>${name} <select name="${name}"><option value="">${options}</select></label>`;
  const fields = `<p><label>Name <input name="name"></label>${select('role', '<option>(select)<option>Clerk')}
    <p><label>group <input name="group" role="combobox" aria-expanded="false"></label>`;
  let hasRole = false;
  const either = () => hasRole || 'Choose a role or a group.';
  const role = (value) => {
    hasRole = value === 'Clerk';
    return either();
  };
  app = shopWith({ fields, rules: { role, group: either } });
  await expectWholeCycle();
  expect(app.posts.filter(({ sent }) => sent.role === '(select)')).toEqual([]);
});

test('a page that asks what cannot be answered is no defect', async () => {
  app = askingFirst(
    () => '<p>Ring the office for a release.</p>',
    () => false,
  );
  const { text, verdict } = await run('crud', '/items');
  expect(verdict, text).toBe('UNSURE');
  expect(text).toContain('If the page asks first');
});

const deleteOnly = ({ id }) => `<form method="post" action="/items/${id}/delete"><button>Delete</button></form>`;
const editOnly = ({ id }) => `<a href="/items/${id}">Edit</a>`;

test("the form is found in the list's own menu", async () => {
  const top = `<button aria-haspopup="menu" onclick="items.hidden = false">Actions</button>
    <div id="items" hidden><a href="/items/export">Export</a> <a href="/items/new">Add item</a></div>`;
  app = shopWith({ top });
  expect(await expectWholeCycle()).toContain('pressed "Actions > Add item"');
});

test.each([
  ['its number', { cells: ({ id, name }) => `<td><a href="/items/${id}">#${id}</a><td>${name}`, buttons: deleteOnly }],
  ['Settings', { buttons: (item) => `<a href="/items/${item.id}">Settings</a>${deleteOnly(item)}` }],
  [
    'a double click',
    { cells: ({ id, name }) => `<td ondblclick="location = '/items/${id}'">${name}<td>`, buttons: deleteOnly },
  ],
])('a record is opened by %s', async (_, parts) => {
  app = shopWith(parts);
  expect(await expectWholeCycle()).toContain('edited City');
});

test('a record that has nothing but Delete passes, and the answer says that it was not edited', async () => {
  app = shopWith({ buttons: deleteOnly });
  expect(await expectWholeCycle()).toContain('no edit on offer');
});

test('a button that may edit under another name leaves that open', async () => {
  app = shopWith({ buttons: (item) => `<a href="/items/${item.id}">Amend</a>${deleteOnly(item)}` });
  const { text, verdict } = await run('crud', '/items');
  expect(verdict, text).toBe('UNSURE');
  expect(text).toContain('On offer: Amend, Delete');
});

test.each([
  ['a button that is always there', '<button>Delete</button>'],
  [
    'a select of actions',
    '<select name="do"><option>Actions<option>Delete all<option>Delete selected</select><button>Go</button>',
  ],
])('the ticked row is deleted by %s', async (_, action) => {
  const cells = ({ id, name }) => `<td><input type="checkbox" name="id" value="${id}" form="bulk"><td>${name}`;
  app = shopWith({ cells, buttons: editOnly, bottom: `<form id="bulk" method="post" action="/bulk">${action}</form>` });
  const { serve } = app;
  app.serve = (request, response, body) => {
    const sent = new URLSearchParams(body);
    if (request.url === '/bulk' && sent.get('do') !== 'Delete all') request.url = `/items/${sent.get('id')}/delete`;
    serve(request, response, body);
  };
  await expectWholeCycle();
});

test.each([
  ['a plain notice', (text) => `<p role="alert">${text}</p>`],
  ["the browser's alert", (text) => `<script>alert('${text}')</script>`],
])('a refusal in %s is mended', async (_, say) => {
  const fields = '<p><label>Name <input name="name"></label><p><label>City <input name="city"></label>';
  app = shopWith(
    { fields },
    ({ url, method }, { city }) => method === 'POST' && url === '/items/new' && city && say('City is invalid'),
  );
  await expectWholeCycle();
});

test('fields in tabs are filled where they are required, or where a refusal names them', async () => {
  const tab = (name, at) =>
    `<li><button type="button" onclick="panels.querySelectorAll('div').forEach((one, at) => (one.hidden = at !== ${at}))">${name}</button>`;
  const fields = `<ul>${['Main', 'Place', 'More'].map(tab).join('')}</ul><section id="panels">
    <div><label>Name <input name="name"></label><label>Note <input name="note"></label></div>
    <div hidden><label>City <input name="city" required></label></div>
    <div hidden><label>Shelf <input name="shelf"></label></div></section>`;
  app = shopWith({ fields }, ({ url, method }, { shelf }) => {
    return method === 'POST' && url === '/items/new' && !shelf && '<p role="alert">Shelf is required</p>';
  });
  expect(await expectWholeCycle()).toContain('invented Name, Note, City, Shelf');
});

test('optional boxes of unknown use are left alone, and an address may lose its scheme', async () => {
  const box = (label, name, more = '') => `<p><label>${label} <input name="${name}" ${more}></label>`;
  const fields = [
    box('Name', 'name'),
    box('x', 'w'),
    box('Due date', 'due'),
    box('Select an item', 'pick'),
    box('Levels', 'levels', 'size="3"'),
    box('Website', 'site'),
  ];
  app = shopWith({ fields: fields.join(''), store: (sent) => ({ ...sent, site: sent.site.replace('https://', '') }) });
  await expectWholeCycle();
  expect(app.created[0]).toMatchObject({ w: '', due: '', pick: '', levels: expect.stringMatching(/^\d+$/) });
});

test("a record's page may be laid out in a table, with a pencil on its name", async () => {
  const cells = ({ id, name }) => `<td><a href="/items/${id}/page">${name}</a><td>`;
  app = shopWith({ cells, buttons: () => '' }, ({ url }) => {
    const item = app.items.find(({ id }) => url === `/items/${id}/page`);
    const pencil = item && `<a href="/items/${item.id}"><i class="icon-pencil"></i> ${item.name}</a>`;
    return item && `<table><tr><td><h1>${item.name}</h1><td>${pencil}<td>${deleteOnly(item)}</table>`;
  });
  await expectWholeCycle();
});

test('a dialog over the new page that adds another kind of record is not filled', async () => {
  const dialog = `<dialog id="who"><form method="post" action="/users"><label>Login <input name="login"></label>
    <button>Add user</button></form></dialog><script>who.showModal()</script>`;
  app = shopWith({}, ({ url }) => url === '/items/new' && dialog);
  expect((await run('crud', '/items')).text).toContain("has none of the list's columns");
  expect(app.posts).toEqual([]);
});

test.each([
  ['is deleted from the archive', deleteOnly, 'PASS', []],
  ['is named where it can only be archived', () => '', 'UNSURE', [expect.stringContaining('ZZ_E2E')]],
])('a record with no Delete %s', async (_, inArchive, verdict, left) => {
  let archive = [];
  const buttons = (item) =>
    `${editOnly(item)}<form method="post" action="/items/${item.id}/archive"><button>Archive</button></form>`;
  app = shopWith({ buttons, bottom: '<a href="/archived">Archived</a>' });
  const { serve } = app;
  app.serve = (request, response, body) => {
    const [, , id, verb] = request.url.split('/');
    if (verb) archive = verb === 'archive' ? app.items.filter((item) => String(item.id) === id) : [];
    if (verb) request.url = `/items/${id}/delete`;
    if (request.url !== '/archived') return serve(request, response, body);
    const rows = archive.map((item) => `<tr><td>${item.name}<td>${inArchive(item)}`).join('');
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<table><tr><th>Name<th>${rows}</table>`);
  };
  const answer = await run('crud', '/items');
  expect(answer.verdict, answer.text).toBe(verdict);
  expect(archive.map(({ name }) => name)).toEqual(left);
  expect(answer.text.includes('only archived')).toBe(left.length > 0);
});

test.each([
  ['a zoom icon', 'search-plus'],
  ['a bare plus', 'plus'],
])('where the query is the route, %s that leads to a neighbouring tool is passed over', async (_, icon) => {
  const list = '/index.php?page=admin&section=items';
  const top = `<a href="/index.php?page=admin&section=replace"><i class="fa fa-${icon}" style="padding: 9px"></i></a>
    <button onclick="location = '/items/new'">Create item</button>`;
  app = shopWith({ top });
  const { serve } = app;
  app.serve = (request, response, body) => {
    if (request.url.startsWith('/index.php')) request.url = request.url === list ? '/items' : '/replace/new';
    serve(request, response, body);
  };
  expect((await run('crud', list)).text).toContain(
    'PASS crud /index.php?page=admin&section=items pressed "Create item"',
  );
  expect(app.posts.map(({ path }) => path)).toEqual(['/items/new', '/items/20', '/items/20/delete']);
});

test('an icon is named by its tooltip, and a question may be answered with Agree', async () => {
  const picture = (tip) => `<i data-bs-original-title="${tip}" style="padding: 9px"></i>`;
  const buttons = ({ id }) => `<a href="/items/${id}">${picture('Edit')}</a>
    <button onclick="sure.action = '/items/${id}/delete'; ask.showModal()">${picture('Remove')}</button>`;
  const bottom = `<dialog id="ask">Are you sure?<form id="sure" method="post">
    <button formmethod="dialog">Disagree</button><button>Agree</button></form></dialog>`;
  app = shopWith({ buttons, bottom });
  expect(await expectWholeCycle()).toContain('edited City');
});

test('an error below a box and the select that qualifies it is about the box', async () => {
  const fields = `<p><label>Name <input name="name"></label></p><div><label for="reach">Reach</label>
    <div style="display: flex"><input id="reach" name="reach"><select name="kind"><option>Work<option>Home</select></div>
    <p id="wrong" style="color: red" hidden>That is no email address</p></div>`;
  const submit = `<button onclick="return (wrong.hidden = reach.value.includes('@'))">Save</button>`;
  app = shopWith({ fields, submit });
  await expectWholeCycle();
  expect(app.created[0].reach).toMatch(/@example\.test$/);
});

test('a refusal in plain words, far from its field, is mended', async () => {
  const submit = `<button onclick="return (wrong.hidden = city.value === '')">Save</button>
    <p id="wrong" hidden>City must be one that we serve</p>`;
  app = shopWith({ submit });
  await expectWholeCycle();
  expect(app.created[0].city).toBe('');
});

test.each([
  ['an arrow beside its words', '<i class="fa fa-angle-right"></i> Tools'],
  ['a name like a pager', 'Next steps'],
])("a menu's link with %s does not lead the check to another screen's form", async (_, words) => {
  const bottom = `<nav><a href="/tools">${words}</a></nav>`;
  app = shopWith({ bottom }, ({ url }) => url === '/tools' && '<h1>Tools</h1><a href="/tools/new">New</a>');
  await run('crud', '/items');
  expect(app.posts.map(({ path }) => path)).toEqual(['/items/new', '/items/20', '/items/20/delete']);
});

test("a box that takes another record's id gets one", async () => {
  const fields = '<p><label>Name <input name="name"></label><p><label>Maker <input name="maker" required></label>';
  app = shopWith({ fields, rules: { maker: (id) => id === '1' || 'Select a valid choice.' } });
  await expectWholeCycle();
});

test('a form that opens in place of the list, at its address, is left before the row is looked for', async () => {
  const opening = (id) => `fetch('/items/${id}').then((reply) => reply.text()).then((html) => {
    document.body.replaceChildren(document.createRange().createContextualFragment(html.replace('<form', '<form action=/items/${id}')));
  })`;
  const bottom = `<nav>${['Home', 'Stock', 'Staff', 'Help'].map((name) => `<p>${name}`).join('')}</nav>`;
  const buttons = (item) => `<button onclick="${opening(item.id)}">Edit</button>${deleteOnly(item)}`;
  app = shopWith({ buttons, bottom, submit: `<button>Save</button>${bottom}` });
  await expectWholeCycle();
});

test('a form may be asked for with a POST to an address that says so', async () => {
  const top = `<button onclick="fetch('/items/edit.php', { method: 'POST' }).then((reply) => reply.text())
    .then((html) => { pane.innerHTML = html; pane.showModal() })">Add item</button><dialog id="pane"></dialog>`;
  app = shopWith({ top }, ({ url }) => url === '/items/edit.php' && FORM);
  await expectWholeCycle();
});

test("a list's only record is not taken for a part of the page's heading", async () => {
  app = shopWith({}, ({ url, method }) => {
    const cards = app.items
      .slice(2)
      .map(({ id, name }) => `<div onclick="location = '/items/${id}'"><b>${name}</b></div>`);
    if (url === '/items')
      return `<title>Items | Shop</title><div><h4>Items</h4><a href="/items/new">Add</a><div>${cards}</div></div>`;
    const item = method === 'GET' && app.items.find(({ id }) => url === `/items/${id}`);
    return (
      item &&
      `<form method="post"><input name="name" value="${item.name}"><button>Save</button></form>${deleteOnly(item)}`
    );
  });
  await expectWholeCycle();
});

test.each([
  ['', 'PASS', 3],
  ['1', 'UNSURE', 0],
])('a form that proposes a name in use is filled only if its hidden id is empty: "%s"', async (id, verdict, writes) => {
  const fields = `<input type="hidden" id="id" value="${id}"><label>Name <input name="name" value="Anvil"></label>`;
  app = shopWith({ fields });
  expect([(await run('crud', '/items')).verdict, app.posts.length]).toEqual([verdict, writes]);
});

test('a blank row for a child stays blank, and a proposed UUID stays as it is', async () => {
  const code = '0b9f3c1e-52a4-4c7e-9d10-6f2a8b7c4d35';
  const fields = `<p><label>Id <input name="code" value="${code}" required></label><p><label>Imprint <input name="name"></label>
    <p><label>Title <input name="parts-0-title"></label>`;
  app = shopWith({ fields, head: '<th>Imprint<th>City<th>' });
  await expectWholeCycle();
  expect(app.created[0]).toMatchObject({ code, 'parts-0-title': '' });
});

test("Update on the record's page opens its form, whose button may say Edit", async () => {
  const cells = ({ id, name }) => `<td><a href="/items/${id}/page">${name}</a><td>`;
  const submit = `<button type="button" onclick="this.form.submit()">Edit</button>`;
  app = shopWith({ cells, buttons: () => '', submit }, ({ url }) => {
    const item = app.items.find(({ id }) => url === `/items/${id}/page`);
    return item && `<h1>${item.name}</h1><a href="/items/${item.id}/update">Update item</a>${deleteOnly(item)}`;
  });
  expect(await expectWholeCycle()).toContain('edited City');
});

test("a tick saves, and a tooltip's id is not its name", async () => {
  const submit = `<button type="button" data-tooltip="HSCfsbVhiuczAgd-xzdV" onclick="this.form.submit()"><i data-icon="check"></i></button>
    <button type="button">Create new</button>`;
  app = shopWith({ submit });
  await expectWholeCycle();
});

test("the marker goes in the record's name before its note, though the list shows both", async () => {
  const fields = '<p><label>Note <input name="city"></label><p><label>Item name <input name="name"></label>';
  app = shopWith({ fields, head: '<th>Name<th>Note<th>' });
  await expectWholeCycle();
  expect(app.created[0].name).toMatch(/^ZZ_E2E/);
});

test('a notice that names two fields of one label is about both', async () => {
  const word = (name) => `<p><label>Password <input type="password" name="${name}"></label>`;
  const fields = `<p><label>Name <input name="name"></label>${word('one')}${word('two')}`;
  const refusal = '<p role="alert">Password must have only letters and digits</p>';
  app = shopWith(
    { fields },
    ({ url, method }, { one }) => method === 'POST' && url === '/items/new' && !/^\w+$/.test(one) && refusal,
  );
  await expectWholeCycle();
});
