import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Answer, type Context, fail } from 'webscope/plugin';
import { loadLastSweep } from './last-sweep.ts';
import { type ModuleMap, totalsOf } from './module-map.ts';
import { renderPage } from './page.ts';

/** How a page and a module map from any release begin. */
const OWN_START = /^\s*(<!doctype html>.{0,500}<title>[^<]*: map<\/title>|\{\s*"format": ?\d+,\s*"project"|$)/s;

export async function report(context: Context, args: string[]): Promise<Answer> {
  if (args.some((arg) => arg !== '--json')) return fail('Usage: webscope report [--json]');
  const map = withoutSecrets(await context.analyse<ModuleMap>('moduleMap'), context);
  const sweep = args.length > 0 ? undefined : await loadLastSweep(context, (saved) => withoutSecrets(saved, context));
  const [name, text] =
    args.length > 0
      ? ['module-map.json', `${JSON.stringify(map, null, 2)}\n`]
      : ['report.html', renderPage(map, sweep)];
  const file = join(context.storage, name);
  if (existsSync(file) && !OWN_START.test(await readFile(file, 'utf8')))
    return fail(`${file} is not a report of Webscope's, and was left as it is. Move it, or change "storage".`);
  await mkdir(context.storage, { recursive: true });
  if (sweep) await hideFromGit(context.storage, name);
  await writeFile(file, text);
  return { text: `Wrote ${file}: ${totalsOf(map)}` };
}

/** A sweep's pictures and answers show the app's data, and the page lies beside the flows, which are committed. */
async function hideFromGit(folder: string, name: string): Promise<void> {
  const file = join(folder, '.gitignore');
  const rules = await readFile(file, 'utf8').catch(() => '');
  if (!rules.includes(name)) await appendFile(file, `${/[^\n]$/.test(rules) ? '\n' : ''}/${name}\n`);
}

/** The file is made to be shared, and an address in the code may carry a key. */
const withoutSecrets = <Data>(data: Data, { masked }: Context): Data =>
  JSON.parse(JSON.stringify(data, (_, value) => (typeof value === 'string' ? masked(value) : value)));
