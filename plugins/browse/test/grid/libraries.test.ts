import { afterAll, beforeAll, expect, test } from 'vitest';
import { libraries, startApp } from '../../../../fixtures/ui/app.ts';
import { newBrowser, refOf } from '../support/library.ts';

const MENU = ['Dashboard', 'Products', 'Orders', 'Customers', 'Suppliers', 'Reports', 'Settings'];

let app;
let browser;
beforeAll(async () => {
  app = await startApp({ library: 'classic' });
  browser = newBrowser();
});
afterAll(() => Promise.all([browser.close(), app.close()]));

test.each(libraries)(
  '%s: each control has one ref, the table keeps its columns, and a record is saved',
  async (library) => {
    await app.reset({ library, rows: 5 });
    await browser.navigate(`${app.url}/products`);
    const list = await browser.waitFor({ text: 'Drum 0005' });
    const controls = Object.values(list.elements);
    const named = (pattern) => controls.filter(({ text }) => pattern.test(text));
    expect([named(/^(edit|pencil)$/i).length, named(/^(delete|trash-can)$/i).length]).toEqual([5, 5]);
    const others = controls.filter(
      ({ text, semantic }) => semantic !== 'input' && !/^(edit|pencil|delete|trash-can|go)$/i.test(text),
    );
    expect(others.map(({ text }) => text).sort()).toEqual([...MENU, 'New product'].sort());
    const dates = list.view.split('\n').map((line) => line.search(/Released|2024-/));
    expect(dates.filter((column) => column >= 0)).toEqual(Array(6).fill(dates.find((column) => column >= 0)));

    await browser.click(refOf(list, 'New product'));
    const form = await browser.waitFor({ text: 'Refurbished' });
    await browser.type(refOf(form, 'Name'), 'Oar');
    await browser.type(refOf(form, 'Price'), '12');
    await browser.select(refOf(form, 'Category'), 'Tools');
    await browser.click(refOf(form, 'Used'));
    await browser.click(refOf(form, 'Save'));
    await expect
      .poll(() => app.store().products.find(({ name }) => name === 'Oar'), { timeout: 30_000 })
      .toMatchObject({ price: 12, category: 'Tools', condition: 'Used' });
  },
);
