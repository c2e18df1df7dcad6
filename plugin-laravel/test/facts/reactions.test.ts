import { expect, test } from 'vitest';
import { gapsOf, php } from '../support/app.ts';
import { appClass, migration, model, shop } from '../support/shop.ts';

const LOGS = "DB::table('logs')->insert(['a' => 1]);";
const provider = (body, rest = '') => ({
  'app/AppProvider.php': appClass('class AppProvider', `${rest} function boot() { ${body} }`),
});
const watcher = (method) => ({ 'app/Watcher.php': appClass('class Watcher', `function ${method} { ${LOGS} }`) });
const order = (body, heading = '') => ({
  'app/Models/Order.php': php`namespace App\Models; ${heading} class Order extends \Illuminate\Database\Eloquent\Model { ${body} }`,
});
const PAID = { 'app/Paid.php': appClass('class Paid', '') };
const ON_CREATED = { ...watcher('created(Order $order)'), ...provider('Order::observe(Watcher::class);') };
const ROWS = {
  'app/Rows.php': appClass(
    String.raw`class Rows implements \Maatwebsite\Excel\Concerns\ToModel`,
    String.raw`use \Maatwebsite\Excel\Concerns\Importable;
    function model($row) { if (!$row) return null; ${LOGS} return new Item(['name' => $row[0]]); }`,
  ),
};
const writesOf = async (app) => (await app.facts('reach'))[0].writes;

test.each([
  ['an observer', 'Order::create([]);', ON_CREATED, ['orders', 'logs']],
  ['an observer of a new record', '$new = new Order; $new->save();', ON_CREATED, ['orders', 'logs']],
  ['no observer of another event', '$order->save();', ON_CREATED, ['orders']],
  ['no observer of a bulk insert', 'Order::insert([]);', ON_CREATED, ['orders']],
  [
    '#[ObservedBy]',
    '$order->delete();',
    { ...watcher('deleted($order)'), ...order('', String.raw`#[ObservedBy([\App\Watcher::class])]`) },
    ['orders', 'logs'],
  ],
  [
    'a model event',
    '$order->update([]);',
    order('static function booted() { static::saved(fn () => Item::query()->delete()); }'),
    ['orders', 'items'],
  ],
  ['a listener that is discovered', 'event(new Paid);', { ...PAID, ...watcher('handle(Paid $event)') }, ['logs']],
  [
    'a listener in $listen',
    'Paid::dispatch();',
    { ...PAID, ...watcher('handle($any)'), ...provider('', 'protected $listen = [Paid::class => [Watcher::class]];') },
    ['logs'],
  ],
  [
    'a closure that listens',
    'event(new Paid);',
    { ...PAID, ...provider(`Event::listen(function (Paid $paid) { ${LOGS} });`) },
    ['logs'],
  ],
  ['the record that associate() gives back', 'Item::first()->invoice()->associate(1)->save();', {}, ['items']],
  [
    'a stored notification',
    'Auth::user()->notify(new Paid);',
    { 'app/Paid.php': appClass('class Paid', "function via() { return ['database']; }") },
    ['notifications'],
  ],
  [
    'what a package runs of an object that it is handed',
    String.raw`\Maatwebsite\Excel\Facades\Excel::import(new Rows, 'a.csv');`,
    ROWS,
    ['items', 'logs'],
  ],
  ["what a package's trait runs of its own object", "(new Rows)->import('a.csv');", ROWS, ['items', 'logs']],
  ['nothing of an object that another package is handed', String.raw`\Acme\Debug::dump(new Rows);`, ROWS, []],
  ['nothing for a record that is never saved', "$order->status = 'x';", {}, []],
  ['raw SQL', "DB::statement('delete from items where id in (select id from orders)');", {}, ['items']],
  [
    'the side that a literal argument chooses',
    '$this->sync($order); } function sync($order, $stores = false) { if ($stores) $order->save(); else Item::create([]);',
    {},
    ['items'],
  ],
])('what a handler writes includes %s', async (_, body, files, writes) => {
  expect(await writesOf(await shop('Order $order', body, files))).toEqual(writes);
});

const LOG_TABLE = {
  'database/migrations/2_log.php': migration("Schema::create('activity_log', fn ($t) => $t->id());"),
};
test.each([
  ['Acme\\Tracked', 'save', {}, ['orders'], ['what the trait Tracked writes']],
  ['Acme\\Tracked', 'saveQuietly', {}, ['orders'], []],
  ['Acme\\Tracked', 'refresh', {}, [], []],
  ['Spatie\\Activitylog\\Traits\\LogsActivity', 'save', LOG_TABLE, ['activity_log', 'orders'], []],
  ['Spatie\\Activitylog\\Traits\\LogsActivity', 'delete', {}, ['orders'], ['what the trait LogsActivity writes']],
  ['Spatie\\Permission\\Traits\\HasRoles', 'save', {}, ['orders'], []],
  ['Spatie\\Permission\\Traits\\HasRoles', 'delete', {}, ['orders'], ['what the trait HasRoles writes']],
  ['Laravel\\Sanctum\\HasApiTokens', 'save', {}, ['orders'], []],
])("what %s may write on a model's %s() is named or flagged", async (trait, method, files, writes, gaps) => {
  const app = await shop('Order $order', `$order->${method}();`, {
    ...order(String.raw`use \App\Kept;`),
    'app/Kept.php': appClass('trait Kept', `use \\${trait};`),
    ...files,
  });
  const reach = await app.facts('reach');
  expect([reach[0].writes, reach.gaps.map(({ reason }) => reason)]).toEqual([writes, gaps]);
});

