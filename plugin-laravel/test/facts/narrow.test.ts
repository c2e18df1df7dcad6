import { expect, test } from 'vitest';
import { COMPOSER, FIXTURE, gapsOf, open, php } from '../support/app.ts';
import { appClass, model, shop } from '../support/shop.ts';

const plain = (heading, body = '') => php`namespace App; ${heading} { ${body} }`;
const job = (body) => ({ 'app/Job.php': plain('class Job', `function handle() { ${body} }`) });

/** So much code without a table that a question about one pays for narrowing. Reading all of it finds the fault. */
const UNRELATED = {
  ...Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`app/Lib/Part${n}.php`, plain(`class Part${n}`)])),
  'app/Lib/Broken.php': plain('class Broken', 'function run() { ) }'),
};
const FINDER = {
  'app/Finder.php': appClass('class Finder implements Finds', 'function last() { return Invoice::first(); }'),
};
const VALUES = { 'app/Values.php': plain('class Values', "static function all() { return ['note' => 1]; }") };
const SAVE = '->update(Values::all());';
const provider = (key) => ({
  'app/Provider.php': plain('class Provider', `function register() { $this->app->bind(${key}, Finder::class); }`),
});

test.each([
  ['its model', job(String.raw`Models\Invoice::first()${SAVE}`)],
  ['its name', job(String.raw`\DB::table('invoices')${SAVE}`)],
  ['a class that returns one', { ...FINDER, ...job(`(new Finder)->last()${SAVE}`) }],
  [
    'a class that returns what another does',
    {
      ...FINDER,
      'app/Desk.php': plain('class Desk', 'static function top() { return (new Finder)->last(); }'),
      ...job(`Desk::top()${SAVE}`),
    },
  ],
  [
    'an interface',
    {
      ...FINDER,
      'app/Finds.php': plain('interface Finds', 'function last();'),
      ...job(`app(Finds::class)->last()${SAVE}`),
    },
  ],
  ['a key of the container', { ...FINDER, ...provider("'shop.bills'"), ...job(`app('shop.bills')->last()${SAVE}`) }],
  [
    'a facade',
    {
      ...FINDER,
      'app/Bills.php': plain('class Bills', String.raw`static function getFacadeAccessor() { return 'App\Finder'; }`),
      ...job(`Bills::last()${SAVE}`),
    },
  ],
  [
    'a function',
    {
      'app/helpers.php': php`function last_bill() { return App\Models\Invoice::first(); }`,
      ...job(`last_bill()${SAVE}`),
    },
  ],
  [
    "another model's relation",
    {
      'app/Models/Order.php': model('Order', 'function bill() { return $this->hasOne(Invoice::class); }'),
      ...job(String.raw`Models\Order::first()->bill${SAVE}`),
    },
  ],
  [
    'the signed-in user',
    {
      'app/Models/User.php': model('User', 'function bills() { return $this->hasMany(Invoice::class); }'),
      ...job(`auth()->user()->bills()${SAVE}`),
    },
  ],
  [
    "its model's trait",
    {
      'app/Models/Invoice.php': model('Invoice', String.raw`use \App\Resets; protected $guarded = [];`),
      'app/Resets.php': plain('trait Resets', `function reset() { $this${SAVE} }`),
    },
  ],
])("a column's uses include code that gets a row by %s, and unrelated code is not read", async (_, files) => {
  const app = await shop('', '', { ...UNRELATED, ...VALUES, ...files });
  const narrow = await app.facts('columnUse', { table: 'invoices', column: 'note' });
  expect(narrow.map(({ access, file }) => `${access} ${file}`)).toEqual(['write app/Values.php']);
  expect(gapsOf(narrow)).toEqual([]);

  const whole = await app.facts('columnUse', { table: 'invoices' });
  expect(whole.filter(({ column }) => column === 'note')).toEqual([...narrow]);
  expect(gapsOf(whole)).toContain('app/Lib/Broken.php:1 syntax error');
});

test.each([
  ['a product', 'function show($row) { return 2\n * $row->note; }', ['maybe']],
  [
    'a method that returns it',
    "function run($row) { $row->update($this->all()); }\nfunction all() { return ['note' => 1]; }",
    ['maybe'],
  ],
  [
    'another class',
    'function all() { return Values::all(); }\nfunction run($row) { $row->update($this->all()); }',
    ['maybe'],
  ],
  ['a constant', "const BY = 'note';\nfunction run($query) { $query->orderBy(self::BY); }", ['maybe']],
  [
    'what a constructor keeps',
    "function __construct() { $this->by = 'note'; }\nprivate $by; function run($query) { $query->orderBy($this->by); }",
    ['maybe'],
  ],
  ['a property', 'function show($row) { return $row->note; }', ['maybe']],
  ['a query', String.raw`function show($table) { return \DB::table($table)->whereNote(1); }`, ['maybe']],
  [
    'a method that is given an order',
    'function show($row) { return $row->note; }\nfunction run() { $this->show(new Models\\Order); }',
    [],
  ],
])('in code that holds no row, the name of a column in %s is judged as in the whole app', async (_, body, accesses) => {
  const app = await shop('', '', { ...UNRELATED, ...VALUES, 'app/Job.php': plain('class Job', body) });
  const narrow = await app.facts('columnUse', { table: 'invoices', column: 'note' });
  expect(narrow.map(({ access }) => access)).toEqual(accesses);
  const whole = await app.facts('columnUse', { table: 'invoices' });
  expect(whole.filter(({ column }) => column === 'note')).toEqual([...narrow]);
});

