import { expect, onTestFinished, test } from 'vitest';
import { openProject } from 'webscope/testing';
import { codebaseOf } from '../../src/php/codebase.ts';
import { migrationsOf } from '../../src/tables/migrations.ts';
import { appWith, COMPOSER, php } from '../support/app.ts';

const migration = (body, heading = 'extends Migration') => php`
  use Illuminate\Database\Migrations\Migration;
  use Illuminate\Support\Facades\Schema;
  return new class ${heading} { public function up() { ${body} } };`;
const create = (table) => `Schema::create('${table}', function ($table) { $table->id(); });`;
const ADDS = `function ($table) { $table->text('note'); }`;
const CHANGE = `Schema::table('kites', ${ADDS});`;

const BROKEN = 'database/migrations/0_broken.php';
const UNRELATED = {
  ...Object.fromEntries(
    Array.from({ length: 20 }, (_, n) => [`database/migrations/0_${n}.php`, migration(create(`parts_${n}`))]),
  ),
  [BROKEN]: migration(create('wrecks')).replace('function up', 'functon up'),
};

/** States one table, with a gap if the broken migration was parsed on the way. */
const kitesAlone = {
  name: 'kites',
  apiVersion: 1,
  facts: {
    async table(context) {
      const facts = (await migrationsOf(context)).named('kites');
      return { facts, gaps: (await codebaseOf(context)).faultsIn([BROKEN]) };
    },
  },
};

const inTurn = (...steps) =>
  Object.fromEntries(steps.map((step, n) => [`database/migrations/${n + 1}.php`, migration(step)]));
const FACADE = String.raw`use Illuminate\Support\Facades\Schema;`;

test.each([
  ['its name', inTurn(create('kites'), CHANGE)],
  ['its earlier name', inTurn(create('toys'), `Schema::table("toys", ${ADDS});`, "Schema::rename('toys', 'kites');")],
  [
    'a computed new name',
    inTurn(create('toys'), `Schema::table('toys', ${ADDS});`, "$new = 'kit' . 'es'; Schema::rename('toys', $new);"),
  ],
  [
    'a computed earlier name',
    inTurn(create('toys'), `Schema::table('toys', ${ADDS});`, "Schema::rename('to' . 'ys', 'kites');"),
  ],
  [
    "its blueprint's rename",
    inTurn(
      create('toys'),
      `Schema::table('toys', ${ADDS});`,
      "Schema::table('toys', fn ($table) => $table->rename('kites'));",
    ),
  ],
  ['a loop', inTurn(create('kites'), `foreach (['kit'] as $start) Schema::table("{$start}es", ${ADDS});`)],
  ['a connection', inTurn(create('kites'), `Schema::connection('main')->table('kites', ${ADDS});`)],
  ['a builder', inTurn(create('kites'), `DB::getSchemaBuilder()->table('kites', ${ADDS});`)],
  ['a condition on another', inTurn(create('kites'), create('toys'), `if (Schema::hasTable('toys')) ${CHANGE}`)],
  [
    "a class of the app's",
    {
      ...inTurn(create('kites'), String.raw`\App\Notes::add();`),
      'app/Notes.php': php`namespace App; ${FACADE} class Notes { static function add() { ${CHANGE} } }`,
    },
  ],
  [
    'a function',
    { ...inTurn(create('kites'), 'add_notes();'), 'app/helpers.php': php`function add_notes() { ${CHANGE} }` },
  ],
  [
    'a global class',
    {
      ...inTurn(create('kites'), String.raw`\Notes::add();`),
      'database/Notes.php': php`class Notes { static function add() { ${CHANGE} } }`,
    },
  ],
  [
    'an imported function',
    {
      ...inTurn(create('kites')),
      'database/migrations/2.php': migration('add_notes();').replace(
        'use ',
        String.raw`use function lib\add_notes; use `,
      ),
      'app/helpers.php': php`namespace lib; ${FACADE} function add_notes() { ${CHANGE} }`,
    },
  ],
  [
    'a parent with no namespace',
    {
      ...inTurn(create('kites')),
      'database/migrations/2.php': migration('$this->add();', 'extends Noting'),
      'database/Noting.php': php`class Noting { function add() { ${CHANGE} } }`,
    },
  ],
  [
    'an included file',
    { ...inTurn(create('kites'), "require __DIR__ . '/../x.php';"), 'database/x.php': php`${CHANGE}` },
  ],
])('a table that is changed through %s is whole without the other migrations', async (_, own) => {
  const files = { ...UNRELATED, ...own };
  const narrow = await openProject({ files: { 'composer.json': COMPOSER, ...files }, plugins: [kitesAlone] });
  onTestFinished(() => narrow.close());
  const [alone, all] = [await narrow.facts('table'), await (await appWith(files)).facts('table')];
  expect(alone.flatMap(({ columns }) => columns.map(({ name }) => name))).toEqual(['id', 'note']);
  expect([...alone]).toEqual(all.filter(({ name }) => name === 'kites'));
  expect([alone, all].map(({ gaps }) => gaps.some(({ file }) => file === BROKEN))).toEqual([false, true]);
});
