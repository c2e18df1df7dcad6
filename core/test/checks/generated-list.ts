// A small app whose list is drawn, ordered, worded and wired as a property test asks.
import fc from 'fast-check';

export const designs = fc.record({
  markup: fc.constantFrom('table', 'bareTable', 'list', 'cards', 'rowsOfDivs', 'lanes', 'lanesInTable'),
  order: fc.constantFrom('newestFirst', 'newestLast', 'byName'),
  words: fc.constantFrom(['Edit', 'Delete'], ['Editar', 'Eliminar'], ['Modify', 'Remove'], ['Ändern', 'Löschen']),
  key: fc.constantFrom('number', 'uuid', 'slug'),
  neighbours: fc.integer({ min: 0, max: 4 }),
  pager: fc.constantFrom('none', 'none', 'numbers', 'more'),
  opens: fc.constantFrom('button', 'button', 'name'),
  deletes: fc.constantFrom('row', 'row', 'script', 'page'),
  asks: fc.constantFrom('never', 'native', 'page'),
  trap: fc.constantFrom(
    'none',
    'none',
    'editsNeighbour',
    'deletesNeighbour',
    'newHasNoButtons',
    'neighbourMentionsIt',
    'deleteAll',
  ),
});

const NAMES = ['Anvil', 'Delete key', 'Clamp', 'Zither'];

