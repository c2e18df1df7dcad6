// Records that their lists do not plainly show, and pages that offer more than the record.
import { expect, test } from 'vitest';
import { shop } from './shop.ts';
import { useShop } from './use-shop.ts';

const { open, run, expectWholeCycle } = useShop();

const numbered = { head: '<th>No.<th>State<th>', cells: ({ id }) => `<td><a href="/items/${id}">${id}</a><td>Open` };

test("a list that shows none of the record's texts is gone through by the new row's link", async () => {
  const app = open(shop(numbered));
  expect(await expectWholeCycle()).toContain('its row goes by the link to 20');
  expect(app.posts.map(({ path }) => path)).toEqual(['/items/new', '/items/20', '/items/20/delete']);
});

test('its delete may ask on a page that names the record only by its number', async () => {
  const buttons = ({ id }) => `<a href="/items/${id}/delete">Delete</a>`;
  const asks = ({ url, method }) =>
    method === 'GET' && url.endsWith('/delete') && '<form method="post">Delete it? <button>Yes</button></form>';
  open(shop({ ...numbered, buttons }), asks);
  await expectWholeCycle();
});

test("a new row that someone else has made is not taken for the record's", async () => {
  const app = open(shop({ ...numbered, store: () => ({ name: 'Chisel', city: 'Lima' }) }));
  const { text, verdict } = await run('crud', '/items');
  expect(verdict, text).toBe('UNSURE');
  expect(text).toContain('no row shows');
  expect(app.posts.map(({ path }) => path)).toEqual(['/items/new']);
});

test("the Delete of a record's picture is not the record's", async () => {
  const submit = `<button>Save</button> <button formaction="/broken">Delete current avatar</button>
    <button type="button" onclick="fetch(location, { method: 'DELETE' }).then(() => (location = '/items'))">Remove this item</button>`;
  open(shop({ submit, buttons: ({ id }) => `<a href="/items/${id}">Edit</a>` }));
  await expectWholeCycle();
});

test('a box that only reports the delete is no second question, and a form may be the button', async () => {
  const buttons = ({ id }) => `<a href="/items/${id}">Edit</a>
    <form style="cursor: pointer" onclick="doomed = ${id}; ask.showModal()"><input type="hidden" name="token">
    <div title="Delete item"><svg width="16" height="16"></svg></div></form>`;
  const deleting = `fetch('/items/' + doomed, { method: 'DELETE', redirect: 'manual' }).then(() => (ask.close(), told.showModal()))`;
  const bottom = `<dialog id="ask">Are you sure? <button onclick="${deleting}">Yes</button></dialog><dialog id="told">Done</dialog>`;
  open(shop({ buttons, bottom }));
  await expectWholeCycle();
});

test('a card may have a position, a menu above its name and a table below it', async () => {
  const card = ({ id, name, city }, at) => `<div><div><h5>${at + 1}</h5>
    <a href="#" role="button" aria-label="More" onclick="this.nextElementSibling.hidden = false; return false">&vellip;</a>
    <div hidden><a href="/items/${id}">Edit</a><form method="post" action="/items/${id}/delete"><button>Delete</button></form></div></div>
    <div><h5>${name}</h5><table><tr><td>at<td>${city}</table></div></div>`;
  const app = open(
    shop(),
    ({ url }) =>
      url === '/items' &&
      `<h1>Items</h1><a href="/items/new">New item</a><div>${app.items.toReversed().map(card).join('')}</div>`,
  );
  expect(await expectWholeCycle()).toContain('edited');
});

test('a Delete whose script dies is a defect', async () => {
  open(
    shop({
      buttons: ({ id }) => `<a href="/items/${id}">Edit</a> <button onclick="router.remove(${id})">Delete</button>`,
    }),
  );
  const { text, verdict } = await run('crud', '/items');
  expect(verdict, text).toBe('FAIL');
  expect(text).toContain('but the row is still there: "Uncaught ReferenceError: router is not defined"');
});

test('the page behind Delete may call it something else', async () => {
  const app = open(
    shop({ buttons: ({ id }) => `<a href="/items/${id}">Edit</a> <a href="/items/${id}/delete">Delete</a>` }),
    ({ url, method }) => {
      const item = method === 'GET' && app.items.find(({ id }) => url === `/items/${id}/delete`);
      return (
        item &&
        `<h1>${item.name}</h1><form method="post"><a href="/items">Cancel</a> <button>Deactivate item</button></form>`
      );
    },
  );
  await expectWholeCycle();
});

test('the page behind Delete may name the record by another of its texts', async () => {
  const app = open(
    shop({ buttons: ({ id }) => `<a href="/items/${id}">Edit</a> <a href="/items/${id}/delete">Delete</a>` }),
    ({ url, method }) => {
      const item = method === 'GET' && app.items.find(({ id }) => url === `/items/${id}/delete`);
      return item && `<form method="post">The item of ${item.city} will go. <button>Yes, delete it</button></form>`;
    },
  );
  await expectWholeCycle();
});
