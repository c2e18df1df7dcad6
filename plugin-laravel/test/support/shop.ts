import { appWith, php } from './app.ts';

export const migration = (body) => php`use Illuminate\Support\Facades\{DB, Schema};
  return new class extends \Illuminate\Database\Migrations\Migration { function up() { ${body} } };`;

export const model = (name, body = '', base = 'Model') =>
  php`namespace App\Models; use Illuminate\Database\Eloquent\Model; class ${name} extends ${base} { ${body} }`;

const IMPORTS = String.raw`use App\Models\{Invoice, Item, Order, User}; use Illuminate\Http\Request;
  use Illuminate\Support\Facades\{Auth, DB, Validator, View}; use Illuminate\Validation\Rule;`.replace('\n', '');

/** A class in App whose first line holds its heading, so that the body's lines count from 2. */
export const appClass = (heading, body) => php`namespace App; ${IMPORTS} ${heading} {${body} }`;

/** Three tables that share column names, and `Shop@handle` on POST /shop, whose body starts at line 2. */
export const shop = (parameters, body, files = {}) =>
  appWith({
    'database/migrations/1_shop.php': migration(`
      Schema::create('users', function ($t) { $t->id(); $t->string('email', 50)->unique(); $t->string('status'); });
      Schema::create('invoices', function ($t) { $t->id(); $t->foreignId('user_id'); $t->string('status', 10); $t->string('note', 20); });
      Schema::create('orders', function ($t) { $t->id(); $t->string('status'); });
      Schema::create('items', function ($t) { $t->id(); $t->foreignId('invoice_id'); $t->string('name', 30); $t->string('status'); });`),
    'app/Models/User.php': model(
      'User',
      'protected $guarded = []; function invoices() { return $this->hasMany(Invoice::class); }',
    ),
    'app/Models/Invoice.php': model(
      'Invoice',
      'protected $guarded = []; function items() { return $this->hasMany(Item::class); }',
    ),
    'app/Models/Item.php': model(
      'Item',
      'protected $guarded = []; function invoice() { return $this->belongsTo(Invoice::class); }',
    ),
    'app/Models/Order.php': model('Order', 'protected $guarded = [];'),
    'routes/web.php': php`Route::match(['get', 'post'], 'shop', [App\Shop::class, 'handle'])->name('shop');`,
    'app/Shop.php': appClass('class Shop', `function handle(${parameters}) {${body} }`),
    ...files,
  });

/** What each action writes, and the actions that each screen can call. The gaps leave out a panel's own handlers. */
export async function actionsIn(app) {
  const [reach, screens, calls] = await Promise.all([app.facts('reach'), app.facts('screen'), app.facts('call')]);
  const on = ({ file }) => calls.filter((call) => call.method === 'ACTION' && call.screens.includes(file));
  return {
    writes: Object.fromEntries(
      reach.filter(({ handler }) => handler?.includes('@')).map(({ handler, writes }) => [handler, writes.join(' ')]),
    ),
    screens: Object.fromEntries(screens.map((screen) => [screen.path, on(screen).map(({ path }) => path)])),
    gaps: [...reach.gaps.filter(({ file }) => file !== 'app/Admin.php'), ...calls.gaps].map(({ reason }) => reason),
  };
}
