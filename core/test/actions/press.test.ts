import { expect, test } from 'vitest';
import { failure, saveButton, useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage({ files: { 'photo.txt': 'pixels', '.env': 'KEY=1' } });

test('a button below the fold is scrolled clear of a sticky banner', async () => {
  await page.show(`<div style="height: 3000px"></div>${saveButton("'hit'")}<div style="height: 3000px"></div>
    <div style="position: fixed; bottom: 0; height: 150px; width: 100%; background: grey">We use cookies</div>`);
  expect(await page.say('press', 'save')).toBe('pressed "Save": POST /save 200');
  expect(page.sent()).toEqual(['hit']);
});

test('a covered button names what covers it', async () => {
  await page.show(
    `${saveButton("''")}<div style="position: fixed; top: 0; height: 99px; width: 100%">We use cookies</div>`,
  );
  expect(await page.run('press', 'Save')).toEqual(failure('"Save" is covered by "We use cookies".'));
  expect(page.sent()).toEqual([]);
});

test('a disabled Save, a form that sends nothing and a dead button all say so', async () => {
  await page.show(`<label>Name <input required></label><button disabled>Save</button>
    <form onsubmit="event.preventDefault(); out.textContent = 'Done'"><button>Go</button></form><button>Dead</button><p id="out"></p>`);
  expect(await page.run('press', 'Save')).toEqual(failure('"Save" is disabled. Name is empty'));
  expect(await page.say('press', 'Go')).toBe('pressed "Go": shows "Done"; no request sent');
  expect(await page.say('press', 'Dead')).toBe('pressed "Dead": no effect seen');
});

test.each([0, 120])('a late field error is seen, though other text changed after %i ms', async (ms) => {
  await page.show(`<p id="old">Welcome</p><div><label>Name <input></label><span id="why" style="color: red"></span></div>
    <button onclick="setTimeout(() => old.remove(), ${ms}); setTimeout(() => why.append('Required'), 400)">Save</button>`);
  expect(await page.say('press', 'Save')).toBe('pressed "Save": field errors: Name: "Required"; no request sent');
});

test('exact beats partial, and real ambiguity is settled by position or selector', async () => {
  const button = (name, id) => `<button id="${id}" onclick="fetch('/${id}')">${name}</button>`;
  await page.show(`<section><h2>Home</h2>${button('Añadir', 'a')}</section><section><h2>Work</h2>${button('Añadir', 'b')}</section>
    ${button('Send', 'c')}${button('Send later', 'd')}${button('<i class="icon-trash">&nbsp;</i>', 'e')}`);
  expect(await page.run('press', 'anadir')).toEqual(
    failure('"anadir" fits 2: #1 button "Añadir" in "Home", #2 button "Añadir" in "Work". Say "anadir#1".'),
  );
  const pressed = [];
  for (const target of ['anadir#2', 'css=#a', 'send', 'later', 'trash', '#5'])
    pressed.push(await page.say('press', target));
  expect(pressed.map((text) => /GET \/(\w)/.exec(text)[1]).join('')).toBe('bacdee');
  expect(await page.run('press', 'Sned')).toEqual(failure('No target "Sned". On offer: Send, Añadir, Send later, e'));
  expect(await page.run('press', 'css=[')).toEqual(failure('"[" is not a valid CSS selector.'));
});

test('native dialogs hang nothing', async () => {
  const state = await page.show(`<script>alert('Welcome'); onbeforeunload = (event) => event.preventDefault()</script>
    <button onclick="if (confirm('Sure?')) fetch('/gone', { method: 'DELETE' })">Remove</button>
    <button onclick="fetch('/save', { method: 'POST', body: prompt('Name?') })">Rename</button>`);
  expect(state).toBe('buttons: Remove, Rename\nalert "Welcome" accepted');
  expect(await page.say('press', 'Remove')).toBe('pressed "Remove": confirm "Sure?" is open: press "OK" or "Cancel"');
  expect(await page.run('press', 'Rename')).toEqual(
    failure('A native confirm is open: "Sure?". Answer it with press "OK" or press "Cancel".'),
  );
  expect(await page.say('state')).toMatch(/\nconfirm "Sure\?" is open/);
  expect(await page.say('press', 'Cancel')).toBe('pressed "Cancel": no effect seen');
  await page.say('press', 'Remove');
  expect(await page.say('press', 'OK')).toBe('pressed "OK": DELETE /gone 200');
  await page.say('steps', ['press', 'Rename'], ['fill', { Name: 'Ada' }], ['press', 'OK']);
  expect(page.sent()).toEqual(['', 'Ada']);
  expect(await page.show('Next')).toBe('text: Next\nalert "Leave the page?" accepted');
});

test('a toast that is gone at once is still reported, with errors from scripts', async () => {
  await page.show(`<button onclick="const toast = document.createElement('div'); toast.role = 'status'; toast.textContent = 'Saved!';
    document.body.append(toast); setTimeout(() => toast.remove(), 1); missing()">Go</button>`);
  expect(await page.say('press', 'Go')).toBe(
    'pressed "Go": notice "Saved!"; console error "Uncaught ReferenceError: missing is not defined"',
  );
  expect(await page.say('expect', 'Saved!')).toBe('PASS "Saved!"');
});

test('a repeated notice reads the same, in a stack of web components or under a counting badge', async () => {
  await page.show(`<div class="toast-stack" id="stack"></div><div role="alert"><div id="grouped"></div></div>
    <button onclick="const toast = document.createElement('x-toast'); toast.textContent = 'Saved';
      toast.style.display = 'contents'; toast.attachShadow({ mode: 'open' }).innerHTML = '<p role=alert><slot></slot></p>'; stack.append(toast)">Stack</button>
    <button onclick="grouped.innerHTML += grouped.innerHTML ? '<b style=position:absolute>2</b>' : 'Sent'">Group</button>`);
  for (const [button, notice] of [
    ['Stack', 'Saved'],
    ['Stack', 'Saved'],
    ['Group', 'Sent'],
    ['Group', 'Sent'],
  ])
    expect(await page.say('press', button)).toBe(`pressed "${button}": notice "${notice}"`);
});

test('a new tab and a download are reported', async () => {
  page.site.routes['/report'] = (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('a,b');
  await page.show('<a href="/" target="_blank">Help</a> <a href="/report">Export</a>');
  const [, id] = /^pressed "Help": new tab (\w+) \/$/.exec(await page.say('press', 'Help'));
  expect(await page.say('closetab', id)).toBe(`closed ${id}`);
  expect(await page.say('press', 'Export')).toBe('pressed "Export": GET /report 200; download "report.csv"');
});

test('an upload goes to a labelled input, or through a button and its hidden one', async () => {
  const send = `onchange="this.files[0].text().then((body) => fetch('/files', { method: 'POST', body }))"`;
  await page.show(
    `<p><label>Photo <input type="file" ${send}></label><p><input id="x" type="file" hidden ${send}><button onclick="x.click()">Attach</button>`,
  );
  expect(await page.say('upload', 'Photo', 'photo.txt')).toBe('gave "photo.txt" to "Photo": POST /files 200');
  expect(await page.say('press', 'Attach')).toBe('pressed "Attach": it asks for a file: use upload');
  await page.say('upload', 'Attach', 'photo.txt');
  expect(await page.run('upload', 'Photo', '.env')).toEqual(failure('".env" is a secret file, and is left alone.'));
  expect((await page.run('upload', 'Photo', '/bin/sh')).text).toMatch(
    /is outside the project's root and the temp folder/,
  );
  expect(page.sent()).toEqual(['pixels', 'pixels']);
});

test('menus, hovering, keys and scrolling report their effects', async () => {
  await page.show(`<button onclick="items.hidden = false" onblur="setTimeout(() => items.hidden = true, 150)">More</button>
    <div id="items" role="menu" hidden style="position: absolute; background: white" onmousedown="event.preventDefault()">
      <div role="menuitem" onclick="fetch('/copy'); items.hidden = true">Copy</div><div role="menuitem" aria-disabled="true">Paste</div></div>
    <span onmouseenter="this.append(' explained')">Term</span>
    <script>onkeydown = (event) => event.ctrlKey && event.key === 'k' && fetch('/palette')</script><p style="margin-top: 3000px">End</p>`);
  expect(await page.say('menu', 'More')).toBe('menu "More": Copy, Paste (disabled)');
  expect(await page.run('menu', 'More', 'Cut')).toEqual(failure('No item "Cut". On offer: Copy, Paste (disabled)'));
  expect(await page.say('menu', 'More', 'copy')).toBe('picked "Copy": GET /copy 200');
  expect(await page.say('hover', 'Term')).toBe('over "Term": shows "Term explained"');
  expect(await page.say('key', 'Control+k')).toBe('pressed Control+k: GET /palette 200');
  expect((await page.run('key', 'Entr')).text).toMatch(/^Unknown key "Entr". Nearest: Enter/);
  expect(await page.say('scroll', 'bottom')).toBe('scrolled to 100%');
  expect(await page.say('scroll', 'down')).toBe('cannot scroll down: that is the end');
});

const rowHtml = `(n) => '<tr style="height: 30px"><td>Item ' + n + '</td><td><button onclick="fetch(\\'/items/' + n + '\\')">Open</button></td></tr>'`;

test('a row is found on any page of a list, and never by a part of a word', async () => {
  await page.show(`<table><thead><tr><th>Name<th></thead><tbody id="rows"></tbody></table>
    <nav><button id="back" onclick="draw(-1)">Previous</button><button id="on" onclick="draw(1)">Next</button></nav>
    <script>let at = 0; function draw(by) { at += by; rows.innerHTML = [0, 1].map((n) => 10 + at * 2 + n).map(${rowHtml}).join(''); back.disabled = at === 0; on.disabled = at === 2; } draw(0)</script>`);
  expect(await page.say('row', 'Item 14', 'Open')).toBe('pressed "Open" in "Item 14": GET /items/14 200');
  expect(await page.say('row', 'Item 11', '#1')).toBe('pressed "Open" in "Item 11": GET /items/11 200');
  expect(await page.run('row', 'Item 11', 'Erase')).toEqual(failure('The row has no "Erase". On offer: Open'));
  expect(await page.run('row', 'Item 1', 'Open')).toEqual(failure('No row has "Item 1", in the whole list.'));
});

test('a row is found in a virtual list', async () => {
  await page.show(`<div id="view" style="height: 150px; overflow: auto"><div style="height: 2400px"><table id="rows" style="position: relative; border-spacing: 0"></table></div></div>
    <script>(view.onscroll = () => { const first = Math.min(74, Math.floor(view.scrollTop / 30)); rows.style.top = first * 30 + 'px';
      const html = [0, 1, 2, 3, 4, 5].map((n) => first + n).map(${rowHtml}).join(''); if (rows.dataset.html !== html) rows.innerHTML = rows.dataset.html = html; })()</script>`);
  expect(await page.say('row', 'Item 41', 'Open')).toBe('pressed "Open" in "Item 41": GET /items/41 200');
});

test('a row that is recycled for another record on the way to its button is not pressed', async () => {
  await page.show(`<div style="height: 3000px"></div><table><tr><td id="who">Ada<td><button id="b" onclick="fetch('/x', { method: 'DELETE' })">Delete</button></table>
    <script>onscroll = () => { who.textContent = 'Bob'; }</script>`);
  expect(await page.run('row', 'Ada', 'Delete')).toEqual(
    failure('The page changed under the step. Call state, then try again.'),
  );
  expect(page.site.received).toEqual([]);
});

test('a dialog, a button and an error with no roles are known by their looks', async () => {
  await page.show(`<button onclick="m.hidden = false">Add</button><div id="m" hidden><div style="position: fixed; inset: 0; background: #0008"></div>
    <div style="position: fixed; inset: 25%; background: white"><h2>New user</h2><div><div>Email</div><input><div id="e" style="color: oklch(0.58 0.22 27)"></div></div>
    <div><div>Role</div><input></div><div style="cursor: pointer" onclick="e.textContent = 'Bad email'">Create</div></div></div>`);
  expect(await page.say('press', 'Add')).toBe('pressed "Add": dialog "New user" opened');
  expect(await page.say('press', 'Create')).toBe('pressed "Create": field errors: Email: "Bad email"');
  expect(await page.run('press', 'Add')).toEqual(failure('"Add" is covered by the dialog "New user".'));
});

test('the far rows of a long table, and cards, are reached too', async () => {
  await page.show(
    `<table id="rows"></table><script>rows.innerHTML = Array.from({ length: 300 }, (_, n) => n).map(${rowHtml}).join('')</script>`,
  );
  expect(await page.say('press', 'Open#150')).toBe('pressed "Open": GET /items/149 200');
  expect(await page.say('row', 'Item 299', 'Open')).toBe('pressed "Open" in "Item 299": GET /items/299 200');
  await page.show(
    ['Alpha', 'Beta']
      .map((name) => `<div class="card"><h3>${name}</h3><button onclick="fetch('/${name}')">Edit</button></div>`)
      .join(''),
  );
  expect(await page.say('row', 'Beta', 'Edit')).toBe('pressed "Edit" in "Beta": GET /Beta 200');
});
