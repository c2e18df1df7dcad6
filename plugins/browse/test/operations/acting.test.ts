import { expect, test } from 'vitest';
import { failureOf, linesOf, refOf, useBrowser } from '../support/library.ts';

const scratch = useBrowser();

test('a ref lasts as long as its element, and is not given again after a reload', async () => {
  const { browser } = scratch;
  const page = await scratch.show(
    `<button onclick="this.before(Object.assign(document.createElement('button'), { textContent: 'New' }))">Add</button>
     <button onclick="this.remove()">Drop</button>`,
  );
  const [add, drop] = [refOf(page, 'Add'), refOf(page, 'Drop')];
  expect((await browser.click(drop)).view).toBe(`[${add} Add]`);
  expect((await browser.click(add)).view).toBe(`[${drop + 1} New][${add} Add]`);
  expect(browser.diff()).toMatchObject({ added: [{ ref: drop + 1 }], removed: [], changed: [] });
  expect(await failureOf(browser.click(drop))).toMatch(/^STALE_REF/);
  expect(await failureOf(browser.click(9999))).toMatch(/^UNKNOWN_REF/);
  await browser.evaluate('window.isOld = true; location.reload()');
  await expect.poll(() => browser.evaluate('window.isOld').catch(() => true), { timeout: 30_000 }).toBe(null);
  await browser.snapshot();
  expect(await failureOf(browser.click(add))).toMatch(/^STALE_REF/);
});

test('a recycled row does not pass its refs on to another record', async () => {
  const page = await scratch.show(
    `<table><tr><td id="who">Ada<td><button onclick="fetch('/delete', { method: 'POST' })">Delete</button></table>`,
  );
  await scratch.browser.evaluate('who.textContent = "Bo"');
  expect(await failureOf(scratch.browser.click(refOf(page, 'Delete')))).toMatch(/^STALE_REF/);
  expect(refOf(await scratch.browser.snapshot(), 'Delete')).toBe(refOf(page, 'Delete') + 1);
  expect(await failureOf(scratch.browser.click(refOf(page, 'Delete')))).toMatch(/^STALE_REF/);
  expect(scratch.site.received).toEqual([]);
});

test('type replaces the text and keeps the focus, so Enter submits', async () => {
  const page = await scratch.show(
    '<form method="post" action="/find"><input name="q" aria-label="Q" value="old"></form>',
  );
  await scratch.browser.type(refOf(page, 'Q'), 'new é');
  await scratch.browser.press('Enter');
  expect(scratch.site.received.map(({ body }) => body)).toEqual(['q=new+%C3%A9']);
});

test('what a field cannot take is an error that says why', async () => {
  const { browser } = scratch;
  const page = await scratch.show(`<input aria-label="Code" maxlength="2"><input aria-label="Fixed" readonly>
    <select aria-label="Size"><option>S<option>M</select><button>Go</button>`);
  const why = async (step) => (await failureOf(step)).replace(/^NOT_ACTIONABLE: Ref \d+: /, '');
  expect(await why(browser.type(refOf(page, 'Code'), 'abc'))).toBe('it shows "ab".');
  expect(await why(browser.type(refOf(page, 'Fixed'), 'a'))).toBe('it is locked.');
  expect(await why(browser.select(refOf(page, 'Size'), 'XL'))).toBe('no option "XL". On offer: S, M.');
  expect(await why(browser.type(refOf(page, 'Go'), 'a'))).toBe('it is a button, not a field: click it.');
});

test('a retry waits for a cover to go, and clicks once', async () => {
  const page = await scratch.show(`<button onclick="fetch('/pay', { method: 'POST' })">Pay</button>
    <div id="cover" style="position:absolute;inset:0"></div>`);
  const pay = refOf(page, 'Pay');
  expect(await failureOf(scratch.browser.click(pay))).toBe('NOT_ACTIONABLE: "Pay" is covered by <div#cover>.');
  await scratch.browser.evaluate('void setTimeout(() => cover.remove(), 2000)');
  await scratch.browser.click(pay, { retries: 10, retryDelayMs: 100 });
  expect(scratch.site.received).toHaveLength(1);
});

