// Forms that are more than a column of fields over a Save.
import { expect, test } from 'vitest';
import { shop } from './shop.ts';
import { useShop } from './use-shop.ts';

const { open, run, expectWholeCycle } = useShop();

const NAME = '<p><label>Name <input name="name"></label>';

test('a form in two steps is filled and saved, also for the edit', async () => {
  const fields = `<div id="one">${NAME}<p><label>Notes <input name="notes"></label>
    <p><button type="button" onclick="one.hidden = true; two.hidden = false">Next</button></div>`;
  const submit = `<div id="two" hidden><label>City <input name="city" required></label> <button>Finish</button></div>`;
  const app = open(shop({ fields, submit }));
  await expectWholeCycle();
  expect(app.created[0].city).toMatch(/zq/);
});

test('a box with an Add of its own stays empty, and a description of a tag does not', async () => {
  const fields = `${NAME}<p><label>Tag description <input name="city"></label>
    <div><label>Allowed value <input></label> <button type="button">Add</button></div>`;
  open(shop({ fields }));
  expect(await expectWholeCycle()).toContain('invented Name, Tag description;');
});

test('the marker moves on from a field that turns out to take only numbers', async () => {
  const fields = '<p><label>Berths <input name="city" required></label><p><label>Remark <input name="name"></label>';
  const rules = { city: (value) => /^\d+$/.test(value) || 'This must be a number' };
  const app = open(shop({ fields, rules }));
  await expectWholeCycle();
  expect(app.created[0].name).toMatch(/^ZZ_E2E/);
});

test('an address gets a real top-level domain where the app knows no others', async () => {
  const fields = `${NAME}<p><label>Email <input name="city" type="email"></label>`;
  const app = open(shop({ fields, rules: { city: (value) => value.endsWith('.com') || 'Not a valid email' } }));
  await expectWholeCycle();
  expect(app.created[0].city).toMatch(/@example\.com$/);
});

test("a box in the site's bar is not taken for a field of the record", async () => {
  const app = open(shop({ fields: NAME }), ({ url, method }) => {
    const item = method === 'GET' && app.items.find(({ id }) => url === `/items/${id}`);
    return (
      item &&
      `<header><input placeholder="Command menu"></header><h1>${item.name}</h1>
      <form method="post"><p><label>Name <input disabled value="${item.name}"></label>
      <p><label>City <input name="city" value="${item.city ?? ''}"></label><button>Save</button></form>`
    );
  });
  expect(await expectWholeCycle()).toContain('edited City');
});

test('the save is the request that stores the values, not one that has them checked', async () => {
  const checking = `fetch('/items/validate', { method: 'POST', body: new URLSearchParams(new FormData(this.form)) })`;
  const saving = `fetch(location, { method: 'POST', body: new URLSearchParams(new FormData(this.form)) })`;
  const submit = `<button type="button" onclick="${checking}.then(() => ${saving}).then(() => (location = '/items'))">Save</button>`;
  open(shop({ submit }), ({ url }) => url === '/items/validate' && 'fine');
  expect((await run('crud', { url: '/items' })).text).toContain('create: POST /items/new 303');
});

test('a name outranks a slug for the marker, and gets it again if the page rewrites it', async () => {
  const fields = `<p><label>Slug <input name="city" required></label>
    <p><label>Item name <input name="name" required></label>
    <p><label>Short text <input name="short" oninput="this.form.elements.name.value = 'by-' + this.value"></label>`;
  const app = open(shop({ fields, head: '<th>Item<th>Slug<th>' }));
  await expectWholeCycle({ edit: { 'Item name': 'ZZ_E2E Saw' } });
  expect(app.created[0]).toMatchObject({ name: expect.stringMatching(/^ZZ_E2E/) });
});

test('errors that only the reply holds are read', async () => {
  const saving = `fetch(location, { method: 'POST', body: new URLSearchParams(new FormData(this.form)) })
    .then((reply) => reply.url.endsWith('/items') && (location = '/items'))`;
  const fields = `${NAME}<p><label>City <select name="city"><option value=""><option>Lima</select></label>`;
  const app = open(shop({ fields, submit: `<button type="button" onclick="${saving}">Save</button>` }));
  const { serve } = app;
  app.serve = (request, response, body) => {
    if (request.url === '/refused')
      return response.end(JSON.stringify({ props: { errors: { city: 'The city field is required.' } } }));
    if (body?.endsWith('city=')) return response.writeHead(303, { location: '/refused' }).end();
    return serve(request, response, body);
  };
  await expectWholeCycle();
  expect(app.created[0].city).toBe('Lima');
});

test('a new record is not made the default, also on a second try, and other ticks stay', async () => {
  const fields = `${NAME}<p><label>Notes <input name="notes"></label>
    <p><label><input type="checkbox" name="current" checked> Use as default</label>
    <p><label><input type="checkbox" name="taxed" checked> Use default tax</label>`;
  const submit = `<button onclick="if (form.notes.value) { alert('That failed'); return false }">Save</button>`;
  const app = open(shop({ fields, submit, store: (sent) => ({ current: false, ...sent }) }));
  await expectWholeCycle();
  expect(app.created).toEqual([{ name: expect.any(String), notes: '', taxed: 'on' }]);
});

test('a refusal does not talk the check into making its record the default', async () => {
  const fields = `${NAME}<p><label><input type="checkbox" name="current" checked> Current</label>`;
  const app = open(shop({ fields, rules: { current: (value) => value === 'on' || 'One must be current' } }));
  const { text, verdict } = await run('crud', '/items');
  expect(verdict, text).toBe('UNSURE');
  expect(app.created).toEqual([]);
});

test('a form that is hidden from screen readers as a whole is filled, and a lone box so hidden is not', async () => {
  const fields = `<div aria-hidden="true">${NAME}<p aria-hidden="true"><label>Website <input name="city"></label></p>`;
  const app = open(shop({ fields }));
  await expectWholeCycle();
  expect(app.created[0].city).toBe('');
});
