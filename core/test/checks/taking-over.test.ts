// Apps in which a plain create or delete would reach a real record, or only seem to have worked.
import { expect, test } from 'vitest';
import { shop } from './shop.ts';
import { useShop } from './use-shop.ts';

const { open, run, expectWholeCycle } = useShop();

async function expectVerdict(wanted, words) {
  const { text, verdict } = await run('crud', '/items');
  expect(verdict, text).toBe(wanted);
  expect(text).toContain(words);
}

const editAnd = (button) => (item) => `<a href="/items/${item.id}">Edit</a> ${button(item)}`;

test('a Next that turns to another record is no step of the form', async () => {
  const saving = `fetch('/items/' + (window.shown ?? 'draft'), { method: 'PATCH', body: 'name=' + value })`;
  const fields = `<label>Name <input id="title" onchange="window.shown && ${saving}"></label>`;
  const submit = `<button type="button" onclick="shown = 1; form.elements.title.value = 'Anvil'">Next</button>`;
  const app = open(shop({ fields, submit }));
  await expectVerdict('UNSURE', '"Next" leads to another record');
  expect(app.posts).toEqual([]);
});

test('a write to another record is held while the new form is filled', async () => {
  const fields = `<label>Name <input name="name" onchange="fetch('/items/1', { method: 'PATCH', body: 'name=' + value })"></label>`;
  const app = open(shop({ fields }));
  await expectVerdict('UNSURE', 'PATCH /items/1 names a record other than');
  expect(app.posts).toEqual([]);
});

const pricing = {
  fields: `<label>Tool <select name="name" required><option value=""><option>Anvil</select></label>
    <label>City <input name="city"></label>`,
  buttons: ({ id }) => `<button onclick="location = '/items/${id}'">Edit</button>
    <button onclick="fetch('/items/${id}', { method: 'DELETE' }).then(() => location.reload())">Delete</button>`,
};

test('an older row that a create has changed is neither edited nor deleted', async () => {
  const app = open(shop(pricing));
  const { serve } = app;
  app.serve = (request, ...rest) =>
    serve(request.method === 'POST' ? { method: 'POST', url: '/items/1' } : request, ...rest);
  await expectVerdict('UNSURE', 'may have changed a record that exists');
  expect(app.posts).toHaveLength(1);
});

test("a new row may have an older row's name", async () => {
  open(shop(pricing));
  await expectWholeCycle();
});

test('a save that offers to overwrite is not confirmed', async () => {
  const app = open(
    shop({ submit: `<button onclick="return confirm('That city exists. Overwrite it?')">Save</button>` }),
  );
  await expectVerdict('UNSURE', '"save": ["Save","OK"] does so');
  expect(app.posts).toEqual([]);
});

test('a question after the delete is not answered', async () => {
  const button = ({ id }) =>
    `<button onclick="fetch('/items/${id}/delete', { method: 'POST', redirect: 'manual' }).then(() => more.showModal())">Delete</button>`;
  const bottom = `<dialog id="more">Empty the trash too? <button onclick="fetch('/trash/empty', { method: 'POST' })">Yes</button>
    <button onclick="more.close()">No</button></dialog>`;
  const app = open(shop({ buttons: editAnd(button), bottom }));
  await expectWholeCycle();
  expect(app.posts.map(({ path }) => path)).not.toContain('/trash/empty');
});

test('settings beside a list are not taken for its form', async () => {
  const top = `<form method="post" action="/settings/1"><label>Display name <input name="name"></label>
    <label>Contact <input name="city" value="Head office" required></label><button>Save</button></form>`;
  const app = open(shop({ top }));
  await expectVerdict('UNSURE', 'so it may hold settings');
  expect(app.posts).toEqual([]);
});

test('a list that has lost all its rows does not prove a delete', async () => {
  const bottom = Array.from({ length: 20 }, (_, at) => `<p>Help topic ${at}`).join('');
  const app = open(shop({ bottom }), ({ url }) => {
    if (url.endsWith('/delete')) app.items = [];
  });
  await expectVerdict('UNSURE', 'the list shows none of its other rows either');
});

test('a feed that tells of the record is not taken for its list', async () => {
  const deleting = `fetch('/ignored', { method: 'DELETE' }).then(() => (this.closest('tr').remove(), fetch('/feed')))`;
  const app = open(
    shop({ buttons: editAnd(() => `<button onclick="${deleting}">Delete</button>`) }),
    ({ url }) => ['/ignored', '/feed'].includes(url) && app.names().join(),
  );
  await expectVerdict('FAIL', 'but the row is still there');
});

test('a delete that the app turns down in words is no defect', async () => {
  const deleting = `fetch('/ignored', { method: 'DELETE' }).then(() => (said.textContent = 'Cannot delete an item in stock'))`;
  const buttons = editAnd(() => `<button onclick="${deleting}">Delete</button>`);
  open(shop({ buttons, bottom: '<p id="said" role="alert"></p>' }), ({ url }) => url === '/ignored' && 'kept');
  await expectVerdict('UNSURE', 'Cannot delete an item in stock');
});

test("another script's error does not make a silent Delete a defect", async () => {
  const bottom = '<script>addEventListener("click", () => chat.track())</script>';
  open(shop({ buttons: editAnd(() => '<button>Delete</button>'), bottom }));
  await expectVerdict('UNSURE', 'but the row is still there');
});

test('the row that an edit has copied is named as left behind', async () => {
  const app = open(shop({ fields: '<label>Name <input name="name"></label>' }));
  const { serve } = app;
  app.serve = (request, ...rest) =>
    serve(
      request.method === 'POST' && request.url === '/items/20' ? { method: 'POST', url: '/items/new' } : request,
      ...rest,
    );
  const { text } = await run('crud', '/items');
  expect(/left behind: .*/.exec(text)?.[0], text).toContain(app.created[0].name);
});
