import { expect, test } from 'vitest';
import { appWith, COMPOSER, gapsOf, php } from '../support/app.ts';
import { migration, model } from '../support/shop.ts';

const columnsOf = ({ columns }) =>
  columns.map(({ name, declaredType, nullable, default: value, references }) =>
    [name, declaredType, nullable && 'null', value && `=${value}`, references && Object.values(references).join('/')]
      .filter(Boolean)
      .join(' '),
  );

test('migrations run in the order of their names, across folders', async () => {
  const app = await appWith({
    'app/Providers/AppServiceProvider.php': php`
      Schema::defaultStringLength(191);`,
    'app/Models/Person.php': model('Person', 'use HasUuids;'),
    'database/migrations/2020_create.php': migration(String.raw`
      Schema::create('old_posts', function ($table) {
        $table->increments('id'); $table->string('title')->unique(); $table->string('slug', 20)->unique(); $table->text('gone')->index();
        $table->foreignId('category_id')->nullable()->constrained()->nullOnDelete(); $table->foreignIdFor(App\Models\Person::class)->constrained();
        foreach (['a', 'b'] as $side) $table->decimal("side_$side", places: 3)->default(0);
        $table->enum('state', ['x', 'y']); $table->nullableMorphs('owner'); $table->softDeletes(); });
      Schema::create('scratch', fn ($table) => $table->id());`),
    'Modules/Blog/Database/Migrations/2021_rename.php': migration(
      `Schema::rename('old_posts', 'posts'); Schema::dropIfExists('scratch');`,
    ),
    'database/migrations/2022_change.php': migration(`
      if (Schema::hasColumn('posts', 'never')) Schema::drop('posts');
      Schema::table('posts', function ($table) {
        $table->renameColumn('title', 'heading'); $table->dropColumn(['gone']); $table->dropUnique('old_posts_slug_unique');
        $table->tinyInteger('side_b')->unsigned()->change(); });`),
  });
  const tables = await app.facts('table');
  expect(tables.map(({ name }) => name)).toEqual(['posts']);
  expect(columnsOf(tables[0])).toEqual([
    'id int unsigned',
    'heading varchar(191)',
    'slug varchar(20)',
    'category_id bigint unsigned null categories/id/set null',
    'person_id uuid people/id',
    'side_a decimal(8,3) =0',
    'side_b tinyint unsigned',
    'state enum(x,y)',
    'owner_type varchar(191) null',
    'owner_id bigint unsigned null',
    'deleted_at timestamp null',
  ]);
  expect(tables[0].indexes.map(({ columns, unique }) => `${columns} ${unique}`)).toEqual([
    'id true',
    'heading true',
    'owner_type,owner_id false',
  ]);
  expect(tables.gaps).toEqual([]);
});

test.each([
  ['^10.0', 'a varchar(9) null =x'],
  ['^11.0', 'a varchar(9)'],
])('a changed column on Laravel %s', async (version, expected) => {
  const app = await appWith({
    'composer.json': { ...COMPOSER, require: { 'laravel/framework': version } },
    'database/migrations/1.php': migration(`Schema::create('t', fn ($t) => $t->string('a')->nullable()->default('x'));
      Schema::table('t', fn ($t) => $t->string('a', 9)->change());`),
  });
  expect(columnsOf((await app.facts('table'))[0])).toEqual([expected]);
});

test('what cannot be read is a gap', async () => {
  const app = await appWith({
    'database/schema/mysql-schema.sql': 'CREATE TABLE a (id int);',
    'database/migrations/1.php': migration(`Schema::create(Package::table(), fn ($t) => $t->id());
      DB::statement('ALTER TABLE a ADD b int');
      Schema::create('t', fn ($t) => $t->money('price'));`),
  });
  expect(gapsOf(await app.facts('table'))).toEqual([
    'database/schema/mysql-schema.sql:1 the schema dump database/schema/mysql-schema.sql',
    'database/migrations/1.php:2 table with a computed name',
    'database/migrations/1.php:3 raw SQL changes the schema',
    'database/migrations/1.php:4 unknown column method money()',
  ]);
});

test('a length is the default only when none is given', async () => {
  const app = await appWith({
    'app/Providers/AppServiceProvider.php': php`
      $schema->defaultStringLength(191);`,
    'database/migrations/2020_create.php': migration(`Schema::create('songs', function ($table) {
      $table->string('a'); $table->string('b', (2 ** 12) - 32); $table->string('c', mystery()); });`),
  });
  expect((await app.facts('table')).map(columnsOf)).toEqual([['a varchar(191)', 'b varchar(4064)', 'c varchar']]);
});
