import { expect, test } from 'vitest';
import { appWith, COMPOSER, gapsOf, php } from '../support/app.ts';

const model = (name, body = '') =>
  php`namespace App\Models; class ${name} extends \Illuminate\Database\Eloquent\Model { ${body} }`;

const club = (files) =>
  appWith({
    'database/migrations/1_tables.php': php`return new class extends Migration { function up() {
      Schema::create('pilots', function ($t) { $t->id(); });
      Schema::create('kites', function ($t) { $t->id(); $t->string('span'); });
    } };`,
    'app/Models/Pilot.php': model('Pilot', 'function kites() { return $this->hasMany(Kite::class); }'),
    'app/Models/Kite.php': model('Kite'),
    ...files,
  });

const spanUses = async (app) =>
  (await app.facts('columnUse', { table: 'kites', column: 'span' })).map((use) => `${use.access} ${use.line}`);

const FLY = php`Route::put('kites', function (Illuminate\Http\Request $request) {
  $request->get('pilot')->kites()->update(['span' => 2]);
  return $request->get('pilot')->kites->first()->span; });`;

test('a record that middleware leaves on the request is followed', async () => {
  const app = await club({
    'routes/web.php': FLY,
    'app/Badge.php': php`namespace App; class Badge { function handle($request, \Illuminate\Http\Request $own) {
      $own->attributes->add(['pilot' => Models\Pilot::first()]); } }`,
  });
  expect(await spanUses(app)).toEqual(['write 2', 'read 3']);
  const reach = await app.facts('reach');
  expect([reach[0].models, gapsOf(reach)]).toEqual([['App\\Models\\Kite'], []]);
});

test('one that comes from nowhere gives a maybe and a gap', async () => {
  const app = await club({ 'routes/web.php': FLY });
  expect(await spanUses(app)).toEqual(['maybe 2', 'maybe 3']);
  expect(gapsOf(await app.facts('reach'))).toContain('routes/web.php:1 a record of unknown class at routes/web.php:2');
});

test('a column that tracing never meets is a maybe', async () => {
  const app = await club({
    'app/Report.php': php`// $kite->span
      Acme\Report::of('sum(kites.span)');`,
  });
  expect(await spanUses(app)).toEqual(['maybe 2']);
});

test('a mutator writes its column, also in a model with default attributes', async () => {
  const body =
    "protected $attributes = ['id' => 1];\n function setSpanAttribute($v) { $this->attributes['span'] = $v; }";
  expect(await spanUses(await club({ 'app/Models/Kite.php': model('Kite', body) }))).toEqual(['write 2']);
});

test('SQL that grows by clauses is read clause by clause, and computed SQL is a gap', async () => {
  const app = await club({
    'routes/web.php': php`Route::get('kites', function ($a) { $sql = 'select span from kites where 1';
      if ($a) { $sql .= ' and id > 1'; } if ($a) { $sql .= ' and id > 2'; } if ($a) { $sql .= ' and id > 3'; }
      if ($a) { $sql .= ' order by span'; }
      return DB::select($sql); });
      Route::get('any', fn () => DB::select(file_get_contents('report.sql')));`,
  });
  expect(await spanUses(app)).toEqual(['read 1', 'read 3']);
  const reach = await app.facts('reach');
  expect([reach[0].tables, gapsOf(reach)]).toEqual([['kites'], ['routes/web.php:5 computed SQL in routes/web.php']]);
});

test('a service in a property that no class declares is followed', async () => {
  const app = await club({
    'routes/web.php': php`Route::get('kites', App\Shelf::class);`,
    'app/Shelf.php': php`namespace App; class Shelf { function __construct(Stock $stock) { $this->stock = $stock; }
      function __invoke() { return $this->stock->list(); } }`,
    'app/Stock.php': php`namespace App; class Stock { function list() { return Models\Kite::all(); } }`,
  });
  expect((await app.facts('reach'))[0].models).toEqual(['App\\Models\\Kite']);
});

test.each([
  ['^10.0', undefined, '/last'],
  ['^12.0', 'v12.28.1', '/last'],
  ['^12.0', 'v12.29.0', '/first'],
  ['^12.0', undefined, '/first'],
])('a name that two addresses have, in Laravel %s locked at %s, leads to %s', async (wanted, version, path) => {
  const app = await appWith({
    'composer.json': { ...COMPOSER, require: { 'laravel/framework': wanted } },
    ...(version && { 'composer.lock': JSON.stringify({ packages: [{ name: 'laravel/framework', version }] }) }),
    'routes/web.php': php`Route::post('first', fn () => 1)->name('save'); Route::post('last', fn () => 1)->name('save');`,
  });
  expect((await app.facts('route')).filter(({ name }) => name === 'save').map((route) => route.path)).toEqual([path]);
});

test("the framework's provider does not register the app's namesake", async () => {
  const app = await appWith({
    'config/app.php': php`return ['providers' => [Illuminate\Broadcasting\BroadcastServiceProvider::class,
      // App\Providers\BroadcastServiceProvider::class,
    ]];`,
    'app/Providers/BroadcastServiceProvider.php': php`namespace App\Providers;
      class BroadcastServiceProvider extends \Illuminate\Support\ServiceProvider {
        function boot() { \Broadcast::routes(); require base_path('routes/channels.php'); } }`,
  });
  expect(gapsOf(await app.facts('route'))).toEqual([]);
});
