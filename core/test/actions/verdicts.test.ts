import { expect, test } from 'vitest';
import { definePlugin } from 'webscope/plugin';
import { useScratchPage } from '../support/scratch-page.ts';

/** As a pack written before verdicts wraps an action. */
async function relay({ runAction }, [action, ...args]) {
  const { text, isError } = await runAction(action, args);
  return { text: `relayed ${text}`, isError };
}
const wrappers = definePlugin({
  name: 'wrappers',
  apiVersion: 1,
  actions: { relay: { description: 'Wraps', run: relay }, judge: { description: 'Wraps', check: true, run: relay } },
});
const page = useScratchPage({ plugins: [wrappers], browser: { settle_ms: 1000 } });

const CALLS = {
  PASS: ['expect', 'Hello'],
  FAIL: ['expect', { text: 'Goodbye', timeout: 0 }],
  UNSURE: ['expect', { field: 'Absent', value: 'x', timeout: 0 }],
};
const inScript = ([action, argument]) => `await __f.${action}(${JSON.stringify(argument)})`;

test.each(Object.entries(CALLS))('%s is carried by whatever wraps the check', async (verdict, call) => {
  await page.show(`<p>Hello</p><button onclick="fetch('/ping')">Ping</button>`);
  for (const wrapped of [
    call,
    ['steps', ['state'], call],
    ['observe', ...call],
    ['simulate', '/ping', 200, 'steps', ['press', 'Ping'], call],
    ['evaluate', inScript(call)],
    ['relay', ...call],
    ['judge', 'relay', 'steps', call],
  ])
    expect(await page.run(...wrapped), wrapped[0]).toMatchObject({ verdict, isError: verdict !== 'PASS' });
});

test('a step that could not be done is no defect, and steps with no check have no verdict', async () => {
  await page.show('<p>FAIL</p>');
  expect(await page.run('steps', ['read'], ['press', 'Absent'])).toEqual({
    text: expect.stringMatching(/^UNSURE at step 2 of 2 \(press\)/),
    isError: true,
    verdict: 'UNSURE',
  });
  expect((await page.run('judge', 'wait', { text: 'Absent', timeout: 0 })).verdict).toBe('UNSURE');
  expect(await page.run('steps', ['read'])).toEqual({ text: expect.stringMatching(/^1 step done/), isError: false });
});

test('a check says nothing about an error that was not simulated after all', async () => {
  await page.show('<p>Hello</p>');
  for (const call of [CALLS.PASS, CALLS.FAIL])
    expect(await page.run('simulate', '/ping', 500, ...call)).toMatchObject({
      text: expect.stringMatching(/^UNSURE Nothing matched \/ping/),
      verdict: 'UNSURE',
    });
});

test('a page that loads with a 500 is a defect, unless that was simulated; a 404 may be a wrong address', async () => {
  for (const status of [404, 500])
    page.site.routes[`/${status}`] = (_, response) =>
      response.writeHead(status, { 'content-type': 'text/html' }).end('No');
  expect((await page.run('steps', ['goto', '/500'])).verdict).toBe('FAIL');
  expect((await page.run('steps', ['goto', '/404'])).verdict).toBe('UNSURE');
  expect((await page.run('steps', ['simulate', '/', 500, 'goto', '/'])).verdict).toBe('UNSURE');
});

test('a script reads the verdict of a failure that it catches, and is then its judge', async () => {
  await page.show('<p>Hello</p>');
  const script = `try { ${inScript(CALLS.UNSURE)} } catch (error) { return error.verdict }`;
  expect(await page.run('evaluate', script)).toEqual({ text: '"UNSURE"', isError: false });
});
