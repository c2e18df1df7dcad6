import { expect, test } from 'vitest';
import { failureOf, refOf, useBrowser } from '../support/library.ts';

const scratch = useBrowser();

test('back returns from a link, a script’s own address and a new tab, and says when it cannot', async () => {
  const { browser, site } = scratch;
  site.routes['/next'] = 'Next page';
  const first = await scratch.show(`<a href="/next">On</a> <a href="/next" target="_blank">Aside</a>
    <button onclick="history.pushState(0, '', '/pushed')">Push</button>`);
  expect(await failureOf(browser.back())).toBe('NOT_ACTIONABLE: There is no page before this one.');
  let page = first;
  for (const name of ['On', 'Push', 'Aside', 'On']) {
    await browser.click(refOf(page, name));
    await browser.waitFor({ urlIncludes: name === 'Push' ? '/pushed' : '/next' });
    page = await browser.back();
    expect([page.meta.url, Object.keys(page.elements).length]).toEqual([first.meta.url, 3]);
  }
});

test('navigate, scroll and back note a request that failed, and none that went well', async () => {
  const { browser, site } = scratch;
  site.routes['/rows'] = (_, response) => response.writeHead(500).end();
  site.routes['/next'] = 'Next page';
  const failure = ['Requests: GET /rows 500.'];
  const page = await scratch.show(`<div style="height: 3000px">Rows</div><script>
    history.scrollRestoration = 'manual';
    const ask = () => { fetch('/next', { method: 'POST' }); fetch('/rows'); };
    ask();
    onscroll = () => { onscroll = null; ask(); };
    onpopstate = ask</script>`);
  expect(page.meta.notes).toEqual(failure);
  expect((await browser.scroll('down')).meta.notes).toEqual(failure);
  await browser.evaluate('history.pushState(0, "", "/pushed")');
  expect((await browser.back()).meta).toMatchObject({ url: page.meta.url, notes: failure });
});

test('refs start again after navigate, and after no other change of page', async () => {
  const { browser, site } = scratch;
  site.routes['/two'] = '<button>Other</button>';
  await scratch.show('<button>A</button><button>B</button>');
  expect((await scratch.show('<a href="/two">On</a>')).view).toBe('[1]On');
  expect(browser.diff().summary).toBe('1 added, 2 removed, 0 changed');
  expect((await browser.click(1)).view).toBe('[2 Other]');
  expect(await failureOf(browser.click(1))).toMatch(/^STALE_REF/);
  expect((await browser.navigate(`localhost:${site.port}/two`)).view).toBe('[1 Other]');
});

test('evaluate calls a function, and shows what JSON has no form for', async () => {
  await scratch.show('<title>Shop</title><h1 class="a">Hi <b>you</b></h1><input id="q" value="old">');
  const values = [];
  for (const script of [
    'async () => { await null; return document.title; };',
    'function () { return 1 } // why',
    'function twice(n) { return 2 * n }\ntwice(2)',
    '[1, 2].map((n) => n + 1)',
    '{ a: 1 }',
    'q.value = "new"; [q, document.querySelector("h1"), document.querySelector("b").firstChild, document]',
    'const twin = [1], loop = { twin, again: twin }; loop.self = loop; loop',
    '[NaN, /a/g, fetch, window, document.querySelector("h1").classList, new Map([[1, 2n]]), Promise.resolve()]',
  ])
    values.push(await scratch.browser.evaluate(script));
  expect(values).toEqual([
    ...['Shop', 1, 4, [2, 3], { a: 1 }],
    ['<input id="q" value="new">', '<h1 class="a">Hi <b>you</b></h1>', '#text "you"', '#document Shop'],
    { twin: [1], again: [1], self: '[Circular]' },
    ['NaN', '/a/g', '[Function fetch]', '[Window]', ['a'], [[1, '2']], '[Promise]'],
  ]);
  expect(await failureOf(scratch.browser.evaluate('() => JSON.parse("{")'))).toMatch(/^SCRIPT_ERROR: SyntaxError/);
});
