import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { PATIENT, withPlaywright } from '../flows/support.ts';
import { useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage({ browser: PATIENT });
const SORTABLE = readFileSync(createRequire(import.meta.url).resolve('sortablejs'), 'utf8');

const column = (name, ...cards) => `<section style="width: 180px"><h2>${name}</h2>
  <div class="cards" style="min-height: 60px">${cards.map((card) => `<div class="card" style="padding: 12px"><b>${card}</b></div>`).join('')}</div></section>`;

const board = (options) => `<main style="display: flex; gap: 20px">
    ${column('To do', 'Paint', 'Sand', 'Saw')}${column('Doing', 'Glue')}${column('Done')}</main>
  <p ondblclick="save('double')" oncontextmenu="event.preventDefault(); save('right')">Notes</p>
  <script>${SORTABLE}</script><script>
    const save = (body) => fetch('/save', { method: 'POST', body });
    const lists = [...document.querySelectorAll('.cards')];
    const onEnd = () => save(lists.map((list) => [...list.children].map((card) => card.textContent).join(' ')).join('|'));
    for (const list of lists) Sortable.create(list, { group: 'all', animation: 150, onEnd, ...${JSON.stringify(options)} });
    matchMedia('(max-width: 500px)').onchange = () => save(innerWidth > 500 ? 'wide' : innerWidth + 'x' + innerHeight);
  </script>`;

test.each([
  ["HTML's drag and drop", {}],
  ['pointer events', { forceFallback: true }],
])('drag moves cards in SortableJS by %s', async (_, options) => {
  await page.show(board(options));
  expect(await page.say('drag', 'Paint', 'Saw')).toBe('dragged "Paint" onto "Saw": POST /save 200');
  await page.say('steps', ['drag', 'Saw', 'Sand'], ['drag', 'Sand', 'Doing'], ['drag', 'Saw', 'Done']);
  expect(page.sent()).toEqual([
    'Sand Saw Paint|Glue|',
    'Saw Sand Paint|Glue|',
    'Saw Paint|Glue Sand|',
    'Paint|Glue Sand|Saw',
  ]);
});

test('drag scrolls to a far target with its data, and lifts nothing for a target that is not there', async () => {
  await page.show(`<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'memo')">Memo</p>
    <p style="margin-top: 3000px" ondragover="event.preventDefault()"
      ondrop="fetch('/save', { method: 'POST', body: event.dataTransfer.getData('text') })">Bin</p>`);
  expect((await page.run('drag', 'Memo', 'Shelf')).text).toMatch(/^No target "Shelf"/);
  await page.say('drag', 'Memo', 'Bin');
  expect(page.sent()).toEqual(['memo']);
});

test.each([['watch'], ['10x10'], [800], ['constructor']])('viewport refuses %j', async (size) => {
  expect((await page.run('viewport', size)).text).toMatch(/^Give a size such as "390x844".*phone, tablet/);
});

test('double and right clicks, drags and sizes are recorded, replayed and exported', async () => {
  const done = ['double', 'right', 'Sand Saw|Glue|Paint', '390x844', 'wide', '400x700', 'wide'];
  await page.show(board({}));
  await page.say('record', 'start', 'board');
  expect(await page.say('press', 'Notes', 'double')).toBe('double-clicked "Notes": POST /save 200');
  expect(await page.say('press', 'Notes', 'right')).toBe('right-clicked "Notes": POST /save 200');
  await page.say('drag', 'Paint', 'Done');
  expect(await page.say('viewport', 'iPhone')).toBe('viewport 390x844: POST /save 200');
  await page.say('steps', ['viewport', 'reset'], ['viewport', 400, 700], ['viewport', 'reset']);
  await page.say('record', 'stop');
  expect((await page.run('replay', 'board')).verdict).toBe('PASS');
  await page.say('export', 'board');
  expect(await withPlaywright(page.root)('board')).toBe('passed');
  expect(page.sent()).toEqual([...done, ...done, ...done]);
});

test('back and a script that is a function are recorded, replayed and exported', async () => {
  await page.show('<a href="?next">On</a>');
  await page.say('record', 'start', 'return');
  await page.say('press', 'On');
  await page.say('back');
  await page.say(
    'evaluate',
    `async () => { await fetch('/save', { method: 'POST', body: 'at ' + location.search.length }) }`,
  );
  await page.say('record', 'stop');
  expect((await page.run('replay', 'return')).text).toMatch(/^PASS/);
  await page.say('export', 'return');
  expect(await withPlaywright(page.root)('return')).toBe('passed');
  expect(page.sent()).toEqual(['at 0', 'at 0', 'at 0']);
});

test('a script that loses its page says so, and is replayed and exported', async () => {
  await page.show('<p>Start</p>');
  await page.say('record', 'start', 'leave');
  expect(await page.say('evaluate', `() => new Promise(() => { location.search = 'next' })`)).toMatch(
    /^no value: the page was replaced before the script answered, so it may not have finished\nGET \S+\?next 200/,
  );
  await page.say('record', 'stop');
  expect((await page.run('replay', 'leave')).text).toMatch(/^PASS/);
  await page.say('export', 'leave');
  expect(await withPlaywright(page.root)('leave')).toBe('passed');
});

test('an exported back returns within a document too', async () => {
  await page.show(`<button onclick="history.pushState({}, '', '?next')">On</button>
    <script>onpopstate = () => fetch('/save', { method: 'POST', body: 'at ' + location.search.length })</script>`);
  await page.say('record', 'start', 'within');
  await page.say('press', 'On');
  await page.say('back');
  await page.say('record', 'stop');
  await page.say('export', 'within');
  expect(await withPlaywright(page.root)('within')).toBe('passed');
  expect(page.sent()).toEqual(['at 0', 'at 0']);
});
