import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { accounts, startApp } from '../../../fixtures/ui/app.ts';
import { drive } from '../support/browser.ts';
import { PATIENT } from './support.ts';

test('a flow that 0.1.0 saved, with a role, a crud and a simulation, replays and exports', async () => {
  const app = await startApp({ library: 'classic', login: true, rows: 5 });
  onTestFinished(app.close);
  const { email, password } = accounts.admin;
  const admin = [
    ['goto', '/login'],
    ['fill', { Email: email, Password: password }],
    ['press', 'Sign in'],
  ];
  const files = { '.webscope/flows/old.json': readFileSync(new URL('saved-by-0.1.0.json', import.meta.url)) };
  const tab = await drive(app.url, { browser: PATIENT, project: { logins: { admin } }, files });
  onTestFinished(tab.close);

  expect(await tab.say('replay', 'old')).toBe('PASS replay old: 6 steps');
  expect(app.writes.filter(({ role }) => role === 'admin').map(({ path }) => path)).toEqual([
    '/products',
    '/products/6',
    '/products/6/delete',
  ]);
  expect(await tab.say('export', 'old')).toMatch(/^wrote /);
});
