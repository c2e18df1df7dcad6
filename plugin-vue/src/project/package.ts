import { posix } from 'node:path';
import { type Files, z } from 'webscope/plugin';

const strings = z.record(z.string(), z.string()).catch({});
const packageJson = z.object({
  name: z.string().optional(),
  dependencies: strings,
  devDependencies: strings,
  scripts: strings,
});

export interface Package {
  file: string;
  name?: string;
  /** Version ranges by name, development dependencies included. */
  requires: Record<string, string>;
  scripts: Record<string, string>;
}

export const CONFIG_FILES = ['nuxt', 'vite', 'vue', 'quasar'].flatMap((tool) =>
  ['ts', 'js', 'mts', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`),
);

const INERTIA = ['@inertiajs/vue3', '@inertiajs/vue2', '@inertiajs/inertia-vue3', '@inertiajs/inertia-vue'];
const NUXT = ['nuxt', 'nuxt3', 'nuxt-edge', 'nuxt-nightly'];

/** A folder with a missing or broken package.json requires nothing. */
export async function readPackage(files: Files, dir: string): Promise<Package> {
  const file = posix.join(dir, 'package.json');
  try {
    const { name, dependencies, devDependencies, scripts } = packageJson.parse(JSON.parse(await files.read(file)));
    return { file, name, requires: { ...devDependencies, ...dependencies }, scripts };
  } catch {
    return { file, requires: {}, scripts: {} };
  }
}

export const firstRequired = ({ requires }: Package, names: string[]): string | undefined =>
  names.find((name) => name in requires);

export const nuxtOf = (manifest: Package): string | undefined => firstRequired(manifest, NUXT);

export const inertiaOf = (manifest: Package): string | undefined => firstRequired(manifest, INERTIA);

export const isNuxt2 = ({ requires }: Package): boolean =>
  'nuxt-edge' in requires || /^\D*[12](?!\d)/.test(requires.nuxt ?? '');
