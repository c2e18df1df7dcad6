import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openFiles, routeLines } from './support/projects.ts';

const app = (prefix, head = '') =>
  `from fastapi import FastAPI\n${head}\napp = FastAPI()\n@app.get(${prefix})\ndef ping(): pass\n`;

test.each([
  ['"/a" "/b"', '/a/b'],
  ['f"/v{1 + 1}/{{id}}"', '/v2/{id}'],
  ['"/%s/%s" % ("a", "b")', '/a/b'],
  ['"/{}/{name}".format("a", name="b")', '/a/b'],
  ['"/".join(["", "a", "b/"]).rstrip("/")', '/a/b'],
  ['{"a": "/b"}.get("a")', '/b'],
  ['"/a" if 2 not in (1, 2) else "/b"', '/b'],
  ['None or "/a"', '/a'],
  ['("/a"  # why\n + "/b")', '/a/b'],
  ['(lambda größe, *rest, 名前="b": "/😀" + größe + rest[0] + 名前)("/", "a")', '/😀/ab'],
  ['(lambda name="a": "/" + name)()', '/a'],
  ['[f"/{name}" for name in ("a", "b") if name != "a"][0]', '/b'],
])('the path %s is %s', async (expression, path) => {
  expect(await routeLines({ 'main.py': app(expression) })).toEqual([`GET ${path} ping`]);
});

test('names are followed through a src layout, aliases, re-exports, stars and inheritance', async () => {
  const files = {
    'src/site/__init__.py': '',
    'src/site/paths/__init__.py': 'from .public import *\n',
    'src/site/paths/public.py': 'from ..base import Base as Parent\nclass Paths(Parent):\n    ROOT = "/shop"\n',
    'src/site/base.py': 'class Base:\n    @classmethod\n    def ping(cls):\n        return cls.ROOT + "/ping"\n',
    'src/site/main.py': app('where.Paths.ping()', 'import site.paths as where'),
  };
  expect(await routeLines(files)).toEqual(['GET /shop/ping ping']);
});

test.each([
  ['ROOT', 'from site.imports import (  # (not, these)\r\n    OTHER,\r\n    ROOT,  # as later\r\n)'],
  ['größe', 'from site . imports \\\n    import OTHER, ROOT as \\\n    größe'],
  ['ROOT', 'from .imports import*'],
  ['imports.ROOT', 'from .import(imports)'],
  ['site.imports.ROOT', 'import os as system, site.imports'],
  ['(site.imports  # why\n  .ROOT)', 'import site'],
])('%j is found after %j', async (expression, head) => {
  const files = {
    'site/__init__.py': '',
    'site/imports.py': 'OTHER = "/other"\nROOT = "/shop"\n',
    'site/main.py': app(expression, head),
  };
  expect(await routeLines(files)).toEqual(['GET /shop ping']);
});

test.each([
  ['os.environ.get("ROOT", "/api")', 'import os', 'ROOT'],
  ['env("ROOT")', 'import environ\nenv = environ.Env(ROOT=(str, "/api"))', 'ROOT'],
  ['config("ROOT", default="/api")', 'from decouple import config', 'ROOT'],
  ['getattr(load(), "ROOT", "/api")', 'from site_loader import load', 'ROOT'],
  [
    'Settings().root',
    'from pydantic_settings import BaseSettings\nclass Settings(BaseSettings):\n    model_config = {"env_prefix": "app_"}\n    root: str = "/api"',
    'APP_ROOT',
  ],
  ['root', 'import os\nroot = "/api"\nif os.getenv("OLD"):\n    root = "/old"', 'OLD'],
])('%s takes its default and is marked', async (expression, head, variable) => {
  expect(await routeLines({ 'main.py': app(expression, head) })).toEqual([
    `GET /api ping (${variable} at its default)`,
  ]);
});

test.each([
  ['os.environ["ROOT"]', 'import os', 'main.py:4 the prefix could not be resolved: os.environ["ROOT"]'],
  [
    'root',
    'import sys\nif sys.argv[1]:\n    root = "/a"\nelse:\n    root = "/b"',
    'main.py:8 the prefix could not be resolved: root',
  ],
])('%s is a gap, not a guess', async (expression, head, gap) => {
  expect(await routeLines({ 'main.py': app(expression, head) })).toEqual([gap]);
});

test('a syntax error, an import cycle and endless recursion cost only their own facts', async () => {
  const files = {
    'main.py': `${app('"/ping"', 'from a import loop, forever')}app.include_router(loop)\nforever(1)\n`,
    'a.py': 'from b import loop\ndef forever(n):\n    return forever(n + 1)\n',
    'b.py': 'from a import loop\n',
    'broken.py': 'from main import app\ndef half(:\n    pass\n\n@app.get("/after")\ndef after(): pass\n',
  };
  expect(await routeLines(files)).toEqual([
    'GET /ping ping',
    'GET /after after',
    'broken.py:2 syntax error',
    'main.py:6 the router could not be resolved: loop',
  ]);
});

test('a BOM and CRLF change no line number, and an edit shows in the next answer', async () => {
  const project = await openFiles({ 'main.py': `\uFEFF${app('"/año"').replaceAll('\n', '\r\n')}` });
  const places = async () => (await project.facts('route')).map(({ path, line }) => `${path}:${line}`);
  expect(await places()).toEqual(['/año:5']);
  writeFileSync(join(project.root, 'main.py'), app('"/edited"', '\n'));
  expect(await places()).toEqual(['/edited:6']);
});

test('tests are left out, unless the app imports the file', async () => {
  const route = (path) => `from main import app\n@app.get("${path}")\ndef ping(): pass\n`;
  const files = {
    'main.py': `${app('"/"')}import test_mail\n`,
    'test_mail.py': route('/mail'),
    'tests/test_app.py': route('/test'),
  };
  expect(await routeLines(files)).toEqual(['GET / ping', 'GET /mail ping']);
});

test('no run of Python tokens makes a provider fail', async () => {
  const words =
    'app x . get ( ) [ ] { } "/a" f"{x}" , : = + * ** % @ def class if else for in lambda import from return'.split(
      ' ',
    );
  const source = fc.array(fc.constantFrom(...words, '\n', '\n    '), { minLength: 10, maxLength: 60, size: 'max' });
  const files = fc
    .sample(source, { seed: 7, numRuns: 300 })
    .map((tokens, index) => [`m${index}.py`, `from main import app\n${tokens.join(' ')}`]);
  const project = await openFiles({ 'main.py': app('"/ping"'), ...Object.fromEntries(files) });
  expect(await project.facts('route')).toContainEqual(expect.objectContaining({ path: '/ping', file: 'main.py' }));
  expect([...(await project.facts('columnUse'))]).toEqual([]);
});
