// A recorded crud on every page of fixtures/ui. The judge is what the server received.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { libraries, startApp } from '../../../fixtures/ui/app.ts';
import { cycle } from '../conformance/support.ts';
import { drive } from '../support/browser.ts';
import { PATIENT, withPlaywright } from './support.ts';

let app;
let tab;
let playwright;
beforeAll(async () => {
  app = await startApp({ library: 'classic' });
  tab = await drive(app.url, { browser: PATIENT });
  playwright = withPlaywright(tab.root);
  await tab.say('newtab', '/products');
});
afterAll(async () => {
  await tab?.close();
  await app?.close();
});

// A test that fails halfway would leave its recording open, and its record in the ledger, for the next.
afterEach(async () => {
  await tab.run('record', 'stop');
  rmSync(join(tab.root, '.webscope/ledger'), { recursive: true, force: true });
});

const stored = () => app.writes.map(({ method, body, status }) => ({ method, body, status }));

test.each(libraries)(
  '%s: a crud replays with other ids, and its spec sends the same',
  { timeout: 600_000 },
  async (library) => {
    await app.reset({ library, rows: 3 });
    await tab.say('goto', '/products');
    await tab.say('steps', ['record', 'start', library], ['crud', cycle], ['record', 'stop']);
    const recorded = stored();
    expect(recorded).toHaveLength(3);
    const withId = (id) =>
      recorded.map((write) => (write.body?.id ? { ...write, body: { ...write.body, id } } : write));

    await app.reset({ library, rows: 6 });
    expect(await tab.say('replay', library)).toBe(`PASS replay ${library}: 2 steps`);
    expect(stored()).toEqual(withId(7));

    await app.reset({ library, rows: 5 });
    await tab.say('export', library);
    expect(await playwright(library)).toBe('passed');
    expect(stored()).toEqual(withId(6));

    if (library !== 'classic') return;
    await app.reset({ library, rows: 5, defects: ['value-cut'] });
    expect(await playwright(library)).toContain('Notes is "Keep it dr", not "Keep it dry and sharp"');
    await app.reset({ library, rows: 5, defects: ['delete-leaves-row'] });
    expect(await playwright(library)).toContain('A row still shows "ZZ_E2E Chisel"');
  },
);

test('the spec of a crud in a long list uses its search box too', { timeout: 600_000 }, async () => {
  await app.reset({ library: 'classic', rows: 5000, pageSize: 2 });
  await tab.say('goto', '/products');
  await tab.say('steps', ['record', 'start', 'long'], ['crud', cycle], ['record', 'stop'], ['export', 'long']);
  expect(await playwright('long')).toBe('passed');
  expect(stored()).toHaveLength(6);
});
