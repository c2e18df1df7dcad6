import { expect, test } from 'vitest';
import { readTemplate } from '../src/templates/read.ts';
import { openFixture } from './support/projects.ts';

test.each([
  ['<a href="{% url "shop:cart" id %}?x=1">', [{ method: 'GET', link: true, routeName: 'shop:cart' }]],
  ['{% url "cart" as target %}<form method=POST action="{{ target }}">', [{ method: 'POST', routeName: 'cart' }]],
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
])('%s', (text, requests) => {
  expect(readTemplate({ text }).requests).toEqual(requests.map((request) => ({ line: 1, ...request })));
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

test('a handler reaches its services and models', async () => {
  const app = await openFixture('django');
  const handler = { file: 'lending/views.py', line: 14 };
  expect([...(await app.facts('reach', { handlers: [handler] }))]).toEqual([
    {
      ...handler,
      services: [{ file: 'lending/services.py', line: 4, name: 'lend' }],
      models: ['library.models.books.Book', 'lending.models.Loan'],
      tables: [],
    },
  ]);
});
