import { posix } from 'node:path';
import type { Context, Route } from 'webscope/plugin';
import { nuxtOf, readPackage } from '../project/package.ts';
import { under } from '../project/paths.ts';
import { pathOf } from './page.ts';

/** The endpoints of Nuxt's own server. */
export async function serverRoutes({ dir, files }: Context): Promise<Route[]> {
  if (!nuxtOf(await readPackage(files, dir))) return [];
  const paths = await files.glob('**/server/{api,routes}/**/*.{js,ts,mjs}');
  return paths.flatMap((file) => {
    const handler = under(posix.join(dir, 'server'), file) ?? '';
    const [, path, method] =
      /^(?:routes\/|(?=api\/))(.*?)(?:\.(get|post|put|patch|delete|head|options))?\.\w+$/.exec(handler) ?? [];
    if (path === undefined) return [];
    return [
      {
        method: method?.toUpperCase() ?? 'ANY',
        path: pathOf(path.split('/')),
        handler: handler.replace(/\.\w+$/, ''),
        file,
        line: 1,
      },
    ];
  });
}
