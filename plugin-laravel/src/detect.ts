import { posix } from 'node:path';
import type { Detection, DetectorContext, Files } from 'webscope/plugin';
import { readComposer } from './php/autoload.ts';

const LOCAL_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$|\.(localhost|test)$/;

export async function detectLaravel({ files, folders }: DetectorContext): Promise<Detection[]> {
  const detections = await Promise.all(folders.map((dir) => detectIn(files, dir)));
  const apps = detections.filter((detection) => detection !== undefined);
  const isInside = (dir = '.', outer = '.') => dir !== outer && (outer === '.' || dir.startsWith(`${outer}/`));
  const standing: Detection[] = [];
  for (const app of apps) {
    const dir = app.options?.dir ?? '.';
    // A module or a local package inside an app is part of that app, and has no artisan.
    if (!apps.some((outer) => isInside(dir, outer.options?.dir)) || (await files.exists(`${dir}/artisan`)))
      standing.push(app);
  }
  return standing;
}

async function detectIn(files: Files, dir: string): Promise<Detection | undefined> {
  const manifest = posix.join(dir, 'composer.json');
  if (!(await files.exists(manifest))) return undefined;
  const composer = await readComposer(files, manifest);
  const version = composer?.require['laravel/framework'];
  const artisan = posix.join(dir, 'artisan');
  if (version === undefined && (composer || !(await files.exists(artisan)))) return undefined;
  const baseUrl = await localUrl(files, dir);
  return {
    evidence: version ? `${manifest} requires laravel/framework ${version}` : `${artisan} exists`,
    ...(dir !== '.' && { options: { dir } }),
    ...(baseUrl && { project: { base_url: baseUrl } }),
  };
}

async function localUrl(files: Files, dir: string): Promise<string | undefined> {
  for (const name of ['.env', '.env.example']) {
    // Whatever needs the rest of a broken file says what is wrong with it.
    const { APP_URL: address } = await files.dotenv(posix.join(dir, name), 'php').catch(() => ({ APP_URL: '' }));
    if (!address) continue;
    const url = URL.parse(address);
    const isLocal = url && /^https?:$/.test(url.protocol) && LOCAL_HOST.test(url.hostname);
    return isLocal ? url.origin + url.pathname.replace(/\/$/, '') : undefined;
  }
  return undefined;
}
