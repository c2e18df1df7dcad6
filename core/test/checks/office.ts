// A small app with sessions and roles, whose authorization a test chooses. Its pages are forms, or a script over an API.
import { randomUUID } from 'node:crypto';
import { buildSchema, graphql } from 'graphql';

export const ROLES = Object.fromEntries(
  ['boss', 'clerk', 'guest'].map((user) => [user, { user, password: `${user}-pass-1` }]),
);

const schema = buildSchema(`
  type Note { id: ID!, title: String!, body: String }
  type Query { notes: [Note!]! }
  type Mutation { addNote(title: String!, body: String): Note, editNote(id: ID!, title: String!, body: String): Note, deleteNote(id: ID!): ID }`);

const CLIENTS = {
  rest: `const api = {
    list: () => call('GET', '/api/notes'),
    save: (id, note) => (id ? call('PUT', '/api/notes/' + id, note) : call('POST', '/api/notes', note)),
    remove: (id) => call('DELETE', '/api/notes/' + id) };`,
  graphql: `const ask = (query, variables) => call('POST', '/graphql', { query, variables });
  const api = {
    list: async () => (await ask('query Notes { notes { id title body } }')).data?.notes,
    save: (id, note) => id
      ? ask('mutation Edit($id: ID!, $title: String!, $body: String) { editNote(id: $id, title: $title, body: $body) { id } }', { id, ...note })
      : ask('mutation Add($title: String!, $body: String) { addNote(title: $title, body: $body) { id title } }', note),
    remove: (id) => ask('mutation Remove($id: ID!) { deleteNote(id: $id) }', { id }) };`,
};

const scripted = (client) => `<h1>Notes</h1><button onclick="edit({})">New note</button>
  <table><thead><tr><th>Title<th></thead><tbody id="rows"></tbody></table>
  <dialog id="box"><h2>Note</h2><form id="form"><label>Title <input name="heading"></label>
  <label>Body <textarea name="text"></textarea></label><button>Save</button></form></dialog>
  <script>
    const { token } = JSON.parse(localStorage.auth ?? '{}');
    if (!token) location = '/login';
    const call = (method, url, body) => fetch(url, { method, body: JSON.stringify(body),
      headers: { 'content-type': 'application/json', authorization: 'Bearer ' + token } }).then((reply) => reply.json());
    ${CLIENTS[client]}
    let notes, edited;
    async function draw() {
      notes = await api.list();
      rows.innerHTML = (notes?.map?.((note, at) => '<tr><td>' + note.title + '<td><button onclick="edit(notes[' + at +
        '])">Edit</button> <button onclick="api.remove(notes[' + at + '].id).then(draw)">Delete</button>') ?? []).join('');
    }
    function edit(note) { edited = note; form.heading.value = note.title ?? ''; form.text.value = note.body ?? ''; box.showModal(); }
    form.onsubmit = async (event) => {
      event.preventDefault();
      await api.save(edited.id, { title: form.heading.value, body: form.text.value });
      box.close();
      draw();
    };
    if (token) draw();
  </script>`;

const LOGIN = `<h1>Sign in</h1><form method="post" action="/login">TOKEN<label>User <input name="user"></label>
  <label>Password <input name="password" type="password"></label><button>Sign in</button></form>`;

/**
 * `may(user, deed, path)` is its authorization; `user` is undefined when signed out. `refuse` is how it says no: 403, "login"
 * (a redirect) or "page" (the sign-in form, with 200). With `perForm`, a CSRF token fits one address. With `tenants`,
 * the clerk has notes of their own with those ids, and sees `pageSize` on a page. With `byCookie`, the note to change is the one last opened.
 * Where `isBusy(user, request)`, it answers 429.
 */
