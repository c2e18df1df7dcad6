import { expect, test } from 'vitest';
import { linesOf, useBrowser } from '../support/library.ts';

const scratch = useBrowser();
const grid = async (html, cols = 120) => linesOf(await scratch.show(html, { cols }));

test('each kind of element has its notation', async () => {
  expect(
    await grid(`<h2>Title</h2><p><a href="/a">A link</a> and <button>Go</button> <button disabled>Stop</button></p>
      <p><input value="Ada"> <input placeholder="Search"> <input type="password" value="hunter22"></p>
      <p><input type="checkbox" checked> <input type="checkbox"> <input type="radio" name="r" checked> <input type="radio" name="r"></p>
      <p><select><option>One<option selected>Two</select> <input type="file"></p><hr>
      <ul><li>First<ol start="3"><li>Inner<li>Next</ol><li>Second</ul><pre>if x:\n    y  = 1</pre>`),
  ).toEqual([
    '═══ TITLE ═══',
    '[#]A link and [# Go] [- Stop]',
    '[#:Ada___] [#:___ Search] [#:••••___]',
    '[#:X] [#: ] [#:●] [#:○]',
    '[#:▼ Two] [#: Choose file]',
    '────',
    '• First',
    '  3. Inner',
    '  4. Next',
    '• Second',
    'if x:',
    '    y  = 1',
  ]);
});

test('columns stay columns, with gaps, spans and wide characters', async () => {
  expect(
    await grid(`<table><thead><tr><th>City<th>Note<th>Size<tbody>
      <tr><td>東京<td>👩‍👩‍👧 ok<td>1<tr><td>Zoë<td><td>22<tr><td colspan="2">Sum<td>23</table>`),
  ).toEqual(['City  Note   Size', '東京  👩‍👩‍👧 ok  1', 'Zoë          22', 'Sum          23']);
});

test('a side bar stays beside its article, which wraps', async () => {
  expect(
    await grid(
      `<div style="display:flex;gap:30px"><main style="order:2"><p>${'word '.repeat(10)}</p></main>
       <nav><div>Home</div><div>Archive</div></nav></div>`,
      34,
    ),
  ).toEqual(['Home     word word word word word', 'Archive  word word word word word']);
});

test('text with no spaces wraps, and right-to-left text keeps its order', async () => {
  expect(await grid(`<p>${'漢字'.repeat(6)}</p><p dir="rtl">שלום עולם</p>`, 20)).toEqual([
    '漢字'.repeat(5),
    '漢字',
    'שלום עולם',
  ]);
});

test('nothing hidden appears', async () => {
  expect(
    await grid(`Seen<p hidden>a</p><p style="visibility:hidden">b <b style="visibility:visible">too</b></p>
      <p style="opacity:0">c <button>d</button></p><p style="position:absolute;left:-9999px"><a href="/">e</a></p>
      <p style="position:absolute;width:1px;height:1px;overflow:hidden">f</p><p style="color:transparent">g</p>
      <div style="height:0;overflow:hidden"><button>h</button></div><p style="font-size:0">i</p>
      <details><summary>More</summary>j<p>k</p></details><input type="hidden" value="l"><noscript>m</noscript>
      <div style="width:100px;overflow:hidden;white-space:nowrap"><span style="margin-right:200px">slide</span><span>n</span></div>
      <div style="position:fixed;top:0;left:100%">o</div>`),
  ).toEqual(['Seen', 'too', '[# More]', 'slide']);
});

test('nothing visible is lost', async () => {
  expect(
    await grid(`<style>.needed::after { content: " *" }</style><div style="display:contents"><p class="needed">Name</p></div>
      <div style="height:20px;overflow:auto"><div>near</div><div style="margin-top:300px">far</div></div>
      <div style="position:relative;height:20px"><span style="position:absolute">under</span><span style="position:absolute">over</span></div>
      <div style="height:0;overflow:hidden"><div style="position:fixed;bottom:0">toast</div></div>
      <p><img alt="A heron" width="40" height="40" src="data:,"></p>
      <p><select multiple><option selected>Red<option>Blue</select></p><hr style="border:0;height:1px;background:gray">
      <p><a href="/pick"><span title="Pick" style="display:inline-block;width:9px;height:9px"></span></a></p>
      <label><input type="checkbox" style="display:none" checked> Styled</label>`),
  ).toEqual([
    'toast',
    '────',
    'Name *',
    'near',
    'far',
    'under over',
    '(A heron)',
    '[#:▼ Red] (Red; Blue)',
    '────',
    '[#]Pick',
    '[#:X] Styled',
  ]);
});

test('every control has one ref, and nothing else has', async () => {
  const page = await scratch.show(`<div id="app"><p><button><span><b>Nested</b> text</span></button></p>
    <p><a href="/x"><button>Wrapped</button></a></p><p><button aria-label="Close"><svg width="9" height="9"></svg></button></p>
    <div id="plain">Listens</div><p>Only text</p><div id="host"></div><a>No address</a>
    <iframe srcdoc="<button>Framed</button>"></iframe></div>
    <script>
      app.addEventListener('click', () => {});
      plain.addEventListener('click', () => {});
      host.attachShadow({ mode: 'open' }).innerHTML = '<button>Shadow</button>';
    </script>`);
  expect(Object.values(page.elements).map(({ text }) => text)).toEqual([
    'Nested text',
    'Wrapped',
    'Close',
    'Listens',
    'Shadow',
    'Framed',
  ]);
  expect(page.meta.totalRefs).toBe(6);
});

test('a modal hides what it covers', async () => {
  expect(
    await grid(
      '<button>Behind</button><dialog id="d">Sure? <button>Yes</button></dialog><script>d.showModal()</script>',
    ),
  ).toEqual(['Sure? [# Yes]']);
});

test('an element has the first unique selector, and its place in the view', async () => {
  const { elements } = await scratch.show(`<button id="a:1" data-testid="x">1</button><br>
    <button id="twin" data-testid="t">2</button><br><button id="twin" aria-label='Say "hi"'>3</button><br>
    <span role="tab">4</span><br><input name="q"><br>To <a href="/six">6</a><br><button>7</button>`);
  expect(Object.values(elements).map(({ selector, x, y }) => [selector, x, y])).toEqual([
    ['#a\\:1', 0, 0],
    ['[data-testid="t"]', 0, 1],
    ['[aria-label="Say \\"hi\\""]', 0, 2],
    ['[role="tab"]', 0, 3],
    ['input[name="q"]', 0, 4],
    ['a[href="/six"]', 3, 5],
    ['body > button:nth-child(13)', 0, 6],
  ]);
});
