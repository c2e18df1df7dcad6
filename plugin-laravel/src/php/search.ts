import { posix } from 'node:path';
import { type Context, globsIn, type Hit } from 'webscope/plugin';

const NOT_APP_CODE = [
  '**/vendor/**',
  '**/node_modules/**',
  '**/{tests,Tests}/**',
  '**/bootstrap/cache/**',
  '**/storage/framework/**',
  '**/{_ide_helper*,.phpstorm.meta}.php',
];

const innerApps = async ({ files, dir }: Context): Promise<string[]> =>
  (await files.glob(globsIn(dir, '*/**/artisan'))).map((file) => posix.dirname(file));

/** The app's own files of this name: not its dependencies', its tests' or those of another app inside it. */
export const sourceGlobs = async (context: Context, name: string, folder = '.'): Promise<string[]> => [
  ...globsIn(context.dir, `${folder}/**/${name}`),
  ...NOT_APP_CODE.map((pattern) => `!${pattern}`),
  ...(await context.cached(innerApps)).flatMap((app) => globsIn(app, '!**')),
];

/** Templates are left out afterwards, since only searches with the same glob share a walk. */
export async function searchCode(context: Context, pattern: string, firstOnly = false): Promise<Hit[]> {
  const hits = await context.files.search(pattern, {
    regex: true,
    glob: await sourceGlobs(context, '*.php'),
    firstOnly,
  });
  return hits.filter(({ file }) => !file.endsWith('.blade.php'));
}

export const filesOf = (hits: Hit[]): string[] => [...new Set(hits.map(({ file }) => file))].sort();
