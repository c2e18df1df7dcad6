import { expect, test } from 'vitest';
import { readTemplate } from '../src/templates/read.ts';
import { django, gapLines, openFiles, openFixture } from './support/projects.ts';

test.each([
  ['<a href="{% url "shop:cart" id %}?x=1">', [{ method: 'GET', link: true, routeName: 'shop:cart' }]],
  ['{% url "cart" as target %}<form method=POST action="{{ target }}">', [{ method: 'POST', routeName: 'cart' }]],
  ['<form id=f method=post action=/a><input name="_method" value="put"></form>', [{ method: 'PUT', path: '/a' }]],
  ['<textarea><form method="post"></textarea><a title="a > b" href="/b">', [{ method: 'GET', link: true, path: '/b' }]],
  ['<form method=post x-on:submit="busy = true">', [{ method: 'POST' }]],
  ['<form method=post @submit.prevent="send()">', [{ method: 'ANY', isUnaimed: true }]],
  ['<form method=post onsubmit="return confirm(1)">', [{ method: 'POST' }]],
  ['<i hx-put="{{ base_url }}/a">', [{ method: 'PUT', path: '/a' }]],
  ['<form method="post">', [{ method: 'POST' }]],
  [
    '<form {% if a > b %}hidden{% endif %} data-hx-patch="/items/{{ item.id|safe }}/#top">',
    [{ method: 'PATCH', path: '/items/{id}/' }],
  ],
  [
    '<form method="post" action="/a"><button formaction="/b">',
    [
      { method: 'POST', path: '/a' },
      { method: 'POST', path: '/b' },
    ],
  ],
  ['<form action="{{ item.edit_url }}">', [{ method: 'GET', unresolved: '{{ item.edit_url }}' }]],
  ['<script>fetch("{{ url_for(\'api.poll\') }}")</script>', [{ method: 'ANY', routeName: 'api.poll' }]],
  ['<a href="https://example.com/">x</a><a href="#top"><img src="{{ url_for(\'static\', filename=\'a\') }}">', []],
  ['<!-- <a href="/old"> -->{% comment %}<a href="{% url "old" %}">{% endcomment %}', []],
])('%s', async (text, requests) => {
  expect((await readTemplate({ text })).requests).toEqual(requests.map((request) => ({ line: 1, ...request })));
});

test('Django screens are the templates that views render, by name or by default', async () => {
  const screens = await (await openFixture('django')).facts('screen');
  expect(screens.map(({ path, file, parts }) => [path, file, ...parts].join(' '))).toEqual([
    '/ templates/home.html templates/base.html',
    '/books/ library/templates/library/book_list.html templates/base.html',
    '/books/new/ library/templates/library/book_form.html templates/base.html',
    '/books/<int:pk>/ library/templates/library/book_detail.html templates/base.html',
    '/loans/borrow/<int:book_id>/ lending/templates/lending/borrow.html templates/base.html lending/templates/lending/loan.html',
  ]);
});

test("Flask's calls belong to the screens that show them", async () => {
  const calls = await (await openFixture('flask')).facts('call');
  expect(calls.map(({ method, routeName, path, screens }) => `${method} ${routeName ?? path} ${screens}`)).toEqual([
    'GET pages.index notes/templates/home.html',
    'GET pages.average notes/templates/home.html',
    'POST pages.index notes/templates/index.html',
    'PUT /api/labels/{id} notes/templates/index.html',
  ]);
});

test('a handler reaches its form, services and models', async () => {
  const app = await openFixture('django');
  const handler = { file: 'lending/views.py', line: 14 };
  expect([...(await app.facts('reach', { handlers: [handler] }))]).toEqual([
    {
      ...handler,
      inputs: [{ file: 'lending/forms.py', line: 4 }],
      services: [{ file: 'lending/services.py', line: 4, name: 'lend' }],
      models: ['library.models.books.Book', 'lending.models.Loan'],
      handler: 'borrow',
      tables: [],
      writes: ['library_book', 'loans_loan'],
    },
  ]);
});

test("a macro's form counts for the page that calls it, with that call's arguments", async () => {
  const page = (name) =>
    `@app.route("/${name}", methods=["GET", "POST"])\ndef ${name}(): return render_template("${name}.html")`;
  const app = await openFiles({
    'app.py': [
      'from flask import Flask, render_template\napp = Flask(__name__)',
      ...['add', 'edit', 'join'].map((name) => page(name)),
    ].join('\n'),
    'templates/forms.html': `
      {% macro form(action="", method="post") %}<form action="{{ action }}" method="{{ method }}"></form>{% endmacro %}
      {% macro purge() %}<form action="/purge" method="post"></form>{% endmacro %}`,
    'templates/add.html': '{% import "forms.html" as forms %}{{ forms.form() }}',
    'templates/edit.html': '{% from "forms.html" import form as f %}{{ f(action=url_for("add")) }}',
    'templates/join.html': '{% from "bootstrap5/form.html" import render_form %}{{ render_form(form) }}',
  });
  const calls = await app.facts('call');
  expect([
    ...calls.map(({ method, path, routeName, screens }) => `${method} ${path ?? routeName} ${screens}`),
    ...calls.gaps,
  ]).toEqual(['POST /add templates/add.html', 'POST add templates/edit.html', 'POST /join templates/join.html']);
});

