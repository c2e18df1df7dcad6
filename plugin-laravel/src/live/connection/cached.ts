import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Context, inDir } from 'webscope/plugin';
import { Evaluator } from '../../evaluate/evaluator.ts';
import { newFrame } from '../../evaluate/frame.ts';
import { PhpArray } from '../../evaluate/values.ts';
import { codebaseOf } from '../../php/codebase.ts';
import { readPhp } from '../../php/read-file.ts';

export const CACHE_FILE = 'bootstrap/cache/config.php';

/** What `artisan config:cache` wrote. While it exists the app reads neither .env nor config/. */
export async function readCachedConfiguration(context: Context): Promise<PhpArray | undefined> {
  const file = inDir(context.dir, CACHE_FILE);
  // It holds secrets, so `files` does not open it. Asking for it still makes these facts follow its changes.
  await context.files.exists(file);
  const path = join(context.root, file);
  if (!existsSync(path)) return undefined;
  context.impure();
  const { body, errorLine } = readPhp({ file, text: readFileSync(path, 'utf8') });
  const frame = newFrame(file);
  new Evaluator(await codebaseOf(context)).evaluate(body, frame);
  const [configuration] = frame.results;
  if (!errorLine && configuration instanceof PhpArray) return configuration;
  throw new Error(`${file} cannot be read: run artisan config:clear`);
}
