import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { DOTENV_LAYERS } from '../api/dotenv-layers.ts';
import { secretsOfEnvironment } from '../api/secrets/mask.ts';
import { looksMadeUp } from '../api/secrets/values.ts';
import { readDotenv } from '../project/files.ts';
import type { Host } from './host.ts';
import { revealedFiles } from './secrets.ts';

const NAMES = [...DOTENV_LAYERS.server, '.env.production', '.env.staging'];

const candidates = new WeakMap<Host, { file: string; absolute: string }[]>();

function candidatesOf({ plugins, project, settings }: Host) {
  const folders = new Set(['.', ...plugins.map(({ dir }) => dir)]);
  return [...folders]
    .flatMap((folder) => NAMES.map((name) => posix.join(folder, name)))
    .filter((file) => !revealedFiles(settings).includes(file))
    .map((file) => ({ file, absolute: join(project.root, file) }));
}

/** The secrets in the .env files of the root and of each app. A file that cannot be read tells of none. */
export async function dotenvSecrets(host: Host): Promise<string[]> {
  const { project } = host;
  const places = candidates.get(host) ?? candidatesOf(host);
  candidates.set(host, places);
  // Every answer looks again, or a password that was saved a moment ago would show in it.
  const files = places.filter(({ absolute }) => existsSync(absolute)).map(({ file }) => file);
  const secretsOf = (file: string) =>
    project
      .perFile(file, dotenvSecrets, () => readDotenv(project.root, file).then(secretsOfEnvironment))
      .catch(() => []);
  return (await Promise.all(files.map(secretsOf))).flat();
}

/** From here on they are masked wherever they were copied to. A plain word is not: code holds it by chance. */
export async function learnDotenvSecrets(host: Host): Promise<void> {
  for (const secret of (await dotenvSecrets(host)).filter(looksMadeUp)) host.secrets.addFromDotenv(secret);
}
