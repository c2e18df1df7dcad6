import { expect, test } from 'vitest';
import { gapsOf } from '../support/app.ts';
import { model, shop } from '../support/shop.ts';

test('a Blade page states its parts, links, forms and htmx requests', async () => {
  const app = await shop('Order $order', "return view('shop.page', ['order' => $order]);", {
    'app/Models/Order.php': model(
      'Order',
      "function url($path = '') { return url('/orders/' . $this->id . '/' . trim($path, '/')); }",
    ),
    'resources/views/shop/page.blade.php': `@extends('layout')
      <form class="{{ $a > 1 ? "x" : 'y' }}" method="post" action="{{ route('shop') }}">@csrf @method('PUT')
        <button formaction="/drafts" formmethod="post" @click="go($event)"></button></form>
      <a href="{{ $order->url('/edit') }}?tab=1">mail@example.test</a>
      <i hx-delete='/items/{{ $id }}'></i> <a href="#top"></a> <a href="https://example.test/x"></a>
      <form action=/search></form> <a href="{{ $mystery }}"></a>
      <style>@media (min-width: 1px) {}</style> <!-- <a href="/hidden"></a> -->`,
    'resources/views/layout.blade.php': '<x-nav.link :href="url(\'home\')" />',
    'resources/views/components/nav/link.blade.php': '<a {{ $attributes }}></a>',
  });
  const screens = await app.facts('screen');
  expect([...screens]).toEqual([
    {
      path: '/shop',
      name: 'shop',
      file: 'resources/views/shop/page.blade.php',
      line: 1,
      parts: ['resources/views/layout.blade.php', 'resources/views/components/nav/link.blade.php'],
    },
  ]);
  expect(screens.gaps).toEqual([]);
  const calls = await app.facts('call');
  expect(calls.map(({ method, path, routeName, line }) => `${line} ${method} ${path ?? routeName}`)).toEqual([
    '2 PUT shop',
    '3 POST /drafts',
    '4 GET /orders/{param}/edit',
    '5 DELETE /items/{param}',
    '6 GET /search',
    '1 GET /home',
  ]);
  expect(new Set(calls.flatMap((call) => call.screens))).toEqual(new Set([screens[0].file]));
  expect(gapsOf(calls)).toEqual(['resources/views/shop/page.blade.php:6 GET with a computed URL']);
});

test('of the URLs that one link may build, those with no route go', async () => {
  const app = await shop('', "return view('page');", {
    'resources/views/page.blade.php': `<a href="{{ $a ? '/shop' : '/never' }}">`,
  });
  expect((await app.facts('call')).map(({ path }) => path)).toEqual(['/shop']);
});

test('a link that leads nowhere is no call where Route::has hides it', async () => {
  const app = await shop('', "return view('page');", {
    'resources/views/page.blade.php': `@if (Route::has('login'))
      @auth <a href="{{ url('/dashboard') }}"></a> @else <a href="{{ route('login') }}"></a> @endauth
      <a href="/shop"></a>
      @else <a href="/gone"></a> @endif
      @if (Route::has('shop')) <a href="{{ route('lost') }}"></a> @endif`,
  });
  expect((await app.facts('call')).map(({ path, routeName }) => path ?? routeName)).toEqual(['/shop', '/gone', 'lost']);
});

test('an echo in three braces is read', async () => {
  const app = await shop('', "return view('page');", {
    'resources/views/page.blade.php': `<a href="{{{ route('shop') }}}">`,
  });
  expect((await app.facts('call')).map(({ routeName }) => routeName)).toEqual(['shop']);
  expect(gapsOf(await app.facts('screen'))).toEqual([]);
});

test('a missing template is a gap', async () => {
  const app = await shop('', "\nreturn view('gone');");
  expect(gapsOf(await app.facts('screen'))).toEqual(['app/Shop.php:2 template gone not found']);
});
