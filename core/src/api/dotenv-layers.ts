import { posix } from 'node:path';
import type { Files } from './context.ts';
import { messageOf } from './errors.ts';
import type { Gap } from './facts/index.ts';

/** The files that are read in development, from the weakest to the strongest. */
export const DOTENV_LAYERS = {
  vite: ['.env', '.env.local', '.env.development', '.env.development.local'],
  /** Symfony, Next and Rails' dotenv. */
  server: ['.env', '.env.development', '.env.local', '.env.dev', '.env.dev.local', '.env.development.local'],
};

/** The variables of a folder's .env files, the last one winning. One that cannot be read is a gap, and costs no more. */
export async function dotenvLayers(
  files: Files,
  dir: string,
  names: string[],
): Promise<{ variables: Record<string, string>; gaps: Gap[] }> {
  const variables: Record<string, string> = {};
  const gaps: Gap[] = [];
  for (const file of names.map((name) => posix.join(dir, name))) {
    try {
      Object.assign(variables, await files.dotenv(file));
    } catch (error) {
      gaps.push({ file, line: 1, reason: messageOf(error).replace(/\.$/, ''), unread: true, within: dir });
    }
  }
  return { variables, gaps };
}
