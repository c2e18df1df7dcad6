import { expect, test } from 'vitest';
import { php } from '../support/app.ts';
import { shop } from '../support/shop.ts';

const open = (action) => `<form method="post" action="{{ ${action} }}">`;
const [STORE, UPDATE] = [open("route('kits.store')"), open("route('kits.update', $id)")];
const EITHER = open("$id ? route('kits.update', $id) : route('kits.store')");
const BOTH = ['POST kits.store', 'PUT kits.update'];

const appWithForm = (form) =>
  shop('', "return view('page');", {
    'routes/web.php': php`Route::get('kits/edit', [App\Shop::class, 'handle']);
      Route::post('kits', fn () => 1)->name('kits.store');
      Route::put('kits/{kit}', fn () => 1)->name('kits.update');
      Route::delete('kits/{kit}', fn () => 1);`,
    'resources/views/page.blade.php': `${form} </form>`,
  });

test.each([
  [`${EITHER} @if ($id) {{ method_field('PUT') }} @endif`, BOTH],
  [`${EITHER} @isset($id) @method('put') @endisset`, BOTH],
  [`${EITHER} @editing @method('PUT') @endediting`, BOTH],
  [`${EITHER} {{ $id ? method_field('PUT') : '' }}`, BOTH],
  [`${EITHER} @if ($id) <input type="hidden" name="_method" value="PUT"> @endif`, BOTH],
  [`${EITHER} <?php if ($id): ?> @method('PUT') <?php endif ?>`, BOTH],
  [`${EITHER} @if (!$id) @method('POST') @else @method('PUT') @endif`, BOTH],
  [`@if (!$id) ${STORE} @else ${UPDATE} @method('PUT') @endif`, BOTH],
  [`@if ($id) ${UPDATE} @else ${STORE} @endif @if ($id) @method('PUT') @endif`, BOTH],
  [
    `${open("$id ? url('kits/' . $id) : url('kits')")} @if ($id) @method('PUT') @endif`,
    ['POST /kits', 'PUT /kits/{param}'],
  ],
  [`${UPDATE} @method('PUT') <button name="_method" value="DELETE">`, ['DELETE kits.update', 'PUT kits.update']],
  [`${open("url('kits')")} @method('PUT') @php if ($id) { $a = 1; } @endphp`, ['PUT /kits']],
  [`${STORE} {{-- @method('PUT') --}}`, ['POST kits.store']],
  [`${UPDATE} @method($verb)`, ['ANY kits.update']],
  // These are wrong whichever branch is shown.
  [`${STORE} @if ($id) <i></i> @endif @method('PUT')`, ['PUT kits.store']],
  [`@if ($id) ${STORE} @method('PUT') @endif`, ['PUT kits.store']],
  [`${STORE} @if ($id) @method('PUT') @else @method('PATCH') @endif`, ['PATCH kits.store']],
  [`${open("route('gone')")} @if ($id) @method('PUT') @endif`, ['POST gone']],
])('%s sends %j', async (form, sent) => {
  const calls = await (await appWithForm(form)).facts('call');
  expect(calls.map(({ method, path, routeName }) => `${method} ${path ?? routeName}`).sort()).toEqual(sent);
});

test('a plan reports no defect for a method and a URL of different branches', async () => {
  const app = await appWithForm(`${EITHER} @if ($id) @method('PUT') @endif`);
  const { text } = await app.run('plan', 'kits');
  expect(text).toContain('POST /kits');
  expect(text).not.toContain('matches no route');
});
