import { expect, test } from 'vitest';
import { failure, saveButton, useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage({ allowed_env: ['WORD'], env: { WORD: 'open sesame' }, browser: { settle_ms: 1500 } });
const form = `<label>Name <input id=field></label>${saveButton('JSON.stringify({ name: field.value, token: 1 + String(2) })')}`;
const names = () => page.sent().map((body) => JSON.parse(body).name);

test('a script runs actions and reads the capture, and leaves nothing in the page', async () => {
  await page.show(form);
  const script = `const told = [];
    for (const name of ['a', 'b']) { await window.__f.fill({ Name: name }); told.push(await __f.press('Save')); }
    [told, window.__e2e.requests.at(-1)]`;
  const [value, effect] = (await page.say('evaluate', script)).split('\n');
  expect(JSON.parse(value)).toEqual([
    ['pressed "Save": POST /save 200', 'pressed "Save": POST /save 200'],
    { method: 'POST', url: `${page.site.url}/save`, status: 200, sent: { name: 'b', token: '••••' }, got: '{}' },
  ]);
  expect(effect).toMatch(/^POST \/save 200/);
  expect(names()).toEqual(['a', 'b']);
  expect(await page.say('evaluate', 'Object.keys(window).filter((key) => key.startsWith("__"))')).toBe('[]');
});

test('calls that are not awaited still run, in order', async () => {
  await page.show(form);
  await page.say('evaluate', '__f.fill({ Name: "late" }); __f.press("Save"); 1');
  expect(names()).toEqual(['late']);
});

test.each([
  'await __f.expect({ text: "Absent", timeout: 0 }); await __f.press("Save")',
  '__f.expect({ text: "Absent", timeout: 0 }); __f.press("Save"); 1',
])('a failed action fails the call, and what follows is not done: %s', async (script) => {
  await page.show(form);
  expect(await page.run('evaluate', script)).toEqual(failure(expect.stringContaining('FAIL "Absent" is not'), 'FAIL'));
  expect(names()).toEqual([]);
});

test('a script may catch a failure and go on', async () => {
  await page.show(form);
  await page.say(
    'evaluate',
    'try { await __f.expect({ text: "Absent", timeout: 0 }) } catch { await __f.press("Save") }',
  );
  expect(names()).toEqual(['']);
});

test('a script may outlast the time that one answer has', async () => {
  await page.show('Hello');
  const script = 'await __f.wait({ text: "Absent", timeout: 6500 }).catch(() => "gave up")';
  expect(await page.say('evaluate', script)).toBe('"gave up"');
});

test('simulations around the script hold inside it, beside its own', async () => {
  await page.show(form);
  const script = '[await __f.simulate("/save", 422, "press", "Save"), await __f.press("Save")].join()';
  expect(await page.say('simulate', '/save', 500, 'evaluate', script)).toMatch(
    /^".*422 \(simulated\).*500 \(simulated\).*"\n/,
  );
  expect(names()).toEqual([]);
});

test('it reaches no tab, file or variable that it does not name', async () => {
  await page.show(form);
  const refusal = async (script) => (await page.run('evaluate', script)).text;
  expect(await refusal('__f.steps(["upload", "Name", "a.txt"])')).toContain('upload is not a page action');
  expect(await refusal('__f.newtab("/")')).toContain('newtab is not a page action');
  expect(await refusal('__f.fill({ Name: "env:" + "WORD" })')).toContain('env:WORD must be written out');
  await page.say('evaluate', 'await __f.fill({ Name: "env:WORD" }); await __f.press("Save")');
  expect(names()).toEqual(['open sesame']);
});

test('a navigation or a native dialog stops it, and says so', async () => {
  await page.show('<a href="/">Home</a>');
  expect(await page.run('evaluate', 'await __f.press("Home"); 1')).toEqual(
    failure(expect.stringMatching(/^The script stopped, since the page navigated away.*\npressed "Home"/)),
  );
  await page.show(`<button onclick="confirm('Sure?')">Drop</button>`);
  expect(await page.run('evaluate', 'await __f.press("Drop"); 1')).toEqual(
    failure(expect.stringMatching(/a native dialog opened.*\npressed "Drop": confirm "Sure\?" is open/)),
  );
  await page.say('press', 'Cancel');
});

test('a flow holds the script as one step, which replays but is not exported', async () => {
  await page.show(form);
  await page.say('record', 'start', 'scripted');
  await page.say('evaluate', 'await __f.press("Save")');
  expect(await page.say('record', 'stop')).toMatch(/^saved 2 steps/);
  expect(await page.say('replay', 'scripted')).toMatch(/^PASS/);
  expect(names()).toEqual(['', '']);
  expect(await page.run('export', 'scripted')).toEqual(failure(expect.stringContaining('no Playwright form')));
});
