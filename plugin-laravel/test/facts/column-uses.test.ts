import { expect, test } from 'vitest';
import { gapsOf, php } from '../support/app.ts';
import { appClass, migration, model, shop } from '../support/shop.ts';

async function usesOf(app, table = 'invoices', column = 'status') {
  const uses = await (await app).facts('columnUse', { table, column });
  return uses.map(({ access, file, line }) => `${access} ${file.split('/').at(-1).split('.')[0]}:${line}`);
}

test.each([
  ['read', '$invoice->status'],
  ['write', "$invoice->status = 'paid'"],
  ['write', "$invoice->update(['status' => 1])"],
  ['write', "new Invoice(['status' => 1])"],
  ['write', "$data = ['note' => 1]; $data['status'] = 2; Invoice::create($data)"],
  ['write', "Invoice::create($request->only('status'))"],
  ['write', "DB::update('update invoices set status = 1 where id = 2')"],
  ['read', "Invoice::query()->when($x, fn ($q) => $q->where('status', 1))"],
  ['read', "Invoice::whereStatus('paid')"],
  ['read', "Invoice::where([['status', '>', 1]])"],
  ['read', "Invoice::selectRaw('count(*), status')"],
  ['read', "Item::whereHas('invoice', fn ($q) => $q->whereIn('status', []))"],
  ['read', "Item::with('invoice:id,status')"],
  ['read', "DB::table('orders')->join('invoices as i', 'i.id', 'orders.id')->pluck('i.status')"],
  ['read', "DB::table('invoices')->first()->status"],
  ['read', 'Item::find(1)?->invoice?->status'],
  ['read', 'foreach (Auth::user()->invoices as $each) echo $each->status'],
  ['read', '$request->user()->invoices()->get()->map(fn ($each) => $each->status)'],
  ['read', "Invoice::all()->groupBy('status')"],
  ['read', '/** @var Invoice $found */ $found = mystery(); $found->status'],
  ['read', 'if ($x instanceof Invoice) $x->status'],
  ['read', '($x ? $order : $invoice)->status'],
  ['read', "$request->validate(['state' => 'exists:invoices,status'])"],
  ['maybe', '$x->status'],
  ['maybe', "$x->where('status', 1)"],
  ['maybe', "$x->status + $request->status + $request['status']"],
  ['maybe', 'Invoice::create($x)'],
  [undefined, '$order->status'],
  [undefined, "Order::where('status', 1)->update(['status' => 2])"],
  [undefined, "$invoice->items()->where('status', 1)"],
  [undefined, "$request->status . $request->input('status')"],
  [undefined, "return ['status' => 'ok']"],
  [undefined, 'Order::create($x)'],
])('%s: %s', async (access, code) => {
  const app = shop('Request $request, Invoice $invoice, Order $order, $x', `\n${code};`);
  expect(await usesOf(app)).toEqual(access ? [`${access} Shop:2`] : []);
});

test('values are followed through services, interfaces, traits, resources and untyped parameters', async () => {
  const app = shop('Ledger $ledger', '\n return new Shown($ledger->latest());', {
    'app/Ledger.php': appClass('interface Ledger', 'function latest();'),
    'app/SqlLedger.php': appClass(
      'class SqlLedger implements Ledger',
      `use Closes;
      function __construct(private Finder $finder) {}
      function latest() { return $this->close($this->finder->find()); }`,
    ),
    'app/Closes.php': appClass('trait Closes', '\n function close($it) { $it->status = 1; return $it; }'),
    'app/Finder.php': `${php`namespace App; use App\Models\Invoice as Bill;`} /** @extends Repository<Bill> */ class Finder extends Repository {}`,
    'app/Repository.php': appClass(
      'abstract class Repository',
      String.raw`function find(): \Illuminate\Database\Eloquent\Model {}`,
    ),
    'app/Shown.php': appClass(
      String.raw`class Shown extends \Illuminate\Http\Resources\Json\JsonResource`,
      `
      function toArray($request) { return ['status' => $this->status]; }`,
    ),
  });
  expect(await usesOf(app)).toEqual(['write Closes:2', 'read Shown:2']);
  expect(await usesOf(app, 'orders')).toEqual([]);
});

