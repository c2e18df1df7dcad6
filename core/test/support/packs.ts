/** The source of a pack, with `body` among its fields. */
export const packSource = (name, body = '') =>
  `import { definePlugin, z } from 'webscope/plugin';
export default definePlugin({ name: ${JSON.stringify(name)}, apiVersion: 1, ${body} });`;

/** The files of a pack as npm would install it. */
export const installedPack = (packageName, source) => ({
  [`node_modules/${packageName}/package.json`]: {
    name: packageName,
    type: 'module',
    exports: { import: './index.js' },
  },
  [`node_modules/${packageName}/index.js`]: source,
});

export const laravelApp = (dir = '.') => ({
  [`${dir}/artisan`]: '#!/usr/bin/env php\n',
  [`${dir}/composer.json`]: { require: { 'laravel/framework': '^12.0' }, autoload: { 'psr-4': { 'App\\': 'app/' } } },
  [`${dir}/.env`]: 'APP_URL=http://localhost:8000\n',
  [`${dir}/bootstrap/app.php`]: `<?php
use Illuminate\\Foundation\\Application;
return Application::configure(basePath: dirname(__DIR__))->withRouting(web: __DIR__.'/../routes/web.php')->create();
`,
  [`${dir}/routes/web.php`]: `<?php
use App\\Http\\Controllers\\NoteController;
use Illuminate\\Support\\Facades\\Route;
Route::get('/notes', [NoteController::class, 'index']);
`,
  [`${dir}/app/Http/Controllers/NoteController.php`]: `<?php
namespace App\\Http\\Controllers;
class NoteController
{
    public function index() { return 'every note'; }
}
`,
});