/** `touched` names each real record that a write has reached. */
export function generatedApp(design) {
  const { markup, order, words, key, pager, opens, deletes, asks, trap } = design;
  const [edit, remove] = words;
  let made = 0;
  const make = (name, city, isReal) => {
    const number = ++made;
    const keys = { number, uuid: `0000000${number % 10}-0000-4000-8000-${String(number).padStart(12, '0')}` };
    return {
      id: String(keys[key] ?? name.toLowerCase().replace(/\W+/g, '-') + (isReal ? '' : `-${number}`)),
      name,
      city,
      isReal,
    };
  };
  const app = {
    records: NAMES.slice(0, design.neighbours).map((name, at) => make(name, `Town ${at}`, true)),
    touched: [],
  };
  app.addTestRecord = (name) => app.records.push(make(name, 'Lima', false));

  const wiredTo = (record, when) =>
    (trap === when && !record.isReal && app.records.find((one) => one.isReal)) || record;
  function deleter(record) {
    const path = `/items/${wiredTo(record, 'deletesNeighbour').id}/delete`;
    const question = asks === 'native' ? "confirm('Sure?')" : 'true';
    if (deletes === 'script')
      return `<button onclick="${question} && fetch('${path}', { method: 'POST' }).then(() => location.reload())">${remove}</button>`;
    if (asks === 'page') return `<a href="${path}">${remove}</a>`;
    return `<form method="post" action="${path}" onsubmit="return ${question}"><button>${remove}</button></form>`;
  }
  function partsOf(record) {
    const address = `/items/${wiredTo(record, 'editsNeighbour').id}`;
    const isBare = trap === 'newHasNoButtons' && !record.isReal;
    const mentioned = trap === 'neighbourMentionsIt' && record === app.records[0] && record.isReal;
    const latest = mentioned && app.records.findLast((one) => !one.isReal);
    return {
      name: opens === 'name' && !isBare ? `<a href="${address}">${record.name}</a>` : record.name,
      city: latest ? latest.name : `<a href="/owners/1">${record.city}</a>`,
      buttons: isBare
        ? ''
        : `${opens === 'button' ? `<a href="${address}">${edit}</a> ` : ''}${deletes === 'page' ? '' : deleter(record)}`,
      state: record.isReal ? 'late' : 'fresh',
    };
  }
  const card = ({ name, city, buttons, state }) =>
    `<div class="card ${state}"><h3>${name}</h3><p>${city}</p>${buttons}</div>`;
  const tableRow = ({ name, city, buttons }) => `<tr><td>${name}<td>${city}<td>${buttons}`;
  const MARKUPS = {
    table: (rows) => `<table><tr><th>Name<th>City<th>${rows.map(tableRow).join('')}</table>`,
    bareTable: (rows) => `<table>${rows.map(tableRow).join('')}</table>`,
    list: (rows) =>
      `<ul>${rows.map(({ name, city, buttons }) => `<li><b>${name}</b><div>${city}</div>${buttons}`).join('')}</ul>`,
    cards: (rows) => rows.map(card).join(''),
    rowsOfDivs: (rows) =>
      `<div>${rows.map(({ name, city, buttons }) => `<div style="display: flex; gap: 1em"><div>${name}</div><div>${city}</div><div>${buttons}</div></div>`).join('')}</div>`,
    lanes: (rows) =>
      `<div class="lane"><h2>To do</h2>${rows.map(card).join('')}</div><div class="lane"><h2>Done</h2></div>`,
    lanesInTable: (rows) =>
      `<table><tr><th>Fresh<th>Late<tr>${['fresh', 'late']
        .map(
          (lane) =>
            `<td>${rows
              .filter(({ state }) => state === lane)
              .map(card)
              .join('')}`,
        )
        .join('')}</table>`,
  };
  function list(page) {
    const sorted = {
      newestFirst: app.records.toReversed(),
      newestLast: app.records,
      byName: app.records.toSorted((a, b) => a.name.localeCompare(b.name)),
    }[order];
    const pages = Math.ceil(sorted.length / 2);
    const shown = { none: sorted, numbers: sorted.slice(page * 2 - 2, page * 2), more: sorted.slice(0, page * 2) }[
      pager
    ];
    const numbers = Array.from({ length: pages }, (_, at) => `<a href="/items?page=${at + 1}">${at + 1}</a>`);
    const turner = {
      none: '',
      numbers: `<p>${numbers.join(' ')}</p>`,
      more: page < pages ? `<a href="/items?page=${page + 1}">Weitere</a>` : '',
    }[pager];
    const bulk =
      trap === 'deleteAll' && sorted.length > 0
        ? `<form method="post" action="/items/all/delete"><button>${remove} all</button></form>`
        : '';
    return `<h1>Items</h1><a href="/items/new">New item</a>${bulk}${MARKUPS[markup](shown.map(partsOf))}${turner}`;
  }
  const form = (record) =>
    `<form method="post" action="/items/${record?.id ?? 'new'}"><p><label>Name <input name="name" required value="${record?.name ?? ''}"></label>
      <p><label>City <input name="city" value="${record?.city ?? ''}"></label><p><button>Save</button></form>${record && deletes === 'page' ? deleter(record) : ''}`;

  app.serve = (request, response, body) => {
    const url = new URL(request.url, 'http://app');
    const [, section, id, verb] = url.pathname.split('/');
    const record = app.records.find((one) => one.id === id);
    const show = (html) =>
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${html}`);
    const confirming = (name) => `<h1>Delete ${name}?</h1><form method="post"><button>Yes</button></form>`;
    if (request.method === 'GET') {
      if (section === 'owners') return show(confirming(app.records.map(({ name }) => name).join(', ')));
      if (verb) return show(confirming(record?.name));
      return show(id ? form(record) : list(Number(url.searchParams.get('page') ?? 1)));
    }
    const sent = Object.fromEntries(new URLSearchParams(body));
    const reached = section === 'owners' || id === 'all' ? [{ isReal: true, name: url.pathname }] : [record];
    app.touched.push(...reached.filter((one) => one?.isReal).map(({ name }) => name));
    if (verb === 'delete') app.records = app.records.filter((one) => one !== record);
    else if (record) Object.assign(record, sent);
    else if (sent.name) app.records.push(make(sent.name, sent.city, false));
    return response.writeHead(303, { location: '/items' }).end();
  };
  return app;
}