test('code that no route reaches counts: scopes, builders, events, factories and lists', async () => {
  const app = shop('', '', {
    'app/Models/Invoice.php': model(
      'Invoice',
      String.raw`
      protected $fillable = ['status'];
      function scopePaid($query) { $query->where('status', 1); }
      static function booted() { static::creating(function ($new) { $new->status = 0; }); }
      function newEloquentBuilder($query) { return new \App\Invoices($query); }`,
    ),
    'app/Invoices.php': appClass(
      String.raw`class Invoices extends \Illuminate\Database\Eloquent\Builder`,
      `
      const SORTS = ['state' => 'invoices.status'];
      function open() { return $this->whereNull('status'); }`,
    ),
    'database/factories/InvoiceFactory.php': appClass(
      String.raw`class InvoiceFactory extends \Illuminate\Database\Eloquent\Factories\Factory`,
      `
      function definition() { return ['status' => 0]; }
      function paid(): static { return $this->state(fn () => ['status' => 1]); }`,
    ),
  });
  expect(await usesOf(app)).toEqual([
    'maybe Invoices:2',
    'read Invoices:3',
    'maybe Invoice:2',
    'read Invoice:3',
    'write Invoice:4',
    'write InvoiceFactory:2',
    'write InvoiceFactory:3',
  ]);
  expect(await usesOf(app, 'orders')).toEqual([]);
});

test('each array that may be written counts', async () => {
  const app = shop(
    'Invoice $invoice, $x',
    `
    if ($x) $data = ['status' => 1];
    else $data = ['status' => 2];
    $invoice->update($data);`,
  );
  expect(await usesOf(app)).toEqual(['write Shop:2', 'write Shop:3']);
});

test("a base model's use belongs to each heir's table", async () => {
  const app = shop(String.raw`\App\Models\Document $document`, '\n$document->status;', {
    'app/Models/Document.php': model('Document').replace('class', 'abstract class'),
    'app/Models/Invoice.php': model('Invoice', '', 'Document'),
    'app/Models/Order.php': model('Order', '', 'Document'),
  });
  expect([await usesOf(app), await usesOf(app, 'orders'), await usesOf(app, 'items')]).toEqual([
    ['read Shop:2'],
    ['read Shop:2'],
    [],
  ]);
});

test('templates count, through includes, components and shared data', async () => {
  const app = shop(
    'Order $order',
    "View::share('top', Invoice::first()); return view('list', compact('order'))->with('all', Invoice::paginate());",
    {
      'resources/views/list.blade.php': `{{ $order->status }} {{-- {{ $top->status }} --}} @{{ $top->status }}
      @forelse ($all as $one) @include('parts.row') <x-status-badge
        :of="$one" /> @empty @endforelse
      {!! $top->status !!}`,
      'resources/views/parts/row.blade.php': '<td>\n@if ($one->status === ")") x @endif',
      'resources/views/components/status-badge.blade.php': '@php\n// why\n$text = $of->status\n@endphp',
      'resources/views/mail.blade.php': '{{ $anything->status }}',
    },
  );
  expect(await usesOf(app)).toEqual(['read status-badge:3', 'read list:4', 'maybe mail:1', 'read row:2']);
});

test('recursion and a syntax error cost nothing else', async () => {
  const app = await shop(
    'Invoice $invoice',
    '\n$this->handle($invoice); (new Broken)->run($invoice); $invoice->status;',
    {
      'app/Broken.php': appClass(
        'class Broken',
        '\nfunction bad() { $a = ; }\nfunction run($it) { $it->status = $this->run($it); }',
      ),
    },
  );
  expect(await usesOf(app)).toEqual(['write Broken:3', 'read Shop:2']);
  expect(gapsOf(await app.facts('columnUse', { table: 'invoices', column: 'status' }))).toEqual([
    'app/Broken.php:2 syntax error',
  ]);
});

test("a value of either class does not lend one class's columns to the other's method", async () => {
  const label = '\nfunction label() { return $this->status; }';
  const app = await shop('Order $order, Invoice $invoice', '(rand() ? $order : $invoice)->label();', {
    'app/Models/Order.php': model('Order', label),
    'app/Models/Invoice.php': model('Invoice', label),
  });
  expect(await usesOf(app)).toEqual(['read Invoice:2']);
  expect(await usesOf(app, 'orders')).toEqual(['read Order:2']);
});

test('a name is not credited to a function in another file', async () => {
  const app = await shop('', "(new Lister)->fetch(['status']);", {
    'app/Lister.php': appClass('class Lister', 'function fetch($fields) { return Invoice::query()->get($fields); }'),
  });
  expect([...(await app.facts('columnUse', { table: 'invoices', column: 'status' }))]).toEqual([
    { table: 'invoices', column: 'status', access: 'read', file: 'app/Shop.php', line: 1 },
  ]);
});

