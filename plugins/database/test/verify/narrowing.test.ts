import { expect, test } from 'vitest';
import { useClub } from '../support/club.ts';

const club = useClub('sqlite', [
  'CREATE TABLE categories (id integer PRIMARY KEY, name text)',
  'CREATE TABLE models (id integer PRIMARY KEY, name text, category_id integer REFERENCES categories)',
  'CREATE TABLE items (id integer PRIMARY KEY, name text, model_id integer REFERENCES models)',
  "INSERT INTO categories VALUES (41, 'Watches')",
  "INSERT INTO models VALUES (52, 'Series Eight', 41)",
]);

test.each([
  ['Category', /^UNSURE.*not found Category: entered Watches/s],
  ['Shelf', /^FAIL.*dropped Shelf: entered Watches/s],
])('a choice of %s that has no column is a doubt only where the chosen parent has one', async (label, expected) => {
  const select = (name, id, text) =>
    `<label>${name} <select name=${name.toLowerCase()}_id><option><option value=${id}>${text}</select></label>`;
  club.site.routes['/new'] = `<form method=post action=/items><label>Name <input name=name></label>
    ${select(label, 41, 'Watches')}${select('Model', 52, 'Series Eight')}<button>Save</button></form>`;
  club.answer('/items', ["INSERT INTO items (name, model_id) VALUES ('Wrist one', 52)"]);
  await club.browser.say('goto', '/new');
  await club.browser.say('fill', { Name: 'Wrist one', [label]: 'Watches', Model: 'Series Eight' });
  expect((await club.verify('press', 'Save')).join('\n')).toMatch(expected);
});
