import { expect, test } from 'vitest';
import { gapsOf, php } from '../support/app.ts';
import { appClass, shop } from '../support/shop.ts';

test('a handler reaches what it really calls, through bindings and jobs', async () => {
  const app = await shop(
    'Billing $billing',
    `$billing->bill(); Remind::dispatch(1);
    Gone::now();
    return inertia('Shop', ['rows' => Order::all()->map(fn ($order) => ['url' => route('shop', $order)])]);`,
    {
      'app/Provider.php': php`namespace App; class Provider { function register() { $this->app->bind(Billing::class, fn () => new Cards); } }`,
      'app/Billing.php': appClass('interface Billing', 'function bill();'),
      'app/Cash.php': appClass('class Cash implements Billing', 'function bill() { Item::all(); }'),
      'app/Cards.php': appClass(
        'class Cards implements Billing',
        '\nfunction bill() { Invoice::create([]); } function unused() { User::all(); }',
      ),
      'app/Remind.php': appClass('class Remind', "function handle() { DB::table('reminders')->insert(['a' => 1]); }"),
    },
  );
  const reach = await app.facts('reach');
  expect([...reach]).toEqual([
    {
      file: 'app/Shop.php',
      line: 1,
      services: [
        { name: 'Cards::bill', file: 'app/Cards.php', line: 2 },
        { name: 'Remind::handle', file: 'app/Remind.php', line: 1 },
      ],
      models: ['App\\Models\\Order', 'App\\Models\\Invoice'],
      tables: ['reminders'],
      links: { 'rows.*.url': 'shop' },
    },
  ]);
  expect(gapsOf(reach)).toEqual(['app/Shop.php:2 class App\\Gone not found']);
});

test('links are followed into a collection, unless its items disagree', async () => {
  const app = await shop(
    '',
    `$rows = collect();
    $rows->push(['url' => ['store' => route('notes.store'), 'pin' => route('notes.pin')]]);
    $rows->push(['url' => ['store' => route('calls.store'), 'dial' => route('calls.dial')]]);
    return inertia('Shop', ['rows' => $rows]);`,
  );
  expect((await app.facts('reach')).map(({ links }) => links)).toEqual([
    { 'rows.*.url.pin': 'notes.pin', 'rows.*.url.dial': 'calls.dial' },
  ]);
});