test('an alert is accepted, and a confirm or a prompt waits for its key', async () => {
  const { browser } = scratch;
  const page = await scratch.show(`<script>alert('Hello')</script>
    <button onclick="this.textContent = confirm('Sure?')">Ask</button><button onclick="this.textContent = prompt('Who?')">Name</button>`);
  expect(page.meta.notes).toEqual(['Alert "Hello" was accepted.']);
  expect((await browser.click(refOf(page, 'Ask'))).view).toBe(
    'A native confirm is open: "Sure?". Press Enter to accept it, or Escape to dismiss it.',
  );
  expect(await failureOf(browser.click(refOf(page, 'Name')))).toMatch(/^DIALOG_OPEN/);
  await browser.press('Escape');
  await browser.click(refOf(page, 'Name'));
  await browser.type(0, 'Ada');
  expect(linesOf(await browser.press('Enter'))).toEqual(['[# false][# Ada]']);
});

test('a new tab comes to the front, and closing it returns', async () => {
  scratch.site.routes['/popup'] = '<button onclick="window.close()">Done</button>';
  const page = await scratch.show(`<button onclick="window.open('/popup')">Open</button>`);
  const popup = await scratch.browser.click(refOf(page, 'Open'));
  expect(popup.meta).toMatchObject({ url: `${scratch.site.url}/popup`, notes: ['This is a new tab.'] });
  expect((await scratch.browser.click(refOf(popup, 'Done'))).view).toBe(page.view);
});

test('a control in a frame of another site takes text and clicks', async () => {
  scratch.site.routes['/inner'] =
    '<form method="post" action="/sent"><input name="a" aria-label="A"><button>Send</button></form>';
  await scratch.show(`<p>Outer</p><iframe src="http://localhost:${scratch.site.port}/inner"></iframe>`);
  const page = await scratch.browser.waitFor({ text: 'Send' });
  await scratch.browser.type(refOf(page, 'A'), 'x');
  await scratch.browser.click(refOf(page, 'Send'));
  await expect.poll(() => scratch.site.received.map(({ body }) => body), { timeout: 30_000 }).toEqual(['a=x']);
});

test('scroll moves the page, which may load more', async () => {
  await scratch.show(
    `<div style="height:1200px">Top</div><script>onscroll = () => { onscroll = null; document.body.append('More') }</script>`,
  );
  const lower = await scratch.browser.scroll('down');
  expect([lower.view, lower.meta.scrollY > 0]).toEqual(['Top\nMore', true]);
  expect((await scratch.browser.scroll('top')).meta.scrollY).toBe(0);
});

test('a dropped connection is a failed navigation, and an error status is noted', async () => {
  const { browser, site } = scratch;
  site.routes['/drop'] = (request) => request.socket.destroy();
  site.routes['/missing'] = (_, response) => response.writeHead(404, { 'content-type': 'text/html' }).end('Not here');
  expect(await failureOf(browser.navigate(`${site.url}/drop`))).toMatch(/^NAVIGATION_FAILED: .* ERR_EMPTY_RESPONSE/);
  expect(await browser.navigate(`${site.url}/missing`)).toMatchObject({
    view: 'Not here',
    meta: { notes: ['HTTP status 404.'] },
  });
});

test('advice names the operations of browse, and leaves what the page said as it is', async () => {
  const { browser } = scratch;
  await scratch.show(`<button onclick="confirm('Answer it now?')">Ask</button>`);
  expect(await failureOf(browser.press('hello'))).toMatch(/^INVALID_PARAM: .* To enter text, use type\.$/);
  expect(await failureOf(browser.evaluate('throw new Error("no newtab")'))).toBe('SCRIPT_ERROR: Error: no newtab');
  expect((await browser.click(1)).view).toBe(
    'A native confirm is open: "Answer it now?". Press Enter to accept it, or Escape to dismiss it.',
  );
  await browser.press('Escape');
});

test('a device sets the screen, touch and the user agent', async () => {
  await scratch.show('<meta name="viewport" content="width=device-width">Hi', { device: 'iPhone 14' });
  const traits = '[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent)]';
  expect(await scratch.browser.evaluate(traits)).toEqual([390, 3, true, true]);
  const png = await scratch.browser.screenshot();
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([780, 1688]);
  await scratch.show('Hi', { device: 'desktop' });
  expect(await scratch.browser.evaluate(traits)).toEqual([1280, 1, false, false]);
});
