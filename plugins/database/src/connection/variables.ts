import type { DotenvDialect, Files } from 'webscope/plugin';

export type Variables = Record<string, string | undefined>;

const DIALECTS: [DotenvDialect, string[]][] = [
  ['php', ['artisan']],
  ['python', ['manage.py', 'pyproject.toml', 'requirements.txt', 'Pipfile']],
];
/** Symfony, Next, Vite and Rails' dotenv read these over .env, the last one winning. */
const LAYERS = ['.env', '.env.development', '.env.local', '.env.dev', '.env.dev.local', '.env.development.local'];
const REFERENCE = /\\\$|\$\{(\w+)(?::?-([^}]*))?\}|\$(\w+)/g;

/** The variables that the app in the project's root would see. */
export async function projectVariables(files: Files): Promise<Variables> {
  const written = await readFiles(files);
  // An editor that starts Webscope has a NODE_ENV of its own.
  const real = Object.entries(process.env).filter(([name, value]) => value && name !== 'NODE_ENV');
  return { ...written, ...Object.fromEntries(real) };
}

async function readFiles(files: Files): Promise<Variables> {
  for (const [dialect, markers] of DIALECTS) {
    if ((await Promise.all(markers.map(files.exists))).includes(true)) return files.dotenv('.env', dialect);
  }
  const written: Variables = Object.assign({}, ...(await Promise.all(LAYERS.map((file) => files.dotenv(file)))));
  const expand = (name: string, within: string[]): string | undefined =>
    written[name]?.replace(REFERENCE, (whole, braced?: string, fallback?: string, bare?: string) => {
      const other = braced ?? bare;
      if (other === undefined) return '$';
      return (
        process.env[other] || (!within.includes(other) && expand(other, [...within, other])) || (fallback ?? whole)
      );
    });
  return Object.fromEntries(Object.keys(written).map((name) => [name, expand(name, [name])]));
}
