import { expect, test } from 'vitest';
import { appWith, gapsOf, php } from '../support/app.ts';
import { model } from '../support/shop.ts';

test('a model takes its settings from parents, traits, methods and attributes', async () => {
  const app = await appWith({
    'app/Core/BaseModel.php': php`namespace App\Core; use Illuminate\Database\Eloquent\Model as Eloquent;
      class BaseModel extends Eloquent { use \Illuminate\Database\Eloquent\SoftDeletes; protected $guarded = ['id']; protected $casts = ['a' => 'int']; }`,
    'app/Sales/SalesPerson.php': php`namespace App\Sales;
      class SalesPerson extends \App\Core\BaseModel { const DELETED_AT = 'left_at'; protected function casts(): array { return ['b' => Level::class]; } }`,
    'app/Models/Tagged.php': php`namespace App\Models; #[Table(name: 'labels'), Fillable('a', 'b'), Connection('other')]
      class Tagged extends \Illuminate\Database\Eloquent\Model {}`,
    'app/Models/RoleUser.php': model('RoleUser', '', String.raw`\Illuminate\Database\Eloquent\Relations\Pivot`),
    'app/Models/UserData.php': model('UserData'),
    'app/Models/Helper.php': php`namespace App\Models; class Helper {}`,
    '_ide_helper_models.php': model('Ghost'),
  });
  expect((await app.facts('model')).map(({ file, line, relations, ...rest }) => rest)).toEqual([
    { name: 'App\\Models\\RoleUser', table: 'role_user', assignable: { except: [] } },
    { name: 'App\\Models\\Tagged', table: 'labels', connection: 'other', assignable: { only: ['a', 'b'] } },
    { name: 'App\\Models\\UserData', table: 'user_data', assignable: { only: [] } },
    {
      name: 'App\\Sales\\SalesPerson',
      table: 'sales_people',
      assignable: { except: ['id'] },
      casts: { a: 'int', b: 'Level' },
      castTypes: [{ column: 'a', type: 'integer', file: 'app/Core/BaseModel.php', line: 2 }],
      softDelete: 'left_at',
    },
  ]);
});

test('relations have their keys and linking tables', async () => {
  const app = await appWith({
    'app/Models/Tag.php': model('Tag'),
    'app/Models/BlogPost.php': model(
      'BlogPost',
      `
      function mainTag() { return $this->belongsTo(Tag::class)->withDefault(); }
      function tags() { return $this->belongsToMany(Tag::class); }
      function newTags() { return $this->tags()->latest(); }
      function replies() { return $this->hasMany(self::class, foreignKey: 'parent_id'); }
      function owner() { return $this->morphTo(); }
      function tagCount() { return $this->tags()->count(); }
      function lost() { return $this->hasOne(Lost::class); }`,
    ),
  });
  const models = await app.facts('model');
  expect(
    models[0].relations.map(({ name, kind, model: other, foreignKey, through }) =>
      [name, kind, other?.split('\\').at(-1), foreignKey, through].filter(Boolean).join(' '),
    ),
  ).toEqual([
    'mainTag belongsTo Tag main_tag_id',
    'tags belongsToMany Tag blog_post_id blog_post_tag',
    'newTags belongsToMany Tag blog_post_id blog_post_tag',
    'replies hasMany BlogPost parent_id',
    'owner morphTo owner_id',
    'lost hasOne Lost blog_post_id',
  ]);
  expect(gapsOf(models)).toEqual(['app/Models/BlogPost.php:8 class App\\Models\\Lost not found']);
});
