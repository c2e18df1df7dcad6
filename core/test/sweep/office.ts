// A server-rendered back office over SQLite, with the screens and links that a sweep must leave alone.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Database from 'libsql';
import { onTestFinished } from 'vitest';
import { tempProject } from '../support/index.ts';

export const PASSWORD = 'heron7-lantern-42';

const LOGIN = `<form method="post" action="/login"><label>User <input name="user"></label>
  <label>Password <input type="password" name="password"></label><button>Sign in</button></form>`;

function reportSpan(port, traceparent) {
  const [, traceId, parentSpanId] = traceparent.split('-');
  const attributes = [
    { key: 'code.function.name', value: { stringValue: 'Office.serve' } },
    { key: 'code.file.path', value: { stringValue: 'office.js' } },
    { key: 'code.line.number', value: { intValue: 7 } },
  ];
  const body = JSON.stringify({
    resourceSpans: [{ scopeSpans: [{ spans: [{ traceId, parentSpanId, kind: 2, attributes }] }] }],
  });
  const headers = { 'content-type': 'application/json' };
  return fetch(`http://127.0.0.1:${port}/v1/traces`, { method: 'POST', headers, body }).catch(() => {});
}

/**
 * `lists` are by path: `{noun, loses, keeps, isOpen, isUnlinked, row, below, fields}`. `keeps` has no Delete, and anyone may write where `isOpen`.
 * `pages` are by path too, and `menu` is more HTML for the side bar. With `roles`, it asks for a sign-in.
 * With `otlpPort`, it reports a span for each request there.
 */
export async function office({ lists = {}, pages = {}, menu = '', roles, otlpPort } = {}) {
  const file = join(tempProject({}), 'office.sqlite');
  const database = new Database(file);
  const tableOf = (path) => path.split('/').at(-1);
  for (const path of Object.keys(lists))
    database.exec(`CREATE TABLE ${tableOf(path)} (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, city TEXT);
      INSERT INTO ${tableOf(path)} (name, city) VALUES ('Anvil', 'Oslo'), ('Bolt', 'Rome')`);
  const rowsOf = (path) => database.prepare(`SELECT * FROM ${tableOf(path)}`).all();
  const app = { lists, pages, asked: [], onWrite: () => {}, namesIn: (path) => rowsOf(path).map(({ name }) => name) };
  // A page that a test adds later is in no menu.
  const linked = [...Object.keys(lists).filter((path) => !lists[path].isUnlinked), ...Object.keys(pages)];
  const nav = `<nav>${linked.map((path) => `<a href="${path}">${tableOf(path) || 'Home'}</a> `).join('')}${menu}</nav>`;

  const listPage = (path, { noun, keeps, row, below = () => '' }) =>
    `<h1>${tableOf(path)}</h1><a href="${path}/new">New ${noun}</a><table><tr><th>Name<th>City<th>Actions${rowsOf(path)
      .map(({ id, name, city }) => {
        const remove = keeps ? '' : `<form method="post" action="${path}/${id}/delete"><button>Delete</button></form>`;
        return `<tr><td>${name}<td>${city}<td>${row?.(id) ?? `<a href="${path}/${id}/edit">Edit</a>`} ${remove}`;
      })
      .join('')}</table>${below(rowsOf(path))}`;
  const formPage = ({ name = '', city = '' } = {}, more = '') =>
    `<form method="post"><p><label>Name <input name="name" required value="${name}"></label>
     <p><label>City <input name="city" value="${city ?? ''}"></label>${more}<p><button>Save</button></form>`;

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://office');
    const sent = Object.fromEntries(new URLSearchParams(await text(request)));
    if (pathname !== '/favicon.ico') app.asked.push(`${request.method} ${request.url}`);
    if (otlpPort && request.headers.traceparent) await reportSpan(otlpPort, request.headers.traceparent);
    const show = (html, status = 200) =>
      response.writeHead(status, { 'content-type': 'text/html' }).end(`<!doctype html>${nav}<main>${html}</main>`);
    const goTo = (location, headers) => response.writeHead(303, { location, ...headers }).end();
    const path = Object.keys(lists).find((one) => `${pathname}/`.startsWith(`${one}/`));
    const isWrite = request.method === 'POST';
    if (pathname === '/login')
      return isWrite && sent.password === PASSWORD ? goTo('/', { 'set-cookie': `user=${sent.user}` }) : show(LOGIN);
    if (roles && !request.headers.cookie && !(isWrite && lists[path]?.isOpen)) return goTo('/login');
    const page = pages[pathname] ?? (pathname === '/' ? '<h1>Office</h1>' : undefined);
    if (page?.leadsTo) return goTo(page.leadsTo);
    if (page) return typeof page === 'number' ? show('<h1>Sorry</h1>', page) : show(page);
    if (!path) return show('Not found', 404);
    const [id, verb] = pathname.slice(path.length + 1).split('/');
    const record = rowsOf(path).find((row) => String(row.id) === id);
    if (!id) return show(listPage(path, lists[path]));
    if (id !== 'new' && !record) return show('Not found', 404);
    if (!isWrite && verb === 'delete')
      return show(
        `<table><tr><th>Part<th>New<tr><td>Users<td><a href="/">Add</a></table><p>Delete the object (${id})?<form method="post"><button>Yes, go on</button></form>`,
      );
    if (!isWrite) return show(formPage(record, lists[path].fields));
    const [table, values] = [tableOf(path), [sent.name, lists[path].loses ? '' : sent.city]];
    if (verb === 'delete') database.prepare(`DELETE FROM ${table} WHERE id = ?`).run([id]);
    else if (record) database.prepare(`UPDATE ${table} SET name = ?, city = ? WHERE id = ?`).run([...values, id]);
    else database.prepare(`INSERT INTO ${table} (name, city) VALUES (?, ?)`).run(values);
    await app.onWrite(pathname);
    goTo(path);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
    database.close();
  });
  const logins = Object.fromEntries((roles ?? []).map((user) => [user, { user, password: PASSWORD }]));
  const project = {
    base_url: `http://127.0.0.1:${server.address().port}`,
    database: `sqlite://${file}`,
    logins,
    otlp_port: otlpPort,
  };
  return Object.assign(app, { project, database });
}
