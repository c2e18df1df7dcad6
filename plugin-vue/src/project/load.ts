import { posix } from 'node:path';
import { type Context, type Files, globsIn, inDir } from 'webscope/plugin';
import {
  type Alias,
  configuredPort,
  exactly,
  loadProject,
  member,
  type Project,
  UNKNOWN,
  under,
  type Value,
} from 'webscope/script';
import { compileVue } from '../components/sfc.ts';
import { type VueModels, vueLibraries } from '../libraries/index.ts';
import { findLayers } from './layers.ts';
import { CONFIG_FILES, nuxtOf } from './package.ts';

export type VueProject = Project &
  VueModels & {
    nuxtConfig: Value;
    /** `sourceDir`, and then those of Nuxt's layers. */
    sourceDirs: string[];
    foreignLayers: string[];
  };

const LAYER_FOLDERS = 'pages,layouts,components,composables,utils,stores,plugins';

const nuxtConfigOf = ({ manifest, configs }: Pick<Project, 'manifest' | 'configs'>): Value =>
  (nuxtOf(manifest) && [...configs.values()][0]) || UNKNOWN;

export const portOf = (files: Files, file: string) => configuredPort(files, file, vueLibraries);

/** Reads the files, and gives a way to start on them with a new machine. Use through `context.cached`. */
export async function loadVueProject(context: Context): Promise<() => VueProject> {
  const project = await loadProject(context, {
    compilers: { '.vue': compileVue },
    libraries: vueLibraries,
    configFiles: [...CONFIG_FILES, 'webpack.config.js'],
    folders(found) {
      const { dir, paths, machine, manifest } = found;
      const configured = exactly(member(machine, nuxtConfigOf(found), 'srcDir'));
      const sourceDir = findSourceDir(dir, paths, configured, Boolean(nuxtOf(manifest)));
      return {
        sourceDir,
        aliases: [...usualAliases(dir, sourceDir), { name: '#layers', target: inDir(dir, 'layers') }],
      };
    },
    isApp: (manifest) => Boolean(manifest.requires.vue ?? nuxtOf(manifest)),
  });
  const { folders, foreign } = nuxtOf(project.manifest)
    ? await context.cached(findLayers)
    : { folders: [], foreign: [] };
  const sourceDirs = [project.sourceDir];
  const own = new Set(project.own);
  for (const folder of folders.slice(1)) {
    const paths = await context.files.glob(globsIn(folder, `{,app/}{${LAYER_FOLDERS}}/**/*.{vue,ts,js}`));
    sourceDirs.push(findSourceDir(folder, paths, undefined, true));
    await project.read(paths);
    for (const source of paths.flatMap((file) => project.machine.world.sources.get(file) ?? [])) own.add(source);
  }
  return () => {
    const fresh = project.afresh();
    return { ...fresh, own: [...own], nuxtConfig: nuxtConfigOf(fresh), sourceDirs, foreignLayers: foreign };
  };
}

function findSourceDir(dir: string, paths: string[], configured: string | undefined, isNuxt: boolean): string {
  if (configured) return inDir(dir, configured).replace(/\/$/, '');
  const folders = (isNuxt ? ['app'] : ['src', 'resources/js']).map((name) => inDir(dir, name));
  return folders.find((folder) => paths.some((file) => under(folder, file)?.endsWith('.vue'))) ?? dir;
}

/** What Nuxt, Vue CLI, Quasar and Laravel's Vite plugin define without being told. */
function usualAliases(dir: string, sourceDir: string): Alias[] {
  return [
    ...['@', '~', 'src'].map((name) => ({ name, target: sourceDir })),
    ...['@@', '~~'].map((name) => ({ name, target: dir })),
    { name: '#shared', target: inDir(dir, 'shared') },
    ...['components', 'layouts', 'pages', 'boot', 'stores'].map((name) => ({
      name,
      target: posix.join(sourceDir, name),
    })),
  ];
}

/** A file's path from the source folder of the app or of a layer. A layer may lie inside the app's. */
export const inSources = ({ sourceDirs }: VueProject, file: string): string =>
  sourceDirs.flatMap((folder) => under(folder, file) ?? []).sort((a, b) => a.length - b.length)[0] ?? '';
