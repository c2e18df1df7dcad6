import { expect, test } from 'vitest';
import { capture, withOwn } from '../../src/browser/checks/access/credentials.ts';

const [OWNERS, OWN] = ['owner/0123456789+abcdef==', 'caller/9876543210+fedcba=='];
const form = (values) => new URLSearchParams(values).toString();
const part = (value) => `--b\r\nContent-Disposition: form-data; name="_token"\r\n\r\n${value}\r\n--b--\r\n`;
const typed = (type, body) => ({ headers: { 'content-type': type }, body });

test.for([
  ['a bearer token', 'storage:auth.jwt', (token) => ({ headers: { authorization: `Bearer ${token}` } })],
  ['a header of any name', 'storage:who', (token) => ({ headers: { 'x-who': token } })],
  ['a cookie sent back', 'cookie:XSRF-TOKEN', (token) => ({ headers: { 'x-xsrf-token': token } })],
  ['a query', 'storage:key', (token) => ({ url: `http://app.test/notes/7?${form({ access_token: token })}` })],
  ['a form', 'field:_csrf', (token) => typed('application/x-www-form-urlencoded', form({ _csrf: token, a: 1 }))],
  ['a multipart form', 'meta:csrf-token', (token) => typed('multipart/form-data; boundary=b', part(token))],
  ['nested JSON', 'storage:token', (token) => typed('application/json', JSON.stringify({ auth: { token } }))],
])("the owner's credential in %s gives way to the caller's, or to none", ([, place, carrying]) => {
  const request = (token) => ({ method: 'PUT', url: 'http://app.test/notes/7', headers: {}, ...carrying(token) });
  const captured = capture(request(OWNERS), '', { [place]: OWNERS });
  expect(withOwn(captured, { [place]: OWN })).toEqual(request(OWN));
  expect(JSON.stringify(withOwn(captured, {}))).not.toContain('owner');
});

test.for([
  ['a field that a <meta> names', { seal: OWNERS }, { 'meta:csrf-param': 'seal' }, ['seal']],
  ["no hidden token that may be the record's", { note_token: OWNERS }, { 'field:note_token': OWNERS }, []],
  ['no field that a person fills', { api_token: OWNERS }, {}, []],
  ['no other hidden token beside it', { _token: OWNERS, invite_token: OWN }, { 'field:invite_token': OWN }, ['_token']],
])('a CSRF token is %s', ([, values, holdings, names]) => {
  const request = {
    method: 'POST',
    url: 'http://app.test/',
    ...typed('application/x-www-form-urlencoded', form(values)),
  };
  expect(capture(request, '', holdings).credentials).toMatchObject(names.map((name) => ({ name, isCsrf: true })));
});

test("a record's own password and a lock counter stay, and the owner's cookies go", () => {
  const kept = typed('application/json', JSON.stringify({ password: 'long-enough-7731-abc', lock: '1700000000' }));
  const request = { method: 'PUT', url: 'http://app.test/users/7', ...kept };
  const captured = capture({ ...request, headers: { ...kept.headers, cookie: 'sid=1' } }, '', {
    'field:lock': '1700000000',
  });
  expect(withOwn(captured, { 'field:lock': '1600000000' })).toEqual(request);
});
