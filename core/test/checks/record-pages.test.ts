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
