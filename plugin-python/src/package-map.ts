import { posix } from 'node:path';
import { at, count, describeGaps, fail, type Reply, unknownName } from 'webscope/plugin';
import { distinct } from './distinct.ts';
import { indexBy } from './index-by.ts';
import type { PythonContext } from './options.ts';
import { loadProgram } from './program.ts';
import type { Resolver } from './resolve/resolver.ts';
import { filesMatching, importedFiles, listSources, outlineSources, type Sources } from './sources.ts';
import { entryPointsOf } from './stack.ts';
import { print } from './syntax/print.ts';

const MOST_NAMES = 8;
const MOST_FILES = 40;

const listed = (names: string[]) =>
  names.slice(0, MOST_NAMES).join(', ') + (names.length > MOST_NAMES ? ` +${names.length - MOST_NAMES}` : '');

export async function mapPackages(context: PythonContext, [module]: string[]): Promise<Reply> {
  const resolver = await context.cached(loadProgram);
  // A file that is named like a test counts where the app imports it.
  const all = [...new Set([...(await context.cached(listSources)).files, ...resolver.sources.parsed.keys()])].sort();
  const wanted = module?.toLowerCase().replace(/\.py$/, '').replaceAll('.', '/');
  const files = all.filter((file) => !wanted || file.toLowerCase().includes(wanted));
  if (files.length === 0) {
    return fail(
      module
        ? unknownName(
            'module',
            module,
            all.flatMap((file) => file.slice(0, -3).split('/')),
          )
        : `No Python files in ${context.dir}.`,
    );
  }
  const importers = files.length < all.length ? await possibleImporters(context, files) : [];
  const sources = await withOutlines(context, resolver.sources, [...files, ...importers]);
  const byFile = wanted !== undefined && files.length <= MOST_FILES;
  const groupOf = byFile ? (file: string) => file : packageOf(files);
  const groups = indexBy(files, (file) => [groupOf(file)]);
  const imports = new Map(all.map((file) => [file, importsOf(file, sources)]));
  const chosen = new Set(files);
  const outside = packageOf(all);

  const lines = [...groups].flatMap(([group, members]) => {
    const needed = members
      .flatMap((file) => imports.get(file) ?? [])
      .map((file) => (chosen.has(file) || byFile ? groupOf(file) : outside(file)));
    const targets = byFrequency(needed.filter((target) => target !== group));
    const content = byFile ? listed(definitionsOf(group, sources)) : count(members.length, 'file');
    return content || targets.length > 0
      ? [`${group} ${content}`.trim() + (targets.length > 0 ? ` -> ${listed(targets)}` : '')]
      : [];
  });
  const users = all.filter((file) => !chosen.has(file) && imports.get(file)?.some((target) => chosen.has(target)));
  const entryPoints = findEntryPoints(sources, resolver).filter((file) => chosen.has(file));
  const text = [
    `${count(files.length, 'Python file')}, tests and migrations aside; -> is "imports"${byFile ? '' : '; map_py MODULE lists files'}`,
    ...(entryPoints.length > 0 ? [`entry points: ${listed(entryPoints)}`] : []),
    ...lines,
    ...(users.length > 0 ? [`imported by: ${listed(users)}`] : []),
    ...describeGaps(sources.gaps.filter(({ file }) => !wanted || chosen.has(file))),
  ];
  return { text: text.join('\n'), more: 'Give part of a module name.' };
}

/** The app's files have been read whole already. Of the others an outline will do. */
async function withOutlines(context: PythonContext, app: Sources, files: string[]): Promise<Sources> {
  const { index, parsed, gaps } = await outlineSources(
    context,
    files.filter((file) => !app.parsed.has(file)),
  );
  return { index, parsed: new Map([...app.parsed, ...parsed]), gaps: distinct([...app.gaps, ...gaps], at) };
}

/** An import from outside a module's folder spells that folder's name or, where it is a root, the module's. */
async function possibleImporters(context: PythonContext, imported: string[]): Promise<string[]> {
  const { index, files } = await context.cached(listSources);
  const folders = new Set<string>();
  const names = new Set<string>();
  for (const file of imported) {
    const [path, folder] = [index.pathOf(file), posix.dirname(file)];
    if (path !== folder && index.isRoot(folder)) names.add(posix.basename(path));
    else folders.add(folder);
    names.add(posix.basename(folder));
  }
  const isInside = (file: string): boolean =>
    file !== '.' && (folders.has(posix.dirname(file)) || isInside(posix.dirname(file)));
  const words = [...names].filter((name) => /^\p{XID_Continue}+$/u.test(name));
  const naming = words.length > 0 ? await filesMatching(context, String.raw`\b(${words.join('|')})\b`) : [];
  return [...files.filter(isInside), ...naming];
}

/** Groups by the folders just below the deepest one that holds nearly all of these files. */
function packageOf(files: string[]): (file: string) => string {
  const share = (folder: string) => files.filter((file) => file.startsWith(folder)).length / files.length;
  const middle = (files[files.length >> 1] ?? '').split('/').slice(0, -1);
  const trunk =
    middle.map((_, depth) => `${middle.slice(0, depth + 1).join('/')}/`).findLast((folder) => share(folder) > 0.7) ??
    '';
  return (file) => {
    const base = file.startsWith(trunk) ? trunk : '';
    const [first, ...rest] = file.slice(base.length).split('/');
    return rest.length > 0 ? `${base}${first}/` : `${posix.dirname(file)}/`;
  };
}

const importsOf = (file: string, { parsed, index }: Sources): string[] =>
  parsed.get(file)?.imports.flatMap((statement) => importedFiles(index, statement, file).slice(0, 1)) ?? [];

const definitionsOf = (file: string, { parsed }: Sources): string[] =>
  parsed
    .get(file)
    ?.body.flatMap((node) =>
      (node.kind === 'def' || node.kind === 'class') && !node.name.startsWith('_') ? node.name : [],
    ) ?? [];

function byFrequency(names: string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([name]) => name);
}

function findEntryPoints({ parsed }: Sources, resolver: Resolver): string[] {
  const runnable = [...parsed].filter(
    ([file, { body }]) =>
      /(^|\/)(__main__|wsgi|asgi)\.py$|\/management\/commands\/[^_]/.test(file) ||
      body.some((node) => node.kind === 'if' && print(node.test) === '__name__ == "__main__"'),
  );
  const shallowFirst = runnable
    .map(([file]) => file)
    .sort()
    .sort((a, b) => a.split('/').length - b.split('/').length);
  return [...new Set([...Object.values(entryPointsOf(resolver)).flat(), ...shallowFirst])];
}
