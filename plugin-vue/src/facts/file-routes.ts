import { posix } from 'node:path';
import { dig } from '../machine/members.ts';
import { exactly } from '../machine/text.ts';
import type { Project } from '../project/load.ts';
import { firstRequired, isNuxt2, nuxtOf } from '../project/package.ts';
import { under } from '../project/paths.ts';
import { type Page, pathOf } from './page.ts';

export const hasFileRoutes = ({ manifest, own }: Project): boolean =>
  Boolean(nuxtOf(manifest) ?? firstRequired(manifest, ['unplugin-vue-router', 'vite-plugin-pages'])) ||
  own.some(({ script }) => [...script.imports.values()].some(({ from }) => from === 'vue-router/auto-routes'));

/** The pages under `pages/`. A file named like a folder is the layout of the pages in it. */
export function filePages(project: Project): Page[] {
  const { machine, manifest, nuxtConfig, own, sourceDir } = project;
  const folder = posix.join(sourceDir, exactly(dig(machine, nuxtConfig, 'dir', 'pages')) ?? 'pages');
  const base =
    exactly(dig(machine, nuxtConfig, 'app', 'baseURL')) ?? exactly(dig(machine, nuxtConfig, 'router', 'base')) ?? '';
  const files = new Set(own.map(({ file }) => file).filter((file) => under(folder, file)?.endsWith('.vue')));
  return [...files].flatMap((file) => {
    const segments = (under(folder, file) ?? '').replace(/(?:\.client|\.server)?\.vue$/, '').split('/');
    if (files.has(file.replace(/\.vue$/, '/index.vue')) || segments.some((segment) => segment.startsWith('-')))
      return [];
    const parents = segments
      .slice(0, -1)
      .map((_, index) => `${posix.join(folder, ...segments.slice(0, index + 1))}.vue`);
    const spelled = isNuxt2(manifest)
      ? segments.map((segment) => segment.replace(/^_$/, '*').replace(/^_/, ':'))
      : segments;
    return [{ path: pathOf([base, ...spelled]), file, layouts: parents.filter((parent) => files.has(parent)) }];
  });
}
