import { expect, test } from 'vitest';
import { definePlugin } from 'webscope/plugin';
import { openProject } from 'webscope/testing';
import plugin from '../src/index.ts';
import { django, openFiles, openFixture } from './support/projects.ts';

const KINDS = ['stack', 'route', 'model', 'table', 'screen', 'call', 'reach', 'rule', 'columnUse'];
const FIXTURES = ['django', 'flask', 'fastapi'];

async function stated(app, kind, query = {}) {
  const facts = await app.facts(kind, query);
  return { facts: [...facts], gaps: facts.gaps };
}

async function expectSameInAnyOrder(open) {
  const whole = await open();
  for (const kind of KINDS) await whole.facts(kind, {});
  for (const kind of KINDS) expect(await stated(await open(), kind), kind).toEqual(await stated(whole, kind));
  return whole;
}

test.each(FIXTURES)('%s: each kind of fact is the same when it is asked first as after the others', async (name) => {
  const whole = await expectSameInAnyOrder(() => openFixture(name));
  expect((await whole.facts('columnUse', {})).length).toBeGreaterThan(5);
});

test("a factory's folder of templates is known before any route is asked for", async () => {
  const files = {
    'app.py': `
      from flask import Flask, render_template
      def create_app():
          app = Flask(__name__, template_folder="pages")
          @app.route("/")
          def home():
              return render_template("home.html")
          return app`,
    'pages/home.html': '<html><a href="/">Home</a></html>',
  };
  const whole = await expectSameInAnyOrder(() => openFiles(files));
  expect(await whole.facts('screen')).toMatchObject([{ file: 'pages/home.html', path: '/' }]);
});

test('what a circle of calls reaches does not depend on the handler that is asked for first', async () => {
  const files = django({
    'shop/models.py': `
      from django.db import models
      class Kite(models.Model):
          colour = models.TextField()
      class Reel(models.Model):
          colour = models.TextField()`,
    'shop/urls.py': `
      from django.urls import path
      from .models import Kite
      def find(again):
          return retry() if again else Kite.objects.first()
      def retry():
          return find(False)
      def show(request):
          find(True)
      def drop(request):
          retry().delete()
      urlpatterns = [path("show", show), path("drop", drop)]`,
  });
  expect(await expectEachHandlerSameAlone(() => openFiles(files))).toHaveLength(2);
});

async function expectEachHandlerSameAlone(open) {
  const all = await (await open()).facts('reach');
  const inTurn = await open();
  for (const { file, line } of all.toReversed()) {
    const isHere = (one) => one.file === file && one.line === line;
    const query = { handlers: [{ file, line }] };
    for (const app of [await open(), inTurn]) {
      const { facts, gaps } = await stated(app, 'reach', query);
      expect(facts).toEqual(all.filter(isHere));
      expect(gaps.filter(isHere)).toEqual(all.gaps.filter(isHere));
    }
  }
  return all;
}

test('a generic view writes the same alone as among all, whether or not it runs code of the project', async () => {
  const files = django({
    'shop/models.py': `
      from django.db import models
      class Spool(models.Model):
          colour = models.TextField()
      def find(again):
          return retry() if again else Spool.objects.first()
      def retry():
          return find(False)
      class Tail(models.Model):
          colour = models.TextField()
      class Kite(models.Model):
          def delete(self):
              find(True).save()
      class Reel(models.Model):
          def delete(self):
              retry().save()`,
    'shop/urls.py': `
      from django.urls import path
      from django.views import generic
      from .models import Kite, Reel, Tail
      urlpatterns = [
          path("kite", generic.DeleteView.as_view(model=Kite)),
          path("tail", generic.DeleteView.as_view(model=Tail)),
          path("reel", generic.DeleteView.as_view(model=Reel)),
      ]`,
  });
  const [kite, tail] = await expectEachHandlerSameAlone(() => openFiles(files));
  expect(kite.writes).toEqual(['shop_kite', 'shop_spool']);
  expect(tail.writes).toEqual(['shop_tail']);
});

test('what a method of an unknown object may write does not depend on the handler that is asked for first', async () => {
  const files = django({
    'shop/models.py': `
      from django.db import models
      class Kite(models.Model):
          colour = models.TextField()
      def find(again):
          return retry() if again else Kite.objects.first()
      def retry():
          return find(False)
      class Crew:
          def hoist(self):
              find(True).save()
          def lower(self):
              retry().save()`,
    'shop/urls.py': `
      from django.urls import path
      from .models import Kite
      def up(request):
          Kite.objects.create()
          request.crew.hoist()
      def down(request):
          Kite.objects.create()
          request.crew.lower()
      urlpatterns = [path("up", up), path("down", down)]`,
  });
  const all = await expectEachHandlerSameAlone(() => openFiles(files));
  expect(all.map(({ writes }) => writes)).toEqual([['shop_kite'], ['shop_kite']]);
  expect(all.gaps).toEqual([]);
});

test.each(['django', 'flask'])('%s: map_back of each screen is the same first as last', async (name) => {
  const whole = await openFixture(name);
  await whole.facts('columnUse', {});
  const screens = await whole.facts('screen');
  expect(screens.length).toBeGreaterThan(1);
  for (const { file } of screens.toReversed()) {
    const { text } = await (await openFixture(name)).run('map_back', file);
    expect(text).toContain(`${file}:1`);
    expect(text).toBe((await whole.run('map_back', file)).text);
  }
});

/** The answer of `map_py`, and the files that it had parsed. */
async function mapWatched(files, module) {
  const parsed = new Set();
  const watched = (context) => ({
    ...context,
    async reader() {
      const parse = await context.reader();
      return (file, read) => parsed.add(file) && parse(file, read);
    },
  });
  const { map_py } = plugin.adapters;
  const adapters = { map_py: { ...map_py, run: (context, args) => map_py.run(watched(context), args) } };
  const app = await openProject({ files, plugins: [definePlugin({ ...plugin, adapters })] });
  const { text } = await app.run('map_py', module);
  await app.close();
  return { lastLine: text.split('\n').at(-1), parsed };
}

const TOOLS = {
  'tools/__init__.py': '',
  'tools/money/__init__.py': 'RATE = 1\n',
  'tools/money/rounding.py': 'def half_up(): pass\n',
  'tools/money/deep/sibling.py': 'from .. import rounding\n',
  'tools/money/star.py': 'from . import *\n',
  'tools/relative.py': 'def late():\n    from .money.rounding import half_up\n',
  'scripts/absolute.py': 'from tools.money import (\n    rounding,\n)\n',
  'scripts/helper.py': 'def help(): pass\n',
  'scripts/beside.py': 'import helper\n',
  'scripts/of_root.py': 'import os, settings as conf\n',
  'settings.py': 'def load(): pass\n',
  'other/unrelated.py': 'import other.far\n',
  'other/far.py': 'def rounding(): pass\n',
};

test.each([
  ['tools.money.rounding', 'scripts/absolute.py, tools/money/deep/sibling.py, tools/relative.py'],
  ['money/__init__', 'tools/money/star.py'],
  ['scripts/helper', 'scripts/beside.py'],
  ['settings', 'scripts/of_root.py'],
])('map_py %s finds each importer, and parses no file that could not be one', async (module, importers) => {
  const { lastLine, parsed } = await mapWatched(TOOLS, module);
  expect(lastLine).toBe(`imported by: ${importers}`);
  expect([...parsed]).toEqual(expect.arrayContaining(importers.split(', ')));
  expect([...parsed].filter((file) => file.startsWith('other/'))).toEqual([]);
});
