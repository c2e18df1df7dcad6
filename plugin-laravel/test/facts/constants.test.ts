import { expect, test } from 'vitest';
import { php } from '../support/app.ts';
import { appClass, shop } from '../support/shop.ts';

/** These name no model, and are many enough that a question traces only some of the app. */
const plain = (code) => php`namespace App; ${code}`;
const FILES = {
  ...Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`app/Other${n}.php`, plain(`class Other${n} {}`)])),
  'app/Column.php': plain("enum Column: string { case Remark = 'note'; const USUAL = self::Remark; }"),
  'app/Field.php': plain("enum Field: string { case note = 'n'; }"),
  'app/Named.php': plain("interface Named { const INHERITED = 'note'; }"),
  'app/Names.php': plain(`class Names { const PLAIN = 'note'; const AGAIN = self::PLAIN; const CIRCLE = self::CIRCLE;
    const OF_CASE = Column::Remark->value; const QUALIFIED = 'x.' . self::PLAIN; const ALL = ['id', self::PLAIN]; }`),
};

async function usesOf(app) {
  const uses = await (await app).facts('columnUse', { table: 'invoices', column: 'note' });
  return uses.map(({ access, file, line }) => `${access} ${file}:${line}`);
}

test.each([
  '$query->where(Column::Remark->value, 1)',
  '$column = Column::Remark; $query->orderBy($column->value)',
  '$query->update([Column::Remark->value => 1])',
  '$query->where(Column::USUAL->value, 1)',
  '$query->where(Field::note->name, 1)',
  '$query->where(Names::PLAIN, 1)',
  '$query->where(Names::AGAIN, Names::CIRCLE)',
  '$query->where(Names::OF_CASE, 1)',
  '$query->where(Names::QUALIFIED, 1)',
  '$query->select(Names::ALL)',
  '$query->where(self::INHERITED, 1)',
  '$query->where($this::INHERITED, 1)',
  '$query->where($this->sorted, 1)',
])('%s on an unknown query is a maybe', async (code) => {
  const members = `private $sorted = Column::Remark->value; function run($query) {\n${code}; }`;
  const app = shop('', '', { ...FILES, 'app/Export.php': plain(`class Export implements Named { ${members} }`) });
  expect(await usesOf(app)).toEqual(['maybe app/Export.php:2']);
});

test("a case's value on a known query is a use of that table alone", async () => {
  const body = `
    Invoice::where(Column::Remark->value, 1);
    Invoice::create([Column::Remark->value => 1]);
    Order::where(Column::Remark->value, 1); Invoice::where(Column::Remark->name, Column::Remark->value);`;
  expect(await usesOf(shop('', body, FILES))).toEqual(['read app/Shop.php:2', 'write app/Shop.php:3']);
});

test('an enum that lists columns is a maybe, since any case may reach a query', async () => {
  const app = shop('Sort $sort', 'Invoice::orderBy($sort->value);', {
    ...FILES,
    'app/Sort.php': appClass('enum Sort: string', "case State = 'status';\ncase Remark = 'note';"),
  });
  expect(await usesOf(app)).toEqual(['maybe app/Sort.php:2']);
});
