// A form that states no rule of its own, so that only the server's are left to try.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { drive, servePages } from '../support/browser.ts';
import { packSource } from '../support/packs.ts';

const fields = { Name: 'ZZ_E2E Ann', City: 'Rome', Mail: 'ann@example.test' };
const stated = { name: 20, city: 12, mail: 40 };
const handler = { file: 'people.js', line: 3 };
const rules = Object.entries(stated).map(([field, maxLength], index) => ({
  ...{ field, maxLength, text: `max:${maxLength}` },
  ...{ handlers: [handler], file: 'people.js', line: 4 + index },
}));
const routes = [{ method: 'POST', path: '/save', handler: 'save', ...handler }];
const facts = `facts: { route: () => ${JSON.stringify(routes)}, rule: () => ${JSON.stringify(rules)} }`;

let site;
let tab;
let people = [];
let enforced;
let stored;
let storesRefused;

const form = (person = {}, refused = []) => {
  const input = ([label, key]) =>
    `<p><label>${label} <input name="${key}" value="${person[key] ?? ''}"></label>${refused.includes(key) ? '<span style="color: red">Not valid</span>' : ''}</p>`;
  const inputs = Object.keys(fields).map((label) => input([label, label.toLowerCase()]));
  return `<form method="post" action="/save">${inputs.join('')}<button>Save</button></form>`;
};
const row = ({ name }, index) =>
  `<tr><td>${name}<td><a href="/form?${index}">Edit</a><form method="post" action="/delete?${index}"><button>Delete</button></form>`;
const show = (response, html) => response.writeHead(200, { 'content-type': 'text/html' }).end(html);
const toList = (response) => response.writeHead(303, { location: '/' }).end();
const indexIn = (request) => Number(request.url.split('?')[1]);

beforeAll(async () => {
  site = await servePages({
    '/': (_, response) =>
      show(response, `<a href="/form">New</a><table><tr><th>Name<th>Do${people.map(row).join('')}</table>`),
    '/form': (request, response) => show(response, form(people[indexIn(request)])),
    '/delete': (request, response) => {
      people.splice(indexIn(request), 1);
      toList(response);
    },
    '/save': (_, response, body) => {
      const person = Object.fromEntries(new URLSearchParams(body));
      const refused = Object.keys(person).filter((key) => person[key].length > enforced[key]);
      if (!person.name) refused.push('name');
      if (!/^(\S+@\S+)?$/.test(person.mail)) refused.push('mail');
      if (storesRefused && refused.includes('city')) people.push(person);
      if (refused.length > 0) return show(response, form(person, refused));
      people.push({ ...person, city: person.city.slice(0, stored) });
      toList(response);
    },
  });
  tab = await drive(site.url, {
    files: { 'pack.ts': packSource('people', facts) },
    plugins: ['./pack.ts'],
    browser: { check_ms: 600_000 },
  });
  await tab.say('newtab', '/');
});

afterAll(async () => {
  await tab?.close();
  await site?.close();
});

async function matrix({ limits = {}, cityColumn = 99, isCareless = false, only }) {
  [people, enforced, stored, storesRefused] = [[], { ...stated, ...limits }, cityColumn, isCareless];
  await tab.say('goto', '/');
  const { text } = await tab.run('matrix', { open: 'New', fields, only });
  expect(people).toEqual([]);
  return text.split('\n');
}

test("tries each field at the server's limit, and an address that is none", { timeout: 300_000 }, async () => {
  expect(await matrix({})).toEqual([
    'PASS matrix',
    'valid: saved',
    'field|empty|at limit|past limit|wrong type|duplicate',
    'Name|server|saved|server|-|saved',
    'City|saved|saved|server|-|saved',
    'Mail|saved|-|server|server|saved',
  ]);
});

test.each([
  [{ cityColumn: 8 }, '✗ City, at limit ("Romexxxxxxxx"): City is "Romexxxx", not "Romexxxxxxxx"'],
  [{ limits: { city: 99 } }, '✗ City, past limit ("Romexxxxxxxxx"): saved, against the rule max:12 (people.js:5)'],
  [{ isCareless: true }, '✗ 1 row more than it accepted: the server stores what it refuses, or stores twice'],
])('reports: %j', { timeout: 300_000 }, async (defect, fault) => {
  const lines = await matrix({ ...defect, only: ['Name', 'City'] });
  expect(lines.filter((line) => /^(PASS|FAIL|✗)/.test(line))).toEqual(['FAIL matrix', fault]);
});
