import { posix } from 'node:path';
import { firstRequired, type Gap, inDir } from 'webscope/plugin';
import { dig, exactly, type Page, pathOf, under } from 'webscope/script';
import type { VueProject } from '../project/load.ts';
import { isNuxt2, nuxtOf } from '../project/package.ts';

const AUTO_ROUTES = 'vue-router/auto-routes';

export const hasFileRoutes = ({ manifest, own }: VueProject): boolean =>
  Boolean(nuxtOf(manifest) ?? firstRequired(manifest, ['unplugin-vue-router', 'vite-plugin-pages'])) ||
  own
    .filter(({ text }) => text.includes(AUTO_ROUTES))
    .some(({ script }) => [...script.imports.values()].some(({ from }) => from === AUTO_ROUTES));

/** The pages under `pages/`. A file named like a folder, or `_parent` in it, is the layout of the pages in that. */
export function filePages(project: VueProject, gaps: Gap[]): Page[] {
  const { machine, manifest, nuxtConfig } = project;
  const base =
    exactly(dig(machine, nuxtConfig, 'app', 'baseURL')) ?? exactly(dig(machine, nuxtConfig, 'router', 'base')) ?? '';
  const { files, routed } = pageFiles(project);
  gaps.push(...pagesElsewhere(project, routed), ...scriptPages(project));
  const dotsDivide = !nuxtOf(manifest) && !firstRequired(manifest, ['vite-plugin-pages']);
  const layoutOf = (name: string) => (dotsDivide && files.get(`${name}/_parent`)) || files.get(name) || [];
  return [...files].flatMap(([name, [file = '', ...beside]]) => {
    const segments = name.split('/');
    const onlyWraps = files.has(`${name}/index`) || (dotsDivide && segments.at(-1) === '_parent');
    if (onlyWraps || segments.some((segment) => segment.startsWith('-'))) return [];
    const parents = segments.slice(0, -1).flatMap((_, index) => layoutOf(segments.slice(0, index + 1).join('/')));
    const spelled = isNuxt2(manifest)
      ? segments.map((segment) => segment.replace(/^_$/, '*').replace(/^_/, ':'))
      : segments.flatMap((segment) => (dotsDivide ? segment.split(/\.(?![^[]*\])/) : segment));
    const [written, aliases] = [writtenPaths(project, file, 'path'), writtenPaths(project, file, 'alias')];
    if ([...written, ...aliases].includes(''))
      gaps.push({ file, line: 1, reason: "the page's own path is computed or relative" });
    const paths = [written[0] ? written : spelled, ...aliases.filter(Boolean).map((alias) => [alias])];
    return paths.map((path) => ({ path: pathOf([base, ...path]), file, layouts: [...parents, ...beside] }));
  });
}

/** By route: its default view, then named ones such as `index@aside.vue`. An app's file hides a layer's. */
function pageFiles({ machine, nuxtConfig, own, sourceDirs }: VueProject) {
  const views = new Map<string, string>();
  const routed = new Set<string>();
  for (const [index, sourceDir] of sourceDirs.entries()) {
    const folder = posix.join(sourceDir, (index === 0 && exactly(dig(machine, nuxtConfig, 'dir', 'pages'))) || 'pages');
    for (const { file } of own) {
      const view = /^(.*?)(?:@default)?(?:\.client|\.server)?\.vue$/.exec(under(folder, file) ?? '')?.[1];
      if (!view) continue;
      routed.add(file);
      if (!views.has(view)) views.set(view, file);
    }
  }
  const files = new Map<string, string[]>();
  for (const [view, file] of views) {
    const name = view.replace(/(?<=[^/])@\w+$/, '');
    const others = files.get(name) ?? [];
    files.set(name, name === view ? [file, ...others] : [...others, file]);
  }
  return { files, routed };
}

/** The paths given to `definePageMeta` or `definePage`; empty for one that is not a whole path, written out. */
function writtenPaths({ machine }: VueProject, file: string, key: 'path' | 'alias'): string[] {
  const source = machine.world.sources.get(file);
  const start = source?.text.search(/definePage|<route\b/) ?? -1;
  if (!source || start < 0 || !source.text.includes(key, start)) return [];
  const { setup, body } = source.script;
  for (const statement of [...setup, ...body]) {
    const call = statement.type === 'run' ? statement.value : undefined;
    if (call?.type !== 'call' || call.callee.type !== 'name' || !/^definePage(Meta)?$/.test(call.callee.name)) continue;
    const [options] = call.args;
    const given = options?.type === 'object' ? options.entries.find((entry) => entry.key === key)?.value : undefined;
    if (!given) continue;
    return (given.type === 'array' ? given.items : [given]).map((path) =>
      path.type === 'literal' && `${path.value}`.startsWith('/') ? `${path.value}` : '',
    );
  }
  return [];
}

/** Nuxt and vite-plugin-pages make a page of a script too. */
function scriptPages({ own, manifest, dir, machine, nuxtConfig, sourceDirs }: VueProject): Gap[] {
  if (!nuxtOf(manifest) && !firstRequired(manifest, ['vite-plugin-pages'])) return [];
  const names = ['pages', exactly(dig(machine, nuxtConfig, 'dir', 'pages')) ?? 'pages'];
  const folders = sourceDirs.flatMap((sourceDir) => names.map((name) => posix.join(sourceDir, name)));
  return own
    .filter(({ file }) => !file.endsWith('.vue') && folders.some((folder) => under(folder, file)))
    .filter(({ script }) => script.exports.has('default'))
    .map(({ file }) => ({ file, line: 1, reason: `the page ${file}`, unread: true, within: dir }));
}

/** Pages that lie in another folder or in a package, or that the configuration adds. */
function pagesElsewhere(
  { machine, own, nuxtConfig, manifest, dir, foreignLayers }: VueProject,
  routed: Set<string>,
): Gap[] {
  const folders = own.flatMap(({ file }) => {
    const folder = /^(.*\/)?pages\/(?=.*\.vue$)/.exec(under(dir, file) ?? '')?.[0];
    return folder && !routed.has(file) && !/(^|\/)components\//.test(folder)
      ? [[inDir(dir, folder), file] as const]
      : [];
  });
  const added = [
    ...foreignLayers.map((name) => `the Nuxt layer ${name}`),
    ...(dig(machine, nuxtConfig, 'hooks', 'pages:extend').kind === 'thing' ? ["pages from Nuxt's pages:extend"] : []),
  ];
  return [
    ...[...new Map(folders)].map(([folder, file]) => ({ file, reason: `the pages in ${folder}` })),
    ...added.map((reason) => ({ file: manifest.file, reason })),
  ].map((gap) => ({ ...gap, line: 1, unread: true, within: dir }));
}
