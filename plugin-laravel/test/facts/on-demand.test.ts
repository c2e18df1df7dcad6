import { expect, test } from 'vitest';
import { appWith, FIXTURE, gapsOf, open, php } from '../support/app.ts';
import { appClass, model, shop } from '../support/shop.ts';

const KINDS = ['route', 'model', 'table', 'screen', 'call', 'reach', 'rule', 'columnUse'];

async function stated(app, kind, query = {}) {
  const facts = await app.facts(kind, query);
  return { facts: [...facts], gaps: facts.gaps };
}

test('each kind of fact is the same when it is asked first as when all of the code has been read', async () => {
  const whole = await open(FIXTURE);
  await whole.facts('columnUse', {});
  for (const kind of KINDS) {
    const first = await stated(await open(FIXTURE), kind);
    expect(first.facts, kind).not.toEqual([]);
    expect(first, kind).toEqual(await stated(whole, kind));
  }
});

test('one handler reaches the same when it is asked for alone', async () => {
  const [whole, narrow] = [await open(FIXTURE), await open(FIXTURE)];
  const all = await whole.facts('reach');
  expect(all.length).toBeGreaterThan(10);
  for (const { file, line } of all.toReversed()) {
    const { facts } = await stated(narrow, 'reach', { handlers: [{ file, line }] });
    expect(facts).toEqual(all.filter((reach) => reach.file === file && reach.line === line));
  }
});

test("one handler's rules are the same when they are asked for alone", async () => {
  const [whole, narrow] = [await open(FIXTURE), await open(FIXTURE)];
  const all = await whole.facts('rule');
  const demands = (rules) => rules.map(({ file, line, field, text, table }) => ({ file, line, field, text, table }));
  const handlers = all.flatMap((rule) => rule.handlers);
  expect(handlers.length).toBeGreaterThan(10);
  for (const { file, line } of handlers) {
    const own = all.filter((rule) => rule.handlers.some((one) => one.file === file && one.line === line));
    const alone = demands(await narrow.facts('rule', { handlers: [{ file, line }] }));
    expect(new Set(alone)).toEqual(new Set(demands(own)));
  }
});

const register = (call) => `function register() { $this->app->${call}; }`;

test.each([
  ['a class', 'Billing::class', '', register('singleton(\n Billing::class,\n Cards::class)')],
  [
    'after a comment',
    'Billing::class',
    '',
    register('bind( // Cards, for now; cash later\n Billing::class, Cards::class)'),
  ],
  ['an alias', 'Billing::class', String.raw`use App\Billing as Pay;`, register('bind(Pay::class, Cards::class)')],
  ['a string', 'Billing::class', '', register(String.raw`bind('App\\Billing', Cards::class)`)],
  ['a key', "'shop.billing'", '', register('scoped("shop.billing", fn () => new Cards)')],
  ['a key that ends in no word', "'billing!'", '', register("bind('billing!', Cards::class)")],
  ['a list with comments', 'Billing::class', '', 'public $bindings = [Billing::class // for now\n => Cards::class];'],
  ['a list', 'Billing::class', '', 'public array $singletons = [Billing::class => Cards::class];'],
])('the last provider that binds %s is found', async (_, wanted, imports, member) => {
  const app = await shop('', `app(${wanted})->bill();`, {
    'app/Early.php': appClass('class Early', register(`bind(${wanted}, Cash::class)`)),
    'app/Late.php': php`namespace App; ${imports} class Late { ${member} }`,
    'app/Billing.php': appClass('interface Billing', 'function bill();'),
    'app/Cash.php': appClass('class Cash implements Billing', 'function bill() { Item::all(); }'),
    'app/Cards.php': appClass('class Cards implements Billing', 'function bill() { Invoice::all(); }'),
  });
  const [{ models }] = await app.facts('reach');
  expect(models).toEqual(['App\\Models\\Invoice']);
});

test('a gate is found whose name follows a comment', async () => {
  const define = `\\Gate::define( /* Owners, only; see below */ 'bill', fn () => Invoice::create([]));`;
  const app = await shop('', String.raw`\Gate::authorize('bill');`, {
    'app/Provider.php': appClass('class Provider', `function boot() { ${define} }`),
  });
  const [{ writes }] = await app.facts('reach');
  expect(writes).toEqual(['invoices']);
});

test("a syntax error is a gap in the models when it lies in a model's trait, not when its file only names Model", async () => {
  const head = String.raw`namespace App; use Illuminate\Database\Eloquent\Model;`;
  const app = await appWith({
    'app/Kite.php': php`${head} class Kite
      extends Model {}`,
    'app/Models/Boat.php': model('Boat', String.raw`use \App\Floats;`),
    'app/Floats.php': php`namespace App; trait Floats { function float() { ) } }`,
    'app/Printer.php': php`${head} class Printer { function print(Model $model) { ) } }`,
  });
  const models = await app.facts('model');
  expect(models.map(({ table }) => table)).toEqual(['kites', 'boats']);
  expect(gapsOf(models)).toEqual(['app/Floats.php:1 syntax error']);
});

test.each([[['preview', 'sync']], [['sync', 'preview']]])(
  "a handler's default is not taken from another handler that calls it, with the routes %j",
  async (names) => {
    const routes = names.map((name) => String.raw`Route::post('${name}/{save?}', [App\Shop::class, '${name}']);`);
    const app = await shop('', '', {
      'routes/web.php': php`${routes.join('\n')}`,
      'app/Shop.php': appClass(
        'class Shop',
        `function preview() { $this->sync(); }
        function sync($save = false) { if ($save) Order::create([]); }`,
      ),
    });
    const reach = (await app.facts('reach')).toSorted((one, other) => one.line - other.line);
    expect(reach.map(({ writes }) => writes)).toEqual([[], ['orders']]);
  },
);

test.each([
  'Class Kite Extends Model',
  'class Kite /* flies */ extends Model',
  'class\nKite extends Model',
  'class Kite extends\nModel',
])('a model outside Models is found when it is declared as %j', async (declaration) => {
  const app = await appWith({
    'app/Kite.php': php`namespace App; use Illuminate\Database\Eloquent\Model; ${declaration} {}`,
  });
  expect((await app.facts('model')).map(({ name }) => name)).toEqual(['App\\Kite']);
});

test.each([
  [String.raw`use Illuminate\Database\Eloquent\Model as Base;`, 'Base'],
  ['use Illuminate\\Database\\Eloquent\\{\nBuilder,\nModel\n};', 'Model'],
  [String.raw`use Spatie\Permission\Models\Role;`, 'Role'],
  ['', String.raw`\Illuminate\Database\Eloquent\Model`],
])('a model outside Models is found after %j, with the parent %s', async (imports, parent) => {
  const app = await appWith({ 'app/Kite.php': php`namespace App; ${imports}${'\n'}class Kite extends ${parent} {}` });
  expect((await app.facts('model')).map(({ name }) => name)).toEqual(['App\\Kite']);
});

test('a class that only mentions models is not parsed for them', async () => {
  const app = await appWith({
    'app/Job.php': php`namespace App; use Illuminate\Database\Eloquent\Model;${'\n'}class Job extends Task { broken(`,
  });
  expect((await app.facts('model')).gaps).toEqual([]);
});
