import { expect, test } from 'vitest';
import { gapsOf } from '../support/app.ts';
import { appClass, migration, shop } from '../support/shop.ts';

const rulesOf = async (app) => (await app).facts('rule');
const ties = (rules) =>
  rules.map(({ field, text, table, column, nullable }) =>
    [field, text, table, column, nullable && 'null'].filter(Boolean).join(' '),
  );

test("a form request's rules are tied to the parent's and the children's tables", async () => {
  const rules = await rulesOf(
    shop(
      'Form $request',
      `$data = $request->validated(); $invoice = Invoice::create($data);
      foreach ($data['items'] as $item) $invoice->items()->create($item);`,
      {
        'app/BaseForm.php': appClass(
          String.raw`abstract class BaseForm extends \Illuminate\Foundation\Http\FormRequest`,
          `
      const MOST = 40; function rules() { return ['note' => 'nullable|max:'.self::MOST]; }`,
        ),
        'app/Form.php': appClass(
          'class Form extends BaseForm',
          `function rules() {
      $rules = [...parent::rules(), 'items.*.name' => ['required', 'string'], 'status' => Rule::in(['a', 'b'])];
      if ($this->isMethod('PUT')) $rules['status'] = 'required|in:c';
      return array_merge($rules, ['agreed' => 'accepted']); }`,
        ),
      },
    ),
  );
  expect(ties(rules)).toEqual([
    'note nullable|max:40 invoices null',
    'items.*.name required|string items',
    'status in:a,b invoices',
    'status required|in:c invoices',
    'agreed accepted',
  ]);
  expect(rules[0]).toMatchObject({
    file: 'app/BaseForm.php',
    line: 2,
    maxLength: 40,
    handlers: [{ file: 'app/Shop.php', line: 1 }],
  });
});

test("a service's rules follow a field that the controller renamed", async () => {
  const rules = await rulesOf(
    shop('Request $request', "(new Save)->execute(['text' => $request->input('label'), 'status' => 'new']);", {
      'app/Save.php': appClass(
        'class Save',
        `function rules() { return ['text' => 'max:99', 'status' => 'string']; }
      function execute(array $data) { $this->data = $data; Validator::make($data, $this->rules())->validate(); $this->store(); }
      function store() { Invoice::create(['note' => $this->value('text'), 'status' => $this->data['status']]); }
      function value($key) { return empty($this->data[$key]) ? null : $this->data[$key]; }`,
      ),
    }),
  );
  expect(ties(rules)).toEqual(['text max:99 invoices note null', 'status string']);
  expect(rules[1].likelyTables).toEqual([]);
});

test.each([
  ['$invoice->note = $request->note', 'note nullable invoices null'],
  ["$invoice->note = $request->note ?? ''", 'note nullable invoices'],
  ["if ($request->filled('note')) $invoice->note = $request->note", 'note nullable invoices'],
  ["$invoice->update(array_filter(['note' => $request->note], fn ($v) => $v !== null))", 'note nullable invoices'],
  [
    '$this->put($invoice, $request->note); } function put($to, $note) { $to->note = $note',
    'note nullable invoices null',
  ],
  [
    'if ($request->note) $this->put($invoice, $request->note); } function put($to, $note) { $to->note = $note',
    'note nullable invoices',
  ],
  ["$invoice->fill($request->except('note'))", 'note nullable null'],
  ['$invoice->note = md5($request->note)', 'note nullable null'],
])('%s', async (code, expected) => {
  const app = shop(
    'Request $request, Invoice $invoice',
    `$rules = ['note' => 'nullable']; $this->validate($request, $rules); ${code};`,
  );
  expect(ties(await rulesOf(app))).toEqual([expected]);
});

test.each([
  ["'required|integer|between:1,9'", { required: true, type: 'integer', min: 1, max: 9 }],
  ["'string|size:2'", { type: 'string', maxLength: 2 }],
  ["['regex:/a|b/', 'nullable']", { nullable: true, bounded: true }],
  ["'image|max:500'", { type: 'file', bounded: true }],
  ["[Rule::unique('users')->ignore(1), fn () => 1]", { unique: true, bounded: true }],
  ['[Rule::in(mystery())]', { bounded: true }],
])('%s demands %j', async (written, expected) => {
  const [{ field, text, handlers, file, line, likelyTables, ...demands }] = await rulesOf(
    shop('Request $request', `$request->validate(['a' => ${written}]);`),
  );
  expect(demands).toEqual(expected);
});

