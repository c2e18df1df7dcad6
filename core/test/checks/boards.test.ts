import { expect, test } from 'vitest';
import { shop } from './shop.ts';
import { useShop } from './use-shop.ts';

const { open, expectWholeCycle } = useShop();
const pathsOf = ({ posts }) => posts.map(({ path }) => path);
const OWN_WRITES = ['/items/new', '/items/20', '/items/20/delete'];

test('crud keeps to its own card on a board, though that is alone in its column', async () => {
  const app = shop();
  const card = ({ id, name, city }) => `<div style="border: 1px solid; margin: 8px"><b>${name}</b><p>${city}</p>
    <a href="/items/${id}">Edit</a><form method="post" action="/items/${id}/delete"><button>Delete</button></form></div>`;
  const column = (title, items) => `<div style="flex: 1"><h2>${title}</h2>${items.map(card).join('')}</div>`;
  const board = ([first, second, ...fresh]) => `<h1>Items</h1><a href="/items/new">New item</a>
    <div style="display: flex">${column('To do', fresh)}${column('Doing', [first, second])}${column('Done', [])}</div>`;
  open(app, ({ method, url }) => method === 'GET' && url === '/items' && board(app.items));
  await expectWholeCycle();
  expect(pathsOf(app)).toEqual(OWN_WRITES);
});

test('crud uses row buttons that only CSS draws', async () => {
  const app = open(
    shop({
      bottom: `<style>.a, .b { display: inline-block; width: 20px; height: 20px; border: 0 }
        .a { background: url(/icons/pencil.svg) }
        .b::before { content: ''; display: block; height: 16px; background: url(/icons/trash.svg) }</style>`,
      buttons: ({ id }) =>
        `<a class="a" href="/items/${id}"></a><form method="post" action="/items/${id}/delete"><button class="b"></button></form>`,
    }),
  );
  await expectWholeCycle();
  expect(pathsOf(app)).toEqual(OWN_WRITES);
});