test("a service that writes for a model's event is in the handler's reach", async () => {
  const app = await shop('Order $order', '$order->save();', {
    ...watcher('note()'),
    ...order(String.raw`static function booted() { static::saved(fn () => app(\App\Watcher::class)->note()); }`),
  });
  expect((await app.facts('reach'))[0].services.map(({ name }) => name)).toEqual(['Watcher::note']);
});

test('a route shows the abilities that its handler always demands, and reaches their policy', async () => {
  const app = await shop(
    'Order $order',
    `$this->authorize('update', $order); abort_unless(Auth::user()->can('audit'), 403);
     if ($order->status) $this->authorize('refund', $order);`,
    {
      'app/Policies/OrderPolicy.php': php`namespace App\Policies; class OrderPolicy { function update($user) { return true; } }`,
    },
  );
  expect((await app.facts('route'))[0].middleware).toEqual(['web', 'can:update,order', 'can:audit']);
  expect((await app.facts('reach'))[0].services.map(({ name }) => name)).toEqual(['OrderPolicy::update']);
});

test('middleware that is a closure is followed, and a computed list is a gap', async () => {
  const app = await shop('', '', {
    'routes/web.php': php`Route::get('shop', [App\Shop::class, 'handle']);
      Route::get('other', fn () => 1)->middleware(['auth', ...acme_guards()]);`,
    'app/Shop.php': appClass(
      'class Shop',
      `function __construct() { $this->middleware(function ($request, $next) { ${LOGS} }); } function handle() {}`,
    ),
  });
  const routes = await app.facts('route');
  expect(routes.map(({ middleware }) => middleware)).toEqual([
    ['web', 'closure at app/Shop.php:1'],
    ['web', 'auth', '(computed)'],
  ]);
  expect(gapsOf(routes)).toEqual(['routes/web.php:2 computed middleware']);
  expect(await writesOf(app)).toEqual(['logs']);
});

const FILL = "$order->fill($request->validate(['status' => 'nullable|max:255']));";
test.each([
  ['nothing', FILL, 'protected $guarded = [];', /^FAIL 1 finding/],
  ['a later default', `${FILL} $order->status = $request->status ?? '';`, 'protected $guarded = [];', /^0 findings in/],
  ['a later assignment', `${FILL} $order->status = 'x';`, 'protected $guarded = [];', /^0 findings and 1 heuristic/],
  [
    'a mutator',
    FILL,
    'protected $guarded = []; function status() { return Attribute::make(set: fn () => 1); }',
    /^0 findings and 1 heuristic/,
  ],
  [
    'a model event',
    FILL,
    "protected $guarded = []; static function booted() { static::saving(fn ($o) => $o->status ??= 'x'); }",
    /^0 findings and 1 heuristic/,
  ],
  [
    'a condition on another field',
    FILL.replace('nullable', 'nullable|required_without:id'),
    'protected $guarded = [];',
    /^0 findings in.*unresolved/,
  ],
  ['a guard that names the column', FILL, "protected $guarded = ['status'];", /^0 findings/],
  ['an upload', FILL.replace('nullable', 'image'), "protected $fillable = ['id'];", /^0 findings/],
  ['a guard', FILL, "protected $fillable = ['id'];", /^FAIL 1 finding.*\n.*validated but not fillable/],
])('audit_types, when %s stands between a rule and its column', async (_, body, members, answer) => {
  const app = await shop('Request $request, Order $order', body, { 'app/Models/Order.php': model('Order', members) });
  expect((await app.run('audit_types')).text).toMatch(answer);
});

test("a relation's key follows a custom primary key", async () => {
  const app = await shop('', '', {
    'app/Models/Invoice.php': model(
      'Invoice',
      "protected $primaryKey = 'code'; function items() { return $this->hasMany(Item::class); }",
    ),
  });
  const keys = (await app.facts('model')).flatMap(({ relations }) =>
    relations.map(({ name, foreignKey }) => `${name} ${foreignKey}`),
  );
  expect(keys).toEqual(['items invoice_code', 'invoice invoice_code', 'invoices user_id']);
});

test("a class that extends a package's model is a model when a migration makes its table", async () => {
  const app = await shop('Order $order', '$order->save(); (new Models\\Membership)->save();', {
    'app/Models/Order.php': model('Order', '', '\\Acme\\Order'),
    'app/Models/Membership.php': model('Membership', '', '\\Acme\\Membership'),
  });
  const reach = await app.facts('reach');
  expect([reach[0].writes, gapsOf(reach)]).toEqual([['orders'], ['app/Shop.php:1 what Acme\\Membership writes']]);
});