test('computed rules are a gap, and an unrouted request still has its rules', async () => {
  const rules = await rulesOf(
    shop('Request $request', '\n$request->validate(mystery());', {
      'app/Spare.php': appClass(
        String.raw`class Spare extends \Illuminate\Foundation\Http\FormRequest`,
        "function rules() { return ['a' => 'string']; }",
      ),
    }),
  );
  expect(rules.map(({ field, handlers }) => ({ field, handlers }))).toEqual([{ field: 'a', handlers: [] }]);
  expect(gapsOf(rules)).toEqual(['app/Shop.php:2 computed rules']);
});

const STORE = '$invoice->note = $request->note;';
test.each([
  [`if ($request->note !== null && $invoice->id) ${STORE}`, 'PASS'],
  [`if (is_null($request->note)) {} else ${STORE}`, 'PASS'],
  [`if (! $request->filled('note')) return; ${STORE}`, 'PASS'],
  [`if (isset($request['note'])) ${STORE}`, 'PASS'],
  [`if ($request->note !== 'keep') ${STORE}`, 'FAIL'],
  [`if (empty($request->note)) ${STORE}`, 'FAIL'],
  [`if ($request->note) {} ${STORE}`, 'FAIL'],
  ["$invoice->update(array_filter(['note' => $request->note], fn ($v) => $v !== ''));", 'FAIL'],
  [`if ($request->note || $invoice->id) ${STORE}`, undefined],
  [`if (mystery($request->note)) ${STORE}`, undefined],
  ["$invoice->update(array_filter(['note' => $request->note], fn ($v) => mystery($v)));", undefined],
])('a null under %s gives the verdict %s', async (code, expected) => {
  const app = await shop(
    'Request $request, Invoice $invoice',
    `$request->validate(['note' => 'nullable|max:20']); ${code}`,
  );
  const { text, verdict } = await app.run('audit_types');
  expect([verdict, text.includes('note: a condition may or may not keep a null from invoices.note')]).toEqual([
    expected,
    !expected,
  ]);
});

test('a computed size is neither a finding nor a pass', async () => {
  const app = await shop(
    'Request $request',
    `Order::create($request->validate(['code' => 'required|max:300', 'total' => 'numeric|max:99999999', 'status' => 'required|max:'.mystery()]));`,
    {
      'database/migrations/2_more.php': migration(`Schema::table('orders', function ($t) {
        $t->string('code', mystery()); $t->decimal('total', mystery(), 2); });`),
    },
  );
  const { text, verdict } = await app.run('audit_types');
  expect([verdict, ...text.split('\n')]).toEqual([
    undefined,
    '0 findings in 3 rules (3 tied to a column), 3 unresolved',
    'unresolved (3):',
    '  app/Shop.php:1 code: not compared with the computed size of orders.code',
    '  app/Shop.php:1 total: not compared with the computed size of orders.total',
    '  app/Shop.php:1 status: a computed part of it is not compared with orders.status',
  ]);
});

test("a finding on an integer's range names the database that it is true of", async () => {
  const app = await shop('Request $request', "Order::create($request->validate(['rank' => 'integer|max:200']));", {
    'database/migrations/2_more.php': migration("Schema::table('orders', fn ($t) => $t->tinyInteger('rank'));"),
  });
  expect((await app.run('audit_types')).text).toContain('rank: larger than the column (200 > 127 on MySQL)');
});

test.each([
  ['$request->note ?? $request->status', [undefined, true]],
  ["$request->note ?? ($request->status ?? '')", [undefined, undefined]],
])('a null is not sure to be stored where another field stands in, as in %s', async (value, expected) => {
  const body = `$request->validate(['note' => 'nullable']); $invoice->note = ${value};`;
  const [rule] = await rulesOf(shop('Request $request, Invoice $invoice', body));
  expect([rule.nullable, rule.isNullUnknown]).toEqual(expected);
});
