import type { Detection, DetectorContext, Plugin } from '../api/definition.ts';
import { messageOf } from '../api/errors.ts';
import { createFiles } from '../project/files.ts';
import { appFolders, DEPENDENCY_FOLDERS, type Folder, markedFolders } from '../project/folders.ts';
import { Project } from '../project/project.ts';
import { ripgrep } from '../project/ripgrep.ts';
import { withDeadline } from './deadline.ts';
import { installedPacks } from './installed-packs.ts';
import { carriedSource, importPlugin, locatePlugin, type PluginSource } from './plugin-source.ts';
import { stacks } from './stacks.ts';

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

const DETECT_MS = 10_000;
/** An app that the walk has not reached by then is reported as not read, once facts are asked for. */
const WALK_MS = 2000;
const MARKERS = [...new Set(Object.values(stacks).flatMap(({ markers }) => markers))];

/** Runs the detectors of the packs that are worth loading here. A pack that finds nothing has no findings. */
export async function detectPacks(
  root: string,
  { installed, also = [] }: DetectOptions,
): Promise<{ packs: DetectedPack[]; problems: string[]; hasBrokenPack: boolean }> {
  const folders = appFolders(root);
  const markerFiles = await findMarkers(root);
  // A first-party detector is shown only the folders with its markers, so depth costs it nothing.
  const marked = new Map(
    Object.values(stacks).flatMap(({ pack, markers }) => {
      const near = folders.filter(({ entries }) => markers.some((marker) => entries.has(marker)));
      const found = withDeeper(near, markedFolders(markerFiles, markers));
      return found.length > 0 ? [[pack, found]] : [];
    }),
  );
  const installedAt = installed ? installedPacks(root, folders) : new Map<string, string>();
  const context = contextIn(root, withDeeper(folders, markedFolders(markerFiles, MARKERS)));
  const packs: DetectedPack[] = [];
  const problems: string[] = [];
  let hasBrokenPack = false;
  for (const specifier of new Set([...marked.keys(), ...installedAt.keys(), ...also])) {
    let plugin: Plugin | undefined;
    try {
      const source = installed
        ? locatePlugin(specifier, [root, installedAt.get(specifier) ?? root])
        : carriedSource(specifier);
      plugin = await importPlugin(source);
      const detecting = runDetectors(plugin, { ...context, folders: marked.get(specifier) ?? context.folders });
      const findings = await withDeadline(detecting, DETECT_MS, 'detecting');
      packs.push({ specifier, source, plugin, findings });
    } catch (error) {
      // A detector that throws may have met one odd file, in a folder that nobody cares about.
      hasBrokenPack ||= !plugin;
      problems.push(`Plugin ${specifier} is left out: ${messageOf(error)}`);
    }
  }
  return { packs, problems, hasBrokenPack };
}

const withDeeper = (near: Folder[], deeper: string[]): string[] => [
  ...new Set([...near.map(({ path }) => path), ...deeper]),
];

/** One walk, for the marker files alone. */
async function findMarkers(root: string): Promise<string[]> {
  const files: string[] = [];
  const args = [
    ...['--files', '--null', '--type=marker'],
    // Unlike a glob, a type does not override the ignore files. It goes by a file's name, so a folder's is not seen.
    ...[...MARKERS, '*.txt'].map((name) => `--type-add=marker:${name}`),
    ...[...DEPENDENCY_FOLDERS, '.*'].map((name) => `--glob=!${name}/`),
  ];
  const options = { separator: '\0', signal: AbortSignal.timeout(WALK_MS) };
  // The server must start even so: the first call that needs ripgrep says what is wrong with it.
  await ripgrep(root, args, (file) => files.push(file), options).catch(() => {});
  return files;
}

export const detectorContext = async (root: string): Promise<DetectorContext> =>
  contextIn(root, withDeeper(appFolders(root), markedFolders(await findMarkers(root), MARKERS)));

function contextIn(root: string, folders: string[]): DetectorContext {
  const project = new Project(root);
  let refreshed: Promise<void> | undefined;
  const files = createFiles(project, () => (refreshed ??= project.refresh()));
  return { root, files, folders };
}

export async function runDetectors(plugin: Plugin, context: DetectorContext): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { stack, detect } of plugin.detectors ?? []) {
    const detections = [(await detect(context)) || []].flat();
    findings.push(...detections.map((detection) => ({ stack, ...detection })));
  }
  return findings;
}
