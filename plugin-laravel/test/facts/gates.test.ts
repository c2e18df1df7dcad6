import { expect, test } from 'vitest';
import { php } from '../support/app.ts';
import { appClass, model, shop } from '../support/shop.ts';

const WRITE = 'Invoice::create([])';
const ASK = String.raw`\Gate::authorize('bill');`;
const provider = (code) => ({
  'app/Provider.php': appClass(
    String.raw`use Illuminate\Support\Facades\Gate; class Provider`,
    `const BILL = 'bill'; function boot($gate) { ${code}; } function check() { ${WRITE}; }`,
  ),
});
const FILES = {
  'app/Rules.php': appClass('class Rules', `function bill() { ${WRITE}; } function update() { ${WRITE}; }`),
  'app/MayBill.php': appClass('class MayBill', `function __invoke() { ${WRITE}; } function handle() {}`),
  'app/Strict.php': appClass('class Strict', `function before() { ${WRITE}; } function bill() {}`),
  'app/Right.php': appClass('enum Right: string', "case Charge = 'bill';"),
};

async function reachOf(asks, files) {
  const reach = await (await shop('Order $order, $anyone', asks, { ...FILES, ...files })).facts('reach');
  return [reach[0].writes, reach.gaps.map(({ reason }) => reason)];
}

test.each([
  [`Gate::define(ability: 'bill', callback: fn () => ${WRITE})`, ASK],
  [`Gate::define(callback: fn ($a, $b) => ${WRITE}, ability: 'bill')`, ASK],
  [`Gate::define(self::BILL, fn () => ${WRITE})`, ASK],
  [`Gate::define(Right::Charge, fn () => ${WRITE})`, String.raw`\Gate::authorize(Right::Charge);`],
  [`Gate::define(Right::Charge->value, fn () => ${WRITE})`, String.raw`\Gate::allows(Right::Charge->value);`],
  ["Gate::define('bill', [Rules::class, 'bill'])", "Auth::user()->canAny(['bill']);"],
  ["Gate::define('bill', Rules::class . '@bill')", "$anyone->can('bill');"],
  ["Gate::define('bill', MayBill::class)", "$this->authorizeForUser($anyone, 'bill');"],
  ["Gate::define('bill', $this->check(...))", ASK],
  ["Gate::define('bill', [Strict::class, 'bill'])", ASK],
  ["Gate::define('bill', fn ($user) => $user->invoices()->create([]))", ASK],
  ["Gate::resource('orders', Rules::class)", "$this->authorize('orders.update');"],
  ["Gate::resource('orders', Rules::class, ['pay' => 'bill'])", "$this->authorize('orders.pay');"],
  [`Gate::before(fn () => ${WRITE})`, ASK],
  [`$gate->after(fn () => ${WRITE})`, ASK],
  ['Gate::policy(policy: Rules::class, class: Order::class)', "$this->authorize(arguments: $order, ability: 'bill');"],
])('what %s writes is seen', async (code, asks) => {
  expect(await reachOf(asks, provider(code))).toEqual([['invoices'], []]);
});

test.each([
  ['outside a class', { 'routes/gates.php': php`Gate::define('bill', fn () => App\Models\Invoice::create([]));` }],
  [
    'a policy beside the models',
    {
      'app/Models/Policies/OrderPolicy.php': php`namespace App\Models\Policies; class OrderPolicy extends \App\Rules {}`,
    },
  ],
  [
    "a parent's policy",
    {
      'app/Models/Order.php': model('Order', '', 'Sale'),
      'app/Models/Sale.php': model('Sale'),
      ...provider(String.raw`Gate::policy(Models\Sale::class, Rules::class)`),
    },
  ],
])('an ability is decided by %s', async (_, files) => {
  expect(await reachOf("$this->authorize('bill', $order);", files)).toEqual([['invoices'], []]);
});

test.each([
  [`foreach (rights() as $right) Gate::define($right, fn () => ${WRITE})`, ['the gate bill']],
  ['foreach (rights() as $right) Gate::define($right, fn () => true)', []],
  [`Gate::define('bill', fn () => true); Gate::define($right, fn () => ${WRITE})`, []],
  ["Gate::define('bill', $callback)", ['the gate bill']],
  ['Gate::before($callback)', ['what runs before or after a gate']],
  ['Gate::guessPolicyNamesUsing(fn ($class) => rules($class))', ['the policy of Order']],
  [`Feature::define($flag, fn () => ${WRITE}); Queue::before(fn () => ${WRITE})`, []],
  [`Gate::define(Right::Charge->name, fn () => ${WRITE})`, []],
])('%s writes nothing that is known, and leaves the gaps %j', async (code, gaps) => {
  expect(await reachOf("$this->authorize('bill', $order);", provider(code))).toEqual([[], gaps]);
});

test('what a hook only reads is not in the reach of every route', async () => {
  const app = await shop('', ASK, provider('Gate::before(fn () => Invoice::count() > 1)'));
  expect((await app.facts('reach'))[0].models).toEqual([]);
});
