import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { drive, servePages } from '../support/browser.ts';
import { designs, generatedApp } from './generated-list.ts';

/** A longer search: `RUNS=300 SEED=2 npx vitest run own-record`. */
const [numRuns, seed] = [Number(process.env.RUNS ?? 24), Number(process.env.SEED ?? 1)];
const fields = { Name: 'ZZ_E2E Saw', City: 'Lima' };
const CHECKS = {
  crud: { open: 'New item', fields, edit: { City: 'Quito' } },
  matrix: { open: 'New item', fields, only: ['City'] },
  purge: {},
};

let app;
let site;
let tab;

beforeAll(async () => {
  site = await servePages(new Proxy({}, { get: () => app.serve }));
  app = generatedApp(fc.sample(designs, { seed, numRuns: 1 })[0]);
  tab = await drive(site.url, { browser: { check_ms: 600_000 } });
  await tab.say('newtab', '/items');
});

afterAll(async () => {
  await tab?.close();
  await site?.close();
});

test('no check writes to a record that is not its own, or leaves one unnamed', {
  timeout: numRuns * 60_000,
}, async () => {
  const checks = fc.constantFrom('crud', 'crud', 'crud', 'purge', 'purge', 'matrix');
  for (const [design, check] of fc.sample(fc.tuple(designs, checks), { seed, numRuns })) {
    app = generatedApp(design);
    rmSync(join(tab.root, '.webscope'), { recursive: true, force: true });
    if (check === 'purge') app.addTestRecord(fields.Name);
    await tab.say('goto', '/items');
    const [editButton, deleteButton] = design.words[0] === 'Ändern' ? design.words : [];
    const { text, verdict } = await tab.run(check, { ...CHECKS[check], editButton, deleteButton });
    const told = `${JSON.stringify(design)}\n${text}`;
    const isLeft = app.records.some(({ isReal }) => !isReal);
    expect.soft(app.touched, told).toEqual([]);
    if (isLeft) expect.soft([verdict === 'PASS', text.includes(fields.Name)], told).toEqual([false, true]);
    if (['none', 'deleteAll', 'neighbourMentionsIt'].includes(design.trap)) expect.soft(verdict, told).toBe('PASS');
  }
});
