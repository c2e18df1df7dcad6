import { expect, test } from 'vitest';
import { graphqlKeys } from '../../src/browser/chrome/operations/graphql.ts';
import { operationOf } from '../../src/browser/chrome/operations/index.ts';
import { readMessage } from '../../src/browser/chrome/operations/messages.ts';

const posted = (sent, headers = {}, packs = []) => operationOf({ method: 'POST', url: '', headers, sent }, packs);
const summary = (operation) => operation && `${operation.isRead ? 'read' : 'write'} ${operation.name}`;
const BOTH = 'query List { teams { id } } mutation Drop { deleteTeam(id: 7) }';

test.each([
  [{ query: '{ teams { id } }' }, 'read teams'],
  [{ query: '# mutation\nfragment F on Team { id } query Teams { teams(note: "mutation {") { ...F } }' }, 'read Teams'],
  [{ query: '# query\nmutation { a: addTeam { id } }', variables: null }, 'write addTeam'],
  [{ query: BOTH, operationName: 'List' }, 'read List'],
  [{ query: BOTH, operationName: 'Drop' }, 'write Drop'],
  [[{ query: 'query A { a }' }, { query: 'mutation B { b }' }], 'write B'],
  [{ operationName: 'GetTeams', extensions: { persistedQuery: { sha256Hash: 'ab' } } }, 'write GetTeams'],
  [{ operations: '{"query":"mutation Upload { put }"}', map: '{}', 0: '(file a.png)' }, 'write Upload'],
  [{ jsonrpc: '2.0', id: 1, method: 'team.rename' }, 'write team.rename'],
  [{ name: 'Saved search', query: '{ teams { id } }' }, undefined],
  [{ query: 'otters' }, undefined],
  [[], undefined],
  [undefined, undefined],
])('the body %j is: %s', (sent, expected) => {
  expect(summary(posted(sent))).toBe(expected);
});

test.each([
  ['mutation ($t: ID!) { deleteTeam(id: $t) }', ['7']],
  ['mutation { updateTeam(input: { id: "VGVhbTo3", coach: { id: 2 } }) { id } }', ['VGVhbTo3']],
  ['mutation { delete_teams(where: { id: { _in: [7, 8] } }) { n } }', ['7', '8']],
  ['mutation { teamDelete(teamId: 7) updatePlayer(teamId: 3) }', ['7']],
  ['mutation { addTeamMember(teamId: 3) }', []],
  ['{ team(id: 3) { name } }', []],
])('%s names the records %j', (query, keys) => {
  expect(graphqlKeys({ query, variables: { t: 7 } })).toEqual(keys);
});

test("errors are found in a reply's own list, in a mutation's result and in a server action's stream", () => {
  const mutation = posted({ query: 'mutation { addTeam { id } }' });
  expect(mutation.errorsIn({ data: { addTeam: { id: 1, errors: [] } } })).toEqual([]);
  expect(mutation.errorsIn({ data: { addTeam: { userErrors: [{ field: 'name', message: 'Taken' }] } } })).toEqual([
    'Taken',
  ]);
  expect(posted({ query: '{ build { errors } }' }).errorsIn({ data: { build: { errors: ['Old'] } } })).toEqual([]);
  expect(posted({ jsonrpc: '2.0', method: 'a' }).errorsIn({ error: { code: 1, message: 'No' } })).toEqual(['No']);

  const action = posted([7], { 'next-action': '7f3a9c0d1e2f3a4b5c6d' });
  expect(summary(action)).toBe('write action 7f3a9c0d');
  expect(action.errorsIn('0:{"a":"$@1","f":""}\n1:E{"digest":"1","message":"No stock"}\n')).toEqual(['No stock']);
  expect(action.errorsIn('0:{"a":"$@1","f":""}\n1:null\n2:E{"digest":"1"}\n')).toEqual([]);
  expect(action.errorsIn('0:{"a":"$@1"}\n1:D{"time":1}\n1:{"error":"Sold out"}\n')).toEqual(['Sold out']);
  expect(action.errorsIn('0:{"a":"$@1"}\n1:{"id":7,"error":"$undefined"}\n')).toEqual([]);
});

test('a pack that throws leaves the request a write, and is named as the cause', () => {
  const pack = { operationOf: () => JSON.parse('') };
  expect(summary(posted({ query: '{ a }' }, {}, [pack]))).toMatch(/^write \(a pack failed to read it: /);
});

test.each([
  ['{"id":5,"type":"delete","payload":{"id":7}}', 'write delete', 7],
  ['{"type":"update","id":7,"data":{"type":"list"}}', 'write update', 7],
  ['{"op":"delete","type":"list","id":7}', 'write delete', 7],
  ['{"jsonrpc":"2.0","id":5,"method":"teams.list"}', 'read teams.list', undefined],
  ['42/teams,3["remove",7]', 'write remove', 7],
  ['["4","9","lv:x","event",{"type":"click","event":"drop","value":{"id":"7"}}]', 'write drop', '7'],
  ['["4","4","lv:x","phx_join",{}]', 'read phx_join', undefined],
  ['{"command":"message","identifier":"{}","data":"{\\"action\\":\\"rename\\",\\"id\\":7}"}', 'write rename', 7],
  ['{"type":1,"target":"Rename","arguments":[{"id":7}]}\x1e', 'write Rename', 7],
  ['{"id":"5","type":"subscribe","payload":{"query":"mutation Drop { a }"}}', 'write Drop', undefined],
  ['{"event":"deleteList"}', 'write deleteList', undefined],
  ['hello there', 'write ', undefined],
])('the message %s is a %s about %j', (text, expected, id) => {
  const { operation, content } = readMessage(text);
  expect([summary(operation), content.id]).toEqual([expected, id]);
});

test.each([
  '3',
  '2probe',
  'ping',
  '{"type":6}\x1e',
  '{"event":"pusher:ping","data":{}}',
  '[null,"2","phoenix","heartbeat",{}]',
])('%s is a heartbeat', (text) => expect(readMessage(text)).toBeUndefined());