test("a column's name is followed out of the parent of a class that holds a row", async () => {
  const app = await shop('', '', {
    ...UNRELATED,
    'app/Store.php': plain('class Store', "const BY = 'note';"),
    'app/Bills.php': appClass('class Bills extends Store', 'function all() { return Invoice::all(); }'),
    'app/Job.php': plain('class Job', 'function run($query) { $query->orderBy(Store::BY); }'),
  });
  const narrow = await app.facts('columnUse', { table: 'invoices', column: 'note' });
  expect(narrow.map(({ access }) => access)).toEqual(['maybe']);
  expect(gapsOf(narrow)).toEqual([]);
});

test('each column of the fixture has the same uses when it is asked for alone', async () => {
  const app = await open(FIXTURE);
  const all = await app.facts('columnUse', {});
  for (const { name: table, columns } of await app.facts('table'))
    for (const { name: column } of columns)
      expect([...(await app.facts('columnUse', { table, column }))], `${table}.${column}`).toEqual(
        all.filter((use) => use.table === table && use.column === column),
      );
  expect(all.length).toBeGreaterThan(50);
});

const component = (name, body) => ({
  [`app/Livewire/${name}.php`]: php`namespace App\Livewire; use App\Models\{Invoice, Order};
    use Livewire\{Attributes\On, Component}; class ${name} extends Component { ${body} }`,
});
const livewireShop = (files = {}) =>
  shop('', '', {
    'composer.json': { ...COMPOSER, require: { ...COMPOSER.require, 'livewire/livewire': '^4.0' } },
    'routes/web.php': php`Route::get('edit', App\Livewire\Edit::class); Route::get('stock', App\Livewire\Stock::class);`,
    ...component('Edit', "public Invoice $invoice; function save() { $this->dispatch('saved'); }"),
    ...component(
      'Lines',
      `public $owner; function add() { $this->owner->items()->create([]); }
      #[On('saved')] function reload() {}`,
    ),
    ...component('Stock', "function count() { $this->dispatch('openModal', 'confirm'); }"),
    ...component('Confirm', 'function yes() { Order::create([]); }'),
    'resources/views/livewire/edit.blade.php': '<a wire:click="save"></a> <livewire:lines :owner="$invoice" />',
    'resources/views/livewire/lines.blade.php': '<a wire:click="add"></a>',
    'resources/views/livewire/stock.blade.php': '<a wire:click="count"></a>',
    'resources/views/livewire/confirm.blade.php': '<a wire:click="yes"></a>',
    ...files,
  });

test('an action that is asked for alone works on what a page gives its component', async () => {
  const app = await livewireShop();
  const handlers = (await app.facts('route')).filter(({ handler }) => handler === 'Lines@add');
  const reach = await app.facts('reach', { handlers });
  expect(reach.map(({ handler, writes }) => [handler, writes])).toEqual([['Lines@add', ['items']]]);
});

test.each([
  ['a modal', {}, "$this->dispatch('openModal', 'edit');"],
  ["a form's reply", { 'resources/views/livewire/edit.blade.php': '' }, ''],
])('an action that is asked for alone works on what %s gives its component', async (_, files, body) => {
  const reply = "Route::post('preview', fn (App\\Models\\Invoice $invoice) => view('preview', compact('invoice')));";
  const app = await livewireShop({
    'routes/web.php': php`Route::get('stock', App\Livewire\Stock::class); ${body ? '' : reply}`,
    ...component('Stock', `function count() { ${body} }`),
    'resources/views/preview.blade.php': '<livewire:lines :owner="$invoice" />',
    ...files,
  });
  const handlers = (await app.facts('route')).filter(({ handler }) => handler === 'Lines@add');
  expect((await app.facts('reach', { handlers })).map(({ writes }) => writes)).toContainEqual(['items']);
});

test('a class in a file of another name is found, whatever was asked before', async () => {
  const app = await shop('', String.raw`(new \Trail)->add();`, {
    'lib/legacy.php': php`class Other {} final class Trail { function add() { App\Models\Item::create([]); } }`,
  });
  const reach = await app.facts('reach', { handlers: await app.facts('route') });
  expect(reach.map(({ writes }) => writes)).toEqual([['items']]);
});

