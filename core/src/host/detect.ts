import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Detection, DetectorContext, Plugin } from '../api/definition.ts';
import { messageOf } from '../api/errors.ts';
import { createFiles } from '../project/files.ts';
import { appFolders, type Folder } from '../project/folders.ts';
import { Project } from '../project/project.ts';
import { withDeadline } from './deadline.ts';
import { carriedSource, importPlugin, locatePlugin, type PluginSource, stacks } from './plugin-source.ts';

export interface Finding extends Detection {
  stack: string;
}

export interface DetectedPack {
  /** What the manifest calls it. */
  specifier: string;
  source: PluginSource;
  plugin: Plugin;
  findings: Finding[];
}

export interface DetectOptions {
  /** Also load the packs that the project has installed, which runs their code. */
  installed: boolean;
  /** Further packs to try, by path or name. */
  also?: string[];
}

const DETECT_SECONDS = 10;

/** Runs the detectors of the packs that are worth loading here. A pack that finds nothing has no findings. */
export async function detectPacks(
  root: string,
  { installed, also = [] }: DetectOptions,
): Promise<{ packs: DetectedPack[]; problems: string[] }> {
  const folders = appFolders(root);
  const marked = Object.values(stacks)
    .filter(({ markers }) => folders.some(({ entries }) => markers.some((marker) => entries.has(marker))))
    .map(({ pack }) => pack);
  const installedAt = installed ? installedPacks(root, folders) : new Map<string, string>();
  const context = detectorContext(root, folders);
  const packs: DetectedPack[] = [];
  const problems: string[] = [];
  for (const specifier of new Set([...marked, ...installedAt.keys(), ...also])) {
    try {
      const source = installed
        ? locatePlugin(specifier, [root, installedAt.get(specifier) ?? root])
        : carriedSource(specifier);
      const plugin = await importPlugin(source);
      const findings = await withDeadline(runDetectors(plugin, context), DETECT_SECONDS, 'detecting');
      packs.push({ specifier, source, plugin, findings });
    } catch (error) {
      problems.push(`Plugin ${specifier} is left out: ${messageOf(error)}`);
    }
  }
  return { packs, problems };
}

export function detectorContext(root: string, folders = appFolders(root)): DetectorContext {
  const project = new Project(root);
  let refreshed: Promise<void> | undefined;
  const files = createFiles(project, () => (refreshed ??= project.refresh()));
  return { root, files, folders: folders.map(({ path }) => path) };
}

export async function runDetectors(plugin: Plugin, context: DetectorContext): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { stack, detect } of plugin.detectors ?? []) {
    const detections = [(await detect(context)) || []].flat();
    findings.push(...detections.map((detection) => ({ stack, ...detection })));
  }
  return findings;
}

/** Each `webscope-plugin-*` and `@scope/webscope-plugin-*`, with the folder whose node_modules holds it. */
function installedPacks(root: string, folders: Folder[]): Map<string, string> {
  const packs = new Map<string, string>();
  for (const { path, entries } of folders) {
    if (!entries.has('node_modules')) continue;
    const modules = join(root, path, 'node_modules');
    const names = namesIn(modules).flatMap((name) =>
      name.startsWith('@') ? namesIn(join(modules, name)).map((inner) => `${name}/${inner}`) : name,
    );
    for (const name of names) {
      if (/^(@[^/]+\/)?webscope-plugin-/.test(name) && !packs.has(name)) packs.set(name, join(root, path));
    }
  }
  return packs;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A dangling link, as a container's volume leaves behind.
    return [];
  }
}
