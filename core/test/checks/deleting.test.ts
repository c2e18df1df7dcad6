// Only the test record's own buttons are pressed.
import { expect, test } from 'vitest';
import { useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage();

/** A list in the browser's storage, drawn anew after each change. */
const storedList = (tag, remove) => `<div id="list"></div><script>
  const key = location.pathname;
  const names = JSON.parse(localStorage[key] ?? '["Oak", "ZZ_E2E Elm", "Ash", "Fir"]');
  let asked;
  const drop = (at) => { names.splice(at, 1); asked = undefined; localStorage[key] = JSON.stringify(names); draw(); };
  const draw = () => list.innerHTML = names.map((name, at) => \`<${tag} class="card"><span>\${name}</span> \` + (asked === at
    ? \`<button onclick="drop(\${at})">Yes</button>\`
    : \`<button onclick="const at = \${at}; ${remove}">Delete</button>\`) + '</${tag}>').join('');
  draw();
</script>`;

test.each([
  ['li', 'drop(at)'],
  ['div', 'drop(at)'],
  ['div', "confirm('Sure?') && drop(at)"],
  ['li', 'asked = at; draw()'],
])('the redrawn buttons of other records are no confirmation: %s, %s', async (tag, remove) => {
  await page.show(storedList(tag, remove));
  expect(await page.say('purge')).toBe('PASS purge removed 1 row with ZZ_E2E, none left\nremoved: "ZZ_E2E Elm"');
  expect(await page.say('evaluate', 'names')).toBe('["Oak","Ash","Fir"]');
});

test("a Delete of the layout, or of everything, is not taken for the record's", async () => {
  const deleting = (name) => `<button onclick="fetch('/gone', { method: 'DELETE', body: '${name}' })">${name}</button>`;
  page.site.routes['/elm'] = `${deleting('Delete account')}<h1>ZZ_E2E Elm</h1>${deleting('Delete all trees')}`;
  await page.show(
    `${deleting('Delete account')}<table><tr><th>Name<th>Age<tr><td><a href="/elm">ZZ_E2E Elm</a><td>4</table>`,
  );
  expect(await page.run('purge')).toEqual({
    isError: true,
    verdict: 'UNSURE',
    text: expect.stringContaining('No delete button found; name it with "deleteButton"'),
  });
  expect(page.sent()).toEqual([]);
});