test('a partial is read in the template that defines it', async () => {
  const app = await openFiles(
    django({
      'shop/urls.py': `
        from django.shortcuts import render
        from django.urls import path
        def row(request): return render(request, "list.html#row")
        urlpatterns = [path("row", row)]`,
      'shop/templates/list.html': '{% partialdef row %}{% include "cells.html#cell" %}{% endpartialdef %}',
      'shop/templates/cells.html': '{% partialdef cell %}{% endpartialdef %}',
    }),
  );
  expect([...(await app.facts('screen'))]).toMatchObject([
    { file: 'shop/templates/list.html', parts: ['shop/templates/cells.html'] },
  ]);
});

test("a page's forms are its own, also through the layout's macros and a template in between", async () => {
  const app = await openFiles({
    'app.py': `
      from flask import Flask, render_template
      app = Flask(__name__)
      @app.route("/edit", methods=["GET", "POST"])
      def edit(): return render_template("edit.html")
      @app.get("/list")
      def index(): return render_template("list.html")`,
    'templates/tools.html': '{% macro like() %}<form method="post" action="{{ BASE_URL }}/like"></form>{% endmacro %}',
    'templates/base.html': '{% import "tools.html" as tools %}<form method="post" action="/leave"></form>',
    'templates/form.html': '{% extends "base.html" %}<form method="post">{% block fields %}{% endblock %}</form>',
    'templates/edit.html': '{% extends "form.html" %}',
    'templates/list.html': '{% extends "base.html" %}{{ tools.like() }}<form method="post" id="dialog"></form>',
  });
  const calls = await app.facts('call');
  expect([...calls.map(({ path, layout }) => `${path} ${layout}`), ...gapLines(calls)]).toEqual([
    '/leave true',
    '/edit false',
    '/like false',
    'templates/list.html:1 forms with no known target',
  ]);
});

test('a screen is found whatever its handler is called, and relative addresses are resolved', async () => {
  const app = await openFiles({
    'app.py': `
      from flask import Flask, render_template
      from gadget import render_form, templated, theme
      app = Flask(__name__, template_folder="templates/crew")
      @app.get("/crew/email")
      def change_email(): return render_template("email.html")
      @app.get("/about")
      @templated("about.html")
      def about(): return {}
      @app.get("/home")
      def home(): return render_template(theme())
      @app.get("/join")
      def join(): return render_form()`,
    'templates/crew/email.html': '<form method="post" action="save"></form>',
    'templates/about.html': '',
  });
  const screens = await app.facts('screen');
  expect([...screens.map(({ path }) => path), ...gapLines(screens)]).toEqual([
    '/crew/email',
    '/about',
    'app.py:10 templates whose name is computed',
    'app.py:12 templates whose name is computed',
  ]);
  expect([...(await app.facts('call'))]).toMatchObject([{ method: 'POST', path: '/crew/save' }]);
});

test('a form that htmx loads into a page is sent from that page', async () => {
  const app = await openFiles({
    'app.py': `
      from flask import Flask, render_template
      app = Flask(__name__)
      @app.get("/crew")
      def crew(): return render_template("crew.html")
      @app.get("/dialog")
      def dialog(): return render_template("dialog.html")
      @app.post("/save")
      def save(): ...`,
    'templates/crew.html': '<html><button hx-get="/dialog">',
    'templates/dialog.html': '<form method="post" action="/save"\nhx-post="/save">',
  });
  expect((await app.run('map_back', '/crew')).text).toMatch(/POST \/save save app.py:8 ← templates\/dialog.html:\d$/);
});

test("a link that writes is an action of its screen, also through a model's method", async () => {
  const app = await openFiles(
    django({
      'shop/models.py': `
        from django.db import models
        from django.urls import reverse
        class Kite(models.Model):
            def get_buy_url(self): return reverse("buy")`,
      'shop/urls.py': `
        from django.shortcuts import render
        from django.urls import path
        from .models import Kite
        def show(request): return render(request, "kite.html")
        def buy(request): Kite.objects.update()
        urlpatterns = [path("show", show), path("buy", buy, name="buy")]`,
      'shop/templates/kite.html': '<a href="{{ kite.get_buy_url }}"></a><a href="{{ kite.site }}"></a><a href="/show">',
    }),
  );
  expect((await app.run('map_back', '/show')).text.split('\n').slice(3)).toEqual([
    '  ANY /buy buy shop/urls.py:5 ← shop/templates/kite.html:1',
    '    → Kite → writes shop_kite',
    '  links to ANY /show',
  ]);
});
