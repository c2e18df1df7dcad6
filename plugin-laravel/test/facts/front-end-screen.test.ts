import { expect, test } from 'vitest';
import { php } from '../support/app.ts';
import { shop } from '../support/shop.ts';

const withPages = () =>
  shop('', 'return response()->json([]);', {
    'routes/web.php': php`Route::view('admin', 'home'); Route::get('admins/{id}/card', fn () => view('card'));
      Route::get('app', fn () => Inertia::render('App')); Route::post('app/save', fn () => view('home'));`,
    'resources/views/home.blade.php': '<a href="/app"></a>',
    'resources/views/card.blade.php': '<p>Card</p>',
  });

test.each(['/admin', '/admins', '/admins/{id}', '/', 'Home.Blade.PHP'])('%s may name a page', async (named) => {
  const screens = await (await withPages()).facts('screen', { screens: [], named });
  expect(screens.map(({ path }) => path)).toEqual(['/admin', '/admins/{id}/card']);
});

test.each(['/app', '/adm', 'App.vue'])('%s names none, so none is traced', async (named) => {
  expect([...(await (await withPages()).facts('screen', { screens: [], named }))]).toEqual([]);
});
