// A server-rendered list of items whose parts a test replaces.
const PLAIN = {
  top: '',
  bottom: '',
  head: '<th>Name<th>City<th>',
  cells: (item) => `<td>${item.name}<td>${item.city}`,
  fields: '<p><label>Name <input name="name"></label><p><label>City <input name="city"></label>',
  submit: '<button>Save</button>',
  /** By a field's name: true, or what is wrong with its value. */
  rules: {},
  store: (sent) => sent,
  notice: () => '',
};

export function shop(parts = {}) {
  const { top, bottom, head, cells, buttons, fields, submit, rules, store, notice } = { ...PLAIN, ...parts };
  const app = {
    items: [
      { id: 1, name: 'Anvil', city: 'Oslo' },
      { id: 2, name: 'Bolt', city: 'Rome' },
    ],
    posts: [],
    created: [],
    names: () => app.items.map(({ name }) => name),
    serve,
  };
  let said = '';

  function list(path) {
    const plain = ({ id }) =>
      `<a href="/${path}/${id}">Edit</a><form method="post" action="/${path}/${id}/delete"><button>Delete</button></form>`;
    const rows = app.items.map((item) => `<tr>${cells(item)}<td>${(buttons ?? plain)(item)}`);
    const status = said && `<p role="status">${said}</p>`;
    said = '';
    return `<h1>Items</h1>${status}${top || `<a href="/${path}/new">New item</a>`}<table><tr>${head}${rows.join('')}</table>${bottom}`;
  }

  const form = (values, errors = {}) => `<form method="post">${fields}<p>${submit}</form><script>
    const [values, errors] = ${JSON.stringify([values, errors])};
    for (const one of document.forms[0].elements) {
      if (one.name in values && one.type !== 'password') one[one.type === 'checkbox' ? 'checked' : 'value'] = values[one.name];
      if (errors[one.name]) one.parentElement.insertAdjacentHTML('afterend', '<span style="color: red">' + errors[one.name] + '</span>');
    }</script>`;

  function serve(request, response, body) {
    const [, path, id, verb] = request.url.split('/');
    const show = (html, status = 200) =>
      response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${html}`);
    const item = app.items.find((one) => String(one.id) === id);
    if (path === 'broken') return show('Server error', 500);
    if (request.method === 'GET') return show(id ? form(item ?? {}) : list(path));
    const sent = Object.fromEntries(new URLSearchParams(body));
    app.posts.push({ path: request.url, sent });
    if (verb === 'delete' || request.method === 'DELETE') app.items = app.items.filter((one) => one !== item);
    else {
      const verdicts = Object.entries(rules).map(([name, rule]) => [name, rule(sent[name] ?? '')]);
      const errors = verdicts.filter(([, verdict]) => verdict !== true);
      if (errors.length > 0) return show(form(sent, Object.fromEntries(errors)));
      if (item) Object.assign(item, store(sent, path));
      else {
        app.created.push(sent);
        app.items.push({ id: 19 + app.created.length, ...store(sent, path) });
      }
      said = notice(sent);
    }
    response.writeHead(303, { location: `/${path}` }).end();
  }
  return app;
}