export function office({
  may = (user) => user === 'boss',
  refuse = 403,
  client,
  perForm,
  tokenField = '_token',
  tenants,
  pageSize = 9,
  lastId = 2,
  byCookie,
  hasBody = true,
  menu = '',
  isBusy = () => false,
} = {}) {
  const seed = (...ids) => new Map(ids.map((id) => [id, { id, title: `Real ${id}`, body: 'Kept', lock: 0 }]));
  const stores = { boss: seed(1, 2), clerk: seed(...(tenants ?? [])) };
  const sessions = new Map();
  const tokens = new Map();

  async function serve(request, response, body) {
    const path = request.url.split('?')[0];
    const sid = /sid=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
    const session = sessions.get(sid) ?? { id: randomUUID(), secret: randomUUID() };
    sessions.set(session.id, session);
    response.setHeader('set-cookie', `sid=${session.id}; HttpOnly; Path=/`);
    const user = client ? tokens.get(request.headers.authorization?.slice(7)) : session.user;
    const notes = (tenants && stores[user]) || stores.boss;
    const page = (html, status = 200) =>
      response.writeHead(status, { 'content-type': 'text/html' }).end(`<!doctype html>${html}`);
    const json = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const go = (location) => response.writeHead(302, { location }).end();
    const tokenFor = (action) => `${session.secret}${perForm ? action : ''}`;
    const hidden = (action) => `<input type="hidden" name="${tokenField}" value="${tokenFor(action)}">`;
    const login = LOGIN.replace('TOKEN', hidden('/login'));
    const add = (values) => notes.set(++lastId, { ...values, id: lastId, lock: 0 }).get(lastId);
    const [, id, verb] = /\/notes\/(\d+)(?:\/(\w+))?/.exec(path) ?? [];
    const note = notes.get(Number(id ?? session.opened));

    if (isBusy(user, request)) return json({ message: 'Slow down' }, 429);
    if (path === '/graphql') {
      const guarded = (deed, work) => (args) => {
        if (!may(user, deed)) throw new Error('Not allowed');
        return work(args);
      };
      const rootValue = {
        notes: guarded('read', () => [...notes.values()]),
        addNote: guarded('create', add),
        editNote: guarded('edit', ({ id, ...values }) => Object.assign(notes.get(Number(id)), values)),
        deleteNote: guarded('delete', ({ id }) => notes.delete(Number(id)) && id),
      };
      const { query: source, variables: variableValues } = JSON.parse(body);
      return json(await graphql({ schema, source, rootValue, variableValues }));
    }
    if (path.startsWith('/api/')) {
      const deed = { GET: 'read', POST: 'create', PUT: 'edit', DELETE: 'delete' }[request.method];
      if (!may(user, deed)) return json({ message: 'No' }, user ? 403 : 401);
      if (deed === 'read') return json([...notes.values()].slice(0, user === 'clerk' ? pageSize : undefined));
      if (deed === 'create') return json(add(JSON.parse(body)), 201);
      return json(deed === 'edit' ? Object.assign(note, JSON.parse(body)) : notes.delete(note.id));
    }

    const isPost = request.method === 'POST';
    const { [tokenField]: sentToken, lock, ...sent } = Object.fromEntries(new URLSearchParams(body));
    // As bare as its refusal of a role.
    if (isPost && sentToken !== tokenFor(path)) return page('Forbidden', 403);
    if (path === '/login' && !isPost) return page(login);
    if (path === '/login') {
      if (ROLES[sent.user]?.password !== sent.password) return page(`<p role="alert">Wrong password</p>${login}`);
      Object.assign(session, { user: sent.user, secret: randomUUID() });
      const token = randomUUID();
      tokens.set(token, sent.user);
      return client
        ? page(`<script>localStorage.auth = '${JSON.stringify({ token })}'; location = '/'</script>`)
        : go('/');
    }
    if (path === '/staff/login')
      return page(`${isPost ? '<p role="alert">Staff only</p>' : ''}${login.replace('/login', path)}`);
    if (request.url.endsWith('?staff') && user !== 'boss') return go('/staff/login');
    if (path === '/') return page(`<h1>Office</h1><form method="post" action="/ping">${hidden('/ping')}</form>`);
    if (!path.startsWith('/notes')) return page('Not found', 404);
    if (client) return page(`<nav>${menu}</nav>${scripted(client)}`);

    const deed = path === '/notes/new' ? 'create' : !isPost ? 'read' : verb === 'delete' ? 'delete' : 'edit';
    if (!may(user, deed, path)) {
      if (refuse === 'page') return page(login);
      return user && refuse === 403 ? page('Forbidden', 403) : go('/login');
    }
    const form = (
      action,
      { title = '', body = '', lock = 0 } = {},
    ) => `<form method="post" action="${action}">${hidden(action)}
      <input type="hidden" name="lock" value="${lock}"><label>Title <input name="title" value="${title}"></label>
      ${hasBody ? `<label>Body <textarea name="body">${body}</textarea></label>` : ''}<button>Save</button></form>`;
    const row = ({ id, title }) => `<tr><td>${title}<td><a href="/notes/${id}">Edit</a>
      <form method="post" action="/notes/${id}/delete">${hidden(`/notes/${id}/delete`)}<button>Delete</button></form>`;
    const from = Number(request.url.split('?from=')[1] ?? 0);
    const to = user === 'clerk' ? from + pageSize : notes.size;
    const rows = [...notes.values()].slice(from, to).map(row).join('');
    const pager = to < notes.size ? `<a rel="next" href="/notes?from=${to}">Next</a>` : '';
    if (path === '/notes')
      return page(`<h1>Notes</h1><a href="/notes/new">New note</a><table><tr><th>Title<th>${rows}</table>${pager}`);
    if (deed === 'create') return isPost ? add(sent) && go('/notes') : page(form(path));
    if (!note) return page('Not found', 404);
    if (deed === 'read') {
      session.opened = note.id;
      return page(`<h1>Edit note</h1>${form(byCookie ? '/notes/save' : path, note)}`);
    }
    if (deed === 'delete') notes.delete(note.id);
    else if (Number(lock) !== note.lock) return page('Someone else has changed it', 409);
    else Object.assign(note, sent, { lock: note.lock + 1 });
    return go('/notes');
  }

  const seeded = JSON.stringify(Object.values(stores).map((store) => [...store.values()]));
  return {
    serve,
    isAsSeeded: () => JSON.stringify(Object.values(stores).map((store) => [...store.values()])) === seeded,
  };
}
