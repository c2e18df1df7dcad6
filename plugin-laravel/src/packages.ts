import { posix } from 'node:path';
import { type Context, type Gap, z } from 'webscope/plugin';
import { readComposer } from './php/autoload.ts';

const LOADS = {
  route: /\bloadRoutesFrom\(|\bRoute::(get|post|any|match|group|middleware|prefix)\(|->hasRoutes?\(/,
  table: /\bloadMigrationsFrom\(|->runsMigrations\(/,
};
/** Sanctum's route is stated, and Livewire's serve its own script. */
const ACCOUNTED = /^(laravel\/sanctum|livewire\/)/;

const discovered = z.object({ extra: z.object({ laravel: z.object({ providers: z.array(z.string()) }) }) });

/** The installed packages whose providers load routes or migrations, whatever their names. */
export async function packagesLoading({ files, dir }: Context, kind: keyof typeof LOADS): Promise<Gap[]> {
  const file = posix.join(dir, 'composer.json');
  const gaps: Gap[] = [];
  for (const name of Object.keys((await readComposer(files, file))?.require ?? {})) {
    const folder = posix.join(dir, 'vendor', name);
    const manifest = posix.join(folder, 'composer.json');
    const composer = ACCOUNTED.test(name) ? undefined : await readComposer(files, manifest);
    if (!composer) continue;
    const providers = discovered.safeParse(JSON.parse(await files.read(manifest))).data?.extra.laravel.providers ?? [];
    const paths = Object.entries(composer.autoload['psr-4']).flatMap(([prefix, roots]) =>
      providers
        .filter((provider) => provider.startsWith(prefix))
        .flatMap((provider) =>
          [roots]
            .flat()
            .map((root) => posix.join(folder, root, `${provider.slice(prefix.length).replaceAll('\\', '/')}.php`)),
        ),
    );
    const texts = await Promise.all(paths.map((path) => files.read(path).catch(() => '')));
    if (texts.some((text) => LOADS[kind].test(text)))
      gaps.push({ file, line: 1, reason: name, unread: true, within: dir });
  }
  return gaps;
}