test.each([
  ["'driver' => 'token', 'provider' => 'users'", 'users', 'api_token', true],
  ["'driver' => 'token', 'provider' => 'rows', 'storage_key' => 'status'", 'orders', 'status', true],
  ["'driver' => 'sanctum', 'provider' => 'users'", 'users', 'api_token', false],
])('a guard with %s, and %s.%s', async (guard, table, column, isRead) => {
  const app = await shop('', '', {
    'database/migrations/2_token.php': migration("Schema::table('users', fn ($t) => $t->string('api_token'));"),
    'config/auth.php': php`return ['guards' => [
      'api' => [${guard}]],
      'providers' => ['users' => ['model' => App\Models\User::class], 'rows' => ['table' => 'orders']]];`,
  });
  const read = { table, column, access: 'read', file: 'config/auth.php', line: 2, symbol: 'guard api' };
  expect([...(await app.facts('columnUse', { table, column }))]).toEqual(isRead ? [read] : []);
});

test.each([
  `<?= '<?xml version="1.0" encoding="UTF-8"?>' ?>`,
  String.raw`<?php echo "<?xml version=\"1.0\" ?>"; /* ?> */ ?>`,
  "<?php // the feed's head ?> it's text",
  "<?php echo <<<XML\n<?xml it's ?>\nXML; ?>",
])('a template is read on after %s', async (head) => {
  const app = await shop('', '', {
    'resources/views/feed.blade.php': `${head}\n{{ App\\Models\\Item::first()->name }}`,
  });
  const uses = await app.facts('columnUse', { table: 'items', column: 'name' });
  expect([uses.map(({ access, line }) => [access, line]), uses.gaps]).toEqual([
    [['read', head.split('\n').length + 1]],
    [],
  ]);
});

test.each([
  ['a string', "'note'", 'Invoice::pluck($given);', 'read'],
  ['a key', "['note' => 1]", 'Invoice::create($given);', 'write'],
  ['a string that is passed on', "'note'", '$this->inner($given);', 'read'],
])('each caller that gives a helper the same column as %s uses it', async (_, given, body, access) => {
  const app = await shop('', `\nnew Helper(${given});\nnew Helper(${given});`, {
    'app/Helper.php': appClass(
      'class Helper',
      `function __construct($given) { ${body} } function inner($name) { Invoice::pluck($name); }`,
    ),
  });
  const uses = await app.facts('columnUse', { table: 'invoices', column: 'note' });
  expect(uses.map((use) => `${use.access} ${use.file}:${use.line}`)).toEqual([
    `${access} app/Shop.php:2`,
    `${access} app/Shop.php:3`,
  ]);
});

test("a label beside a helper's column is no use of it", async () => {
  const app = shop('', "Helper::sum('note', 'Add a note');\nHelper::sum(\n'note',\n'Add a note');", {
    'app/Helper.php': appClass('class Helper', 'static function sum($column, $label) { Invoice::sum($column); }'),
  });
  expect(await usesOf(app, 'invoices', 'note')).toEqual(['read Shop:1', 'read Shop:3']);
});

test.each([
  ["['order' => $order, 'bill' => $bill] = ['bill' => $invoice, 'order' => Order::first()];", '$bill'],
  ['[, $bill] = [Order::first(), $invoice];', '$bill'],
  ['', String.raw`app('App\Finder')->last()`],
  ['', String.raw`app('App\Finder'::class)->last()`],
])('a record keeps its model through %s %s', async (before, record) => {
  const app = await shop('Invoice $invoice', `${before}\n${record}->status;`, {
    'app/Finder.php': appClass('class Finder', 'function last() { return Invoice::first(); }'),
  });
  expect(await usesOf(app)).toEqual(['read Shop:2']);
});

test.each([
  ["$invoice->{'sta' . 'tus'};", 'read'],
  ["$invoice->{'sta' . 'tus'} = 1;", 'write'],
  ["$invoice->{'up' . 'date'}(['status' => 1]);", 'write'],
  ['$this->{$invoice->status};', 'read'],
  ['self::{$invoice->status}();', 'read'],
])('the code in a computed name counts, as in %s', async (body, access) => {
  expect(await usesOf(shop('Invoice $invoice', `\n${body}`))).toEqual([`${access} Shop:2`]);
});
