import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Plugin } from '../api/definition.ts';
import { messageOf } from '../api/errors.ts';
import { manifestSchema, projectSchema } from '../config/schema.ts';
import type { Settings } from '../config/settings.ts';
import { unknownKeys, validate } from '../config/validate.ts';
import { appFolders } from '../project/folders.ts';
import { confine } from '../project/sandbox.ts';
import { detectPacks } from './detect.ts';
import { bundledSources, importPlugin, locatePlugin, type PluginSource } from './plugin-source.ts';

/** A plugin as one manifest entry sets it up. */
export interface LoadedPlugin {
  /** What the manifest calls it. */
  specifier: string;
  plugin: Plugin;
  source: PluginSource;
  dir: string;
  options: unknown;
}

export interface Loading {
  plugins: LoadedPlugin[];
  /** What was left out, and why. */
  problems: string[];
  warnings: string[];
}

export interface Candidate {
  specifier: string;
  options: Record<string, unknown>;
  load(): Promise<{ plugin: Plugin; source: PluginSource }>;
}

const hostOptions = z.looseObject({ dir: z.string().default('.') });

/** The bundled plugins, then `given`, or else the packs that the manifest lists or that are detected. */
export async function loadPlugins(settings: Settings, given?: Candidate[]): Promise<Loading> {
  const loading: Loading = { plugins: [], problems: [], warnings: [] };
  const bundled = (await bundledSources()).map((source) => candidateAt(source.name, {}, () => source));
  const candidates = [...bundled, ...(given ?? listed(settings) ?? (await detected(settings, loading)))];
  const outcomes = await Promise.allSettled(candidates.map((one) => setUp(one, settings, loading)));
  for (const [index, outcome] of outcomes.entries()) {
    const fault = outcome.status === 'rejected' ? messageOf(outcome.reason) : clash(outcome.value, loading.plugins);
    if (fault) loading.problems.push(`Plugin ${candidates[index]?.specifier} is left out: ${fault}`);
    else if (outcome.status === 'fulfilled') loading.plugins.push(outcome.value);
  }
  const declared = Object.assign({}, ...loading.plugins.map(({ plugin }) => plugin.project));
  const schema = manifestSchema.extend({ project: projectSchema.extend(declared) });
  loading.warnings.push(...unknownKeys(schema, settings.manifest));
  return loading;
}

const candidateAt = (specifier: string, options: Record<string, unknown>, locate: () => PluginSource): Candidate => ({
  specifier,
  options,
  async load() {
    const source = locate();
    return { source, plugin: await importPlugin(source) };
  },
});

function listed({ manifest, manifestFolder, root }: Settings): Candidate[] | undefined {
  let withModules: string[] | undefined;
  return manifest.plugins?.map((entry) => {
    const [specifier, options = {}] = typeof entry === 'string' ? [entry] : entry;
    // In a monorepo the pack may be installed in one app's folder.
    withModules ??= appFolders(root)
      .filter(({ entries }) => entries.has('node_modules'))
      .map(({ path }) => join(root, path));
    const folders = withModules;
    return candidateAt(specifier, options, () => locatePlugin(specifier, [manifestFolder, root, ...folders]));
  });
}

async function detected(settings: Settings, loading: Loading): Promise<Candidate[]> {
  const { packs, problems } = await detectPacks(settings.root, { installed: settings.manifestPath !== undefined });
  loading.problems.push(...problems);
  return packs.flatMap(({ specifier, plugin, source, findings }) =>
    optionsPerFolder(findings).map((options) => ({ specifier, options, load: async () => ({ plugin, source }) })),
  );
}

/** One set of options for each folder, however many stacks a pack found there. */
export function optionsPerFolder(findings: { options?: Record<string, unknown> }[]): Record<string, unknown>[] {
  const byFolder = new Map<unknown, Record<string, unknown>>();
  for (const { options = {} } of findings) {
    const dir = options.dir ?? '.';
    byFolder.set(dir, { ...options, ...byFolder.get(dir) });
  }
  return [...byFolder.values()];
}

async function setUp(candidate: Candidate, settings: Settings, loading: Loading): Promise<LoadedPlugin> {
  const { plugin, source } = await candidate.load();
  const { dir: folder, ...own } = validate(hostOptions, candidate.options, 'its options');
  const dir = confine(settings.root, folder);
  if (!existsSync(dir.absolute)) throw new Error(`its dir, ${folder}, does not exist under ${settings.root}.`);
  const options = plugin.options ? validate(plugin.options, own, 'its options') : own;
  if (plugin.options) loading.warnings.push(...unknownKeys(plugin.options, own, `${candidate.specifier} options.`));
  const { project } = settings.manifest;
  for (const [key, schema] of Object.entries(plugin.project ?? {})) {
    const value = validate(schema, project[key], `project.${key}`);
    if (value !== undefined) project[key] = value;
  }
  return { specifier: candidate.specifier, plugin, source, dir: dir.relative, options };
}

function clash({ plugin, source, dir }: LoadedPlugin, earlier: LoadedPlugin[]): string | undefined {
  for (const other of earlier) {
    if (other.plugin.name !== plugin.name) continue;
    if (other.source.path !== source.path) return `the name "${plugin.name}" is taken by ${other.source.path}.`;
    if (other.dir === dir) return `it is listed twice for the folder ${dir}.`;
  }
  return undefined;
}
