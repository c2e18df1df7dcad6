import { expect, test } from 'vitest';
import { php } from '../support/app.ts';
import { appClass, shop } from '../support/shop.ts';

const BILL = 'app(Billing::class)->bill();';
const BY_KEY = "app('billing')->bill();";
const OPEN = ['the class behind Billing'];

async function reachOf(code, body = BILL, files = {}) {
  const app = await shop('', body, {
    'app/Provider.php': appClass('class Provider', `function register() { ${code}; }`),
    'app/Billing.php': appClass('interface Billing', 'function bill();'),
    'app/Cash.php': appClass('class Cash implements Billing', 'function bill() { Item::create([]); }'),
    'app/Cards.php': appClass('class Cards implements Billing', 'function bill() { Invoice::create([]); }'),
    'app/Logged.php': appClass(
      'class Logged implements Billing',
      'function __construct(private Billing $inner) {} function bill() { $this->inner->bill(); }',
    ),
    ...files,
  });
  const reach = await app.facts('reach');
  return [reach[0].writes, reach.gaps.map(({ reason }) => reason)];
}

test.each([
  ['$this->app->singleton(abstract: Billing::class, concrete: Cards::class)', BILL],
  ['$this->app->bind(concrete: Cards::class, shared: true, abstract: Billing::class)', BILL],
  ['$this->app->scoped(Billing::class, concrete: fn () => app(Cards::class))', BILL],
  [String.raw`\App::bind(Billing::class, 'App\Cards')`, BILL],
  ['$this->app->bind(fn (): Billing => new Cards)', BILL],
  ['$this->app->bind(Billing::class, function () { $cards = new Cards; return $cards; })', BILL],
  ['$this->app->instance(Billing::class, new Cards)', BILL],
  ['$this->app[Billing::class] = fn () => new Cards', BILL],
  ["$this->app->alias(Cards::class, 'billing')", BY_KEY],
  ["$this->app->bind(Billing::class, Cards::class); $this->app->alias(Billing::class, 'billing')", BY_KEY],
  ["app()->bind('cards', Cards::class); app()->bind(Billing::class, fn ($app) => $app->make('cards'))", BILL],
  ["app()->singleton(Cards::class, fn () => Cards::make('live'))", 'app(Cards::class)->bill();'],
  ['$this->app->bind(Billing::class, Cards::class)', 'app()->get(Billing::class)->bill();'],
])('%s is followed', async (code, body) => {
  expect(await reachOf(code, body)).toEqual([['invoices'], []]);
});

test.each([
  {
    'bootstrap/app.php': php`return Illuminate\Foundation\Application::configure()
      ->withRouting(web: __DIR__ . '/../routes/web.php')
      ->withSingletons(['other' => App\Cash::class, App\Billing::class => App\Cards::class])->create();`,
  },
  { 'app/Billing.php': appClass('#[Bind(Cards::class)] interface Billing', 'function bill();') },
])('a binding outside a provider is followed (%#)', async (files) => {
  expect(await reachOf('', BILL, files)).toEqual([['invoices'], []]);
});

test.each([
  ['', []],
  ["$this->app->bind(Billing::class, config('shop.billing'))", []],
  ['$this->app->when(Shop::class)->needs(Billing::class)->give(Cards::class)', []],
  ['$this->app->bind(Billing::class, Cash::class); $this->app->when(Shop::class)->needs(Billing::class)', ['items']],
  ['$this->app->bind(Billing::class, Cash::class); $this->app->extend(Billing::class, fn () => new Cards)', ['items']],
  ['$this->app->bind(Billing::class, fn () => $live ? new Cards : new Cash)', ['items']],
  ['$this->app->bind(Billing::class, function () { if ($live) return new Cards; return new Cash; })', ['items']],
  ['if ($live) app()->bind(Billing::class, Cards::class); else app()->bind(Billing::class, Cash::class)', ['items']],
  ['$this->app->bind(Billing::class, fn () => new Logged(new Cards))', []],
])('after "%s", the class that runs is a gap', async (code, writes) => {
  expect(await reachOf(code)).toEqual([writes, OPEN]);
});

test('a key that is bound to what a factory makes is a gap, unlike one for a number', async () => {
  const code = "app()->singleton('billing', fn () => Gateways::open()); app()->bind('limit', fn () => abs($a))";
  expect(await reachOf(code, `${BY_KEY} app('limit');`)).toEqual([[], ['the class behind billing']]);
});

test('what is tagged is a gap', async () => {
  const body = "foreach (app()->tagged('billing') as $each) $each->bill();";
  expect(await reachOf('', body)).toEqual([[], ["what the container's tagged() leads to"]]);
});

test("a route's binding, and names that stand for each other, bind no class", async () => {
  const code = String.raw`\Route::bind('billing', fn () => new Cards); app()->alias('a', 'b'); app()->alias('b', 'a')`;
  expect(await reachOf(code, `${BY_KEY} app('a')->bill();`)).toEqual([[], []]);
});
