import { expect, test } from 'vitest';
import { drive } from '../support/browser.ts';
import { useScratchPage } from '../support/scratch-page.ts';

const finnish = { name: 'finnish', apiVersion: 1, words: { nextPage: ['Seuraava*'] } };
const page = useScratchPage({ plugins: [finnish], browser: { words: { cancel: ['Peruuta'] } } });

test("the page turns a list by a pack's word, in each new document", async () => {
  for (const name of ['Vasara', 'Saha']) {
    await page.show(`<table><thead><tr><th>Nimi<th>Hinta<tbody id="rows"><tr><td>Naula<td>1</table>
      <p><button onclick="rows.innerHTML = '<tr><td>${name}<td>9'; this.disabled = true">Seuraavat 10</button>
      <button>Tulosta</button></p>`);
    expect(await page.say('row', name)).toContain(`${name}|9`);
  }
});

test("a form is left by the manifest's word", async () => {
  await page.show(`<button onclick="box.showModal()">Uusi</button>
    <dialog id="box" onkeydown="return event.key !== 'Escape'"><h2>Tuote</h2><label>Nimi <input></label>
      <button onclick="box.close()">Peruuta</button></dialog>`);
  expect(await page.say('inventory', 'Uusi')).toMatch(/^dialog "Tuote": 1 field\n/);
});

test.each([
  [{ safe: ['Tallenna'] }, /browser\.words.*safe/],
  [{ save: 'Tallenna' }, /browser\.words\.save.*array/],
  [{ save: [' '] }, /browser\.words\.save/],
])('the words %j are refused', async (words, message) => {
  await expect(drive(page.site.url, { browser: { words } })).rejects.toThrow(message);
});
