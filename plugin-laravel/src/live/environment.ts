import { posix } from 'node:path';
import { type Context, secretsOfEnvironment } from 'webscope/plugin';

export type Environment = Map<string, string | boolean | null>;

const KEYWORDS = new Map<string, string | boolean | null>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['empty', ''],
]);

/** The app's .env as Laravel's `env()` gives it. */
export async function readEnvironment({ files, dir }: Context): Promise<Environment> {
  const texts = new Map<string, string>();
  const environment: Environment = new Map();
  for (const [name, written] of Object.entries(await files.dotenv(posix.join(dir, '.env')))) {
    const text = written.replace(
      /\\(["\\$])|\$\{([\w.]+)\}/g,
      (whole, escaped?: string, variable = '') => escaped ?? texts.get(variable) ?? whole,
    );
    texts.set(name, text);
    const keyword = KEYWORDS.get(text.toLowerCase().replace(/^\((.*)\)$/, '$1'));
    environment.set(name, keyword === undefined ? text : keyword);
  }
  return environment;
}

/** Logs and PHP's output may repeat them. */
export async function maskSecrets(context: Context): Promise<void> {
  const variables = [...(await readEnvironment(context))].map(([name, value]) => [name, String(value)]);
  for (const secret of secretsOfEnvironment(Object.fromEntries(variables))) context.mask(secret);
}
