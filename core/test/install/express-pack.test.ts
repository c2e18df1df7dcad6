import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from 'webscope/testing';
import pack from '../../../fixtures/express-pack/src/index.js';
import { cli, tempProject } from '../support/index.ts';

const PACK = fileURLToPath(new URL('../../../fixtures/express-pack', import.meta.url));

test('the example pack installs with npm, is detected, and lists its routes', async () => {
  const cwd = tempProject();
  const npm = (...args) => execa('npm', args, { cwd });
  const tarball = (await npm('pack', PACK)).stdout;
  // The app is only read, so its own dependencies need not be fetched.
  await npm('install', '--prefix', '.', '--offline', `./${tarball}`);
  cpSync(`${PACK}/sample-app`, cwd, { recursive: true });

  expect((await cli(['--init'], { cwd })).stdout).toContain('Found express: package.json requires express ^5.0.0');
  expect((await cli(['run', 'routes'], { cwd })).stdout.split('\n')).toEqual([
    '4 routes, 1 unresolved; map_back follows them to tables',
    'GET /api/orders list routes/orders.js:9',
    'GET /api/orders/:id show routes/orders.js:10',
    'DELETE /api/orders/:id remove routes/orders.js:10',
    'GET /up closure app.js:10',
    'unresolved (1):',
    "  app.js:11 computed path process.env.STATUS_PATH ?? '/status'",
  ]);
});

test('it follows ES modules, survives a cycle, and states what it cannot follow', async () => {
  const root = tempProject({
    'app.js': `import express from 'express';
import admin from 'admin-panel';
import users from './users.js';
const app = express();
app.use('/v1', users);
app.use('/v2', users);
app.use('/admin', admin);`,
    'users.js': `import { Router } from 'express';
const users = Router();
users.all('/users', auth, controller.any);
users.use('/again', users);
export default users;`,
    'old.js': `const old = require('express').Router();\nold.get('/old', show);`,
  });
  const app = await openProject({ root, plugins: [pack] });
  onTestFinished(() => app.close());

  const routes = await app.facts('route');
  const shared = { method: 'ANY', handler: 'controller.any', file: 'users.js', line: 3 };
  expect([...routes]).toEqual([
    { ...shared, path: '/v1/users' },
    { ...shared, path: '/v2/users' },
  ]);
  expect(routes.gaps).toEqual([
    { file: 'app.js', line: 7, reason: 'cannot tell what admin serves under /admin' },
    { file: 'old.js', line: 1, reason: 'no app is seen to mount this router' },
  ]);
});