test.each([
  ['edit', ['Edit@save', 'Lines@add', 'Lines@reload']],
  ['stock', ['Stock@count', 'Confirm@yes']],
])('the calls of the screen %s are stated alone, with what its actions set off', async (name, paths) => {
  const app = await livewireShop();
  const file = `resources/views/livewire/${name}.blade.php`;
  const narrow = await app.facts('call', { screens: [file] });
  expect(narrow.map(({ path }) => path)).toEqual(paths);
  expect([...narrow]).toEqual((await app.facts('call')).filter(({ screens }) => screens.includes(file)));
});

test('a function that a template calls has its default arguments', async () => {
  const app = await shop('', '', {
    'routes/web.php': php`Route::view('home', 'home'); Route::get('help/start', fn () => 1);`,
    'app/helpers.php': php`function help_url($topic = 'start') { return '/help/' . $topic; }`,
    'resources/views/home.blade.php': '<a href="{{ help_url() }}">Help</a>',
  });
  expect((await app.facts('call')).map(({ path }) => path)).toEqual(['/help/start']);
});

test.each([
  ['if ($x) return response()->json([]); return view("home");', 1],
  ['try { return back(); } catch (Exception $e) { return response()->view("home"); }', 1],
  [String.raw`return new \Illuminate\Http\Response(view('home'));`, 1],
  ['return (new Page)->show();', 1],
  ['return Page::make()->show();', 1],
  ['return response()->json(view("home"))->setStatusCode(200);', 0],
  ['$html = fn () => view("home"); return [$html];', 0],
])('a handler that ends in %s has %i screens', async (body, amount) => {
  const app = await shop('', body, {
    'app/Page.php': plain('class Page', 'function show() { return view("home"); }'),
    'resources/views/home.blade.php': '<p>Home</p>',
  });
  expect(await app.facts('screen')).toHaveLength(amount);
});

test('a script that nothing reads is a gap, and no reason to trace the other screens', async () => {
  const script = { 'resources/js/app.js': "fetch('/stock');" };
  const app = await livewireShop(script);
  const narrow = await app.facts('call', { screens: ['resources/views/livewire/edit.blade.php'] });
  expect(narrow.narrowed).toBe(true);
  expect(gapsOf(narrow)).toEqual(gapsOf(await app.facts('call')));
  expect(gapsOf(narrow).join()).toContain('resources/js/app.js');
});

test("an event's listeners are in one order, whichever handler is traced first", async () => {
  const listener = (name, body) => appClass(`class ${name}`, `function handle(Saved $event) { ${body} }`);
  const app = await shop('', 'event(new Saved);', {
    'routes/web.php': php`Route::post('order', fn () => App\Models\Order::create([]));
      Route::post('shop', [App\Shop::class, 'handle']);`,
    'app/Saved.php': plain('class Saved'),
    'app/A.php': listener('A', 'Item::create([]);'),
    'app/B.php': listener('B', 'Order::create([]);'),
  });
  const [order, save] = await app.facts('route');
  for (const handlers of [[save], [order, save]])
    expect((await app.facts('reach', { handlers })).at(-1).services.map(({ name }) => name)).toEqual([
      'A::handle',
      'B::handle',
    ]);
});

test('what a middleware writes does not depend on which others were traced', async () => {
  const middleware = (name, first) => appClass(`class ${name}`, `function handle() { Circle::${first}(); }`);
  const files = {
    'routes/web.php': php`Route::post('one', fn () => 1)->middleware(App\One::class);
      Route::post('two', fn () => 2)->middleware(App\Two::class);`,
    'app/One.php': middleware('One', 'a'),
    'app/Two.php': middleware('Two', 'b'),
    'app/Circle.php': appClass(
      'class Circle',
      'static function a() { self::b()->delete(); return Order::first(); } static function b() { self::a()->delete(); return Item::first(); }',
    ),
  };
  const [whole, narrow] = [await shop('', '', files), await shop('', '', files)];
  const [, two] = await narrow.facts('route');
  const [reach] = await narrow.facts('reach', { handlers: [two] });
  expect(reach.writes).toContain('orders');
  expect(reach).toEqual((await whole.facts('reach'))[1]);
});

test("a handler's computed template is a gap behind it, with no screen asked for", async () => {
  const app = await shop('Order $order', 'return view($order->status);');
  const reach = await app.facts('reach', { handlers: await app.facts('route') });
  expect(gapsOf(reach)).toEqual(['app/Shop.php:1 templates whose name is computed']);
});

test('an object that a command swaps in does not replace the class that a handler takes', async () => {
  const app = await shop('Cards $cards', '$cards->pay();', {
    'app/Cards.php': appClass('class Cards', 'function pay() { Order::create([]); }'),
    'app/Cash.php': appClass('class Cash', 'function pay() { Item::create([]); }'),
    ...job('app()->instance(Cards::class, new Cash);'),
  });
  const reach = await app.facts('reach');
  expect([reach[0].writes, gapsOf(reach)]).toEqual([['orders'], ['app/Shop.php:1 the class behind Cards']]);
});
