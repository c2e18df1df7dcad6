// The Laravel and Django fixtures on their development servers, each with a list of ten rows that has an N+1.
import { appendFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { copyLaravelApp } from '../../../plugin-laravel/test/live/support/app.ts';
import { freePort, startServer } from '../../../plugins/database/test/support/server-process.ts';

export interface Served {
  root: string;
  url: string;
  page: string;
  stop(): Promise<void>;
}

/** Runs before the server starts. */
type Prepare = (app: Served) => void;

async function serve(root: string, page: string, prepare: Prepare, command: (port: number) => string[]) {
  const port = await freePort();
  const app: Served = { root, page, url: `http://127.0.0.1:${port}`, stop: async () => {} };
  prepare(app);
  const [program = '', ...args] = command(port);
  const isUp = async () => (await fetch(app.url + page)).ok || Promise.reject(new Error(`${page} fails`));
  const stopServer = await startServer(program, args, isUp, { cwd: root });
  app.stop = () => stopServer().then(() => rmSync(root, { recursive: true }));
  return app;
}

const LARAVEL_ROUTES = String.raw`
Route::get('list', fn () => view('customers.index', ['customers' => App\Models\Customer::all()->each->invoices]));
Route::get('many', function () { foreach (range(1, 10000) as $id) DB::select('select * from customers where id = ?', [$id]); });
`;
const LARAVEL_ROWS = String.raw`require 'vendor/autoload.php';
(require 'bootstrap/app.php')->make(Illuminate\Contracts\Console\Kernel::class)->call('migrate', ['--force' => true]);
foreach (range(1, 10) as $n) App\Models\Customer::create(['name' => "Shop $n", 'tax_id' => $n, 'country' => 'ES']);`;

export async function serveLaravel(prepare: Prepare): Promise<Served> {
  const root = await copyLaravelApp();
  writeFileSync(join(root, '.env'), `APP_ENV=local\nAPP_KEY=${'fixture-'.repeat(4)}\nSESSION_DRIVER=array\n`);
  appendFileSync(join(root, 'routes/web.php'), LARAVEL_ROUTES);
  await execa('php', ['-r', LARAVEL_ROWS], { cwd: root });
  return serve(root, '/list', prepare, (port) => ['php', '-q', '-S', `127.0.0.1:${port}`, '-t', 'public']);
}

const DJANGO_ROUTES = `
from django.http import HttpResponse
from library.models import Author
urlpatterns += [path("many/", lambda _: HttpResponse(sum(Author.objects.filter(pk=n).count() for n in range(10000))))]
`;
const DJANGO_ROWS = `from django.core.management import call_command
call_command("makemigrations", "library", "loans")
call_command("migrate")
from library.models import Author, Book
for n in range(10):
    Book.objects.create(title=n, author=Author.objects.create(name=f"Author {n}", email=f"a{n}@example.test"))`;

export async function serveDjango(prepare: Prepare): Promise<Served> {
  const python = resolve('.cache/python/bin/python');
  const root = mkdtempSync(join(tmpdir(), 'webscope-bench-'));
  cpSync('fixtures/django', root, { recursive: true });
  appendFileSync(join(root, 'config/urls.py'), DJANGO_ROUTES);
  await execa(python, ['manage.py', 'shell', '-c', DJANGO_ROWS], { cwd: root });
  return serve(root, '/books/', prepare, (port) => [python, 'manage.py', 'runserver', '--noreload', String(port)]);
}
