import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { buildSchema, graphql } from 'graphql';
import { WebSocketServer } from 'ws';

const schema = buildSchema(`
  type Team { id: ID!, name: String!, city: String }
  input TeamInput { name: String!, city: String }
  type Query { teams: [Team!]! }
  type Mutation { addTeam(input: TeamInput!): Team, updateTeam(id: ID!, input: TeamInput!): Team, deleteTeam(teamId: ID!): ID }`);

/** How the page's `api` reaches the server. */
const CLIENTS = {
  graphql: `
    const ask = (query, variables) => fetch('/graphql', {
      method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ query, variables }),
    }).then((reply) => reply.json());
    const api = {
      list: async () => (await ask('query Teams { teams { id name city } }')).data.teams,
      add: (input) => ask('mutation AddTeam($input: TeamInput!) { addTeam(input: $input) { id name } }', { input }),
      update: (team, input) => ask('mutation UpdateTeam($team: ID!, $input: TeamInput!) { updateTeam(id: $team, input: $input) { id } }', { team, input }),
      remove: (id) => ask('mutation { deleteTeam(teamId: "' + id + '") }'),
    };`,
  socket: `
    const socket = new WebSocket('ws://' + location.host + '/live?token=abcdef0123456789');
    const opened = new Promise((resolve) => { socket.onopen = resolve; });
    const waiting = new Map();
    socket.onmessage = ({ data }) => { const reply = JSON.parse(data); waiting.get(reply.id)?.(reply); };
    const ask = (type, payload) => opened.then(() => new Promise((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      socket.send(JSON.stringify({ id: waiting.size, type, payload }));
    }));
    opened.then(() => setInterval(() => socket.send('{"type":"ping"}'), 100));
    const api = {
      list: async () => (await ask('teams:list')).result,
      add: (input) => ask('addTeam', { input }),
      update: (id, input) => ask('updateTeam', { id, input }),
      remove: (id) => ask('deleteTeam', { id }),
    };`,
};

const pageOf = (client, deletes) => `<!doctype html><h1>Teams</h1><button onclick="edit({})">New team</button>
  <table><thead><tr><th>Name<th>City<th></thead><tbody id="rows"></tbody></table>
  <dialog id="box"><h2>Team</h2><form id="form">
    <label>Name <input name="title"></label><label>City <input name="city"></label><button>Save</button>
  </form></dialog>
  <script>${client}
    let teams, edited;
    async function draw() {
      teams = await api.list();
      rows.innerHTML = teams.map(({ name, city }, at) => '<tr><td>' + name + '<td>' + city +
        '<td><button onclick="edit(teams[' + at + '])">Edit</button> <button onclick="drop(' + at + ')">Delete</button>').join('');
    }
    function edit(team) {
      edited = team;
      form.elements.title.value = team.name ?? '';
      form.elements.city.value = team.city ?? '';
      box.showModal();
    }
    const drop = (at) => api.remove(teams[${deletes}].id).then(draw);
    form.onsubmit = async (event) => {
      event.preventDefault();
      const input = { name: form.elements.title.value, city: form.elements.city.value };
      await (edited.id ? api.update(edited.id, input) : api.add(input));
      box.close();
      await draw();
    };
    draw();
  </script>`;

/**
 * A list of teams in `database`, whose reads and writes all go by GraphQL (at /graphql-list) or over a WebSocket (at
 * /socket-list). With ?wrong, Delete names the first row. The server refuses the city "Nowhere", and the page ignores that.
 */
export async function serveTeams(database) {
  database.exec(`create table teams (id integer primary key autoincrement, name text, city text);
    insert into teams (name, city) values ('Otters', 'Leeds'), ('Herons', 'York')`);
  const teams = () => database.prepare('select * from teams').all();
  const valuesOf = ({ name, city }) => {
    if (city === 'Nowhere') throw new Error('No such city');
    return [name, city];
  };
  const rootValue = {
    teams,
    addTeam: ({ input }) => ({
      ...input,
      id: database.prepare('insert into teams (name, city) values (?, ?)').run(valuesOf(input)).lastInsertRowid,
    }),
    updateTeam({ id, input }) {
      database.prepare('update teams set name = ?, city = ? where id = ?').run([...valuesOf(input), id]);
      return { id };
    },
    deleteTeam: ({ teamId, id = teamId }) => database.prepare('delete from teams where id = ?').run([id]) && id,
  };
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, 'http://localhost');
    const client = CLIENTS[pathname.slice(1).replace('-list', '')];
    if (request.method === 'GET')
      return response.writeHead(200, { 'content-type': 'text/html' }).end(pageOf(client, search ? 0 : 'at'));
    const { query: source, variables: variableValues } = JSON.parse(await text(request));
    const result = await graphql({ schema, source, rootValue, variableValues });
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(result));
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data) => {
      const { id, type, payload } = JSON.parse(data);
      if (type === 'ping') return socket.send('{"type":"pong"}');
      try {
        socket.send(JSON.stringify({ id, result: (rootValue[type] ?? teams)(payload) }));
      } catch ({ message }) {
        socket.send(JSON.stringify({ id, error: { message } }));
      }
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    names: () => teams().map(({ name }) => name),
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
