import { posix } from 'node:path';
import type { Context, Gap } from 'webscope/plugin';
import { sourceGlobs } from '../php/search.ts';

const REGISTERS = String.raw`\.(?:component|define)\(\s*['"]([\w-]+)['"]\s*,\s*(.*)`;
const NOT_FOLLOWED = /\bfrom\s+['"](\.|[@~]\/)(?![^'"]*\.vue['"])|\$store\b|\bmap(Actions|Mutations)\(/;

/** The front-end components behind a template's tags, with those inside them. */
export interface Mounted {
  files: string[];
  gaps: Gap[];
}

export function tagsIn(text: string): Map<string, number> {
  const shown = text.replaceAll(/\{\{--.*?--\}\}|<!--.*?-->/gs, (comment) => comment.replaceAll(/[^\n]/g, ''));
  return new Map(
    shown
      .split('\n')
      .flatMap((line, index) =>
        (line.match(/(?<=<)[a-z][\w-]*(?![\w:.-])/gi) ?? []).map((tag) => [tag, index + 1] as const),
      ),
  );
}

const bare = (name: string): string => name.replaceAll('-', '').toLowerCase();

export async function mountFinder(
  context: Context,
): Promise<(file: string, tags: Map<string, number>) => Promise<Mounted>> {
  const components = await context.files.glob(await sourceGlobs(context, '*.vue'));
  const registered = await registrations(context, components);
  const named = (tag: string) => components.filter((file) => bare(posix.basename(file, '.vue')) === bare(tag));
  // Without a registration, `<button>` is no Button.vue.
  const filesOf = (tag: string) => {
    const found = registered.get(bare(tag)) ?? (/-|^[A-Z][a-z]/.test(tag) && !tag.startsWith('x-') ? named(tag) : []);
    return found.length > 0 || registered.has(bare(tag)) ? found : undefined;
  };

  return async (template, tags) => {
    const gaps: Gap[] = [];
    const users = new Map([[template, tags]]);
    for (const [file, used] of users) {
      for (const [tag, line] of used) {
        const found = filesOf(tag);
        if (!found) continue;
        const [component] = found;
        if (!component || found.length > 1) gaps.push({ file, line, reason: `<${tag}>`, unread: true });
        else if (!users.has(component)) {
          const text = await context.files.read(component).catch(() => undefined);
          users.set(component, tagsIn(text ?? ''));
          if (text === undefined || NOT_FOLLOWED.test(text))
            gaps.push({ file, line, reason: `what <${tag}> imports`, unread: true });
        }
      }
    }
    return { files: [...users.keys()].slice(1), gaps };
  };
}

/** The files that each registered tag may stand for; none for a package's, or for one that is written in place. */
async function registrations(context: Context, components: string[]): Promise<Map<string, string[]>> {
  const glob = [...(await sourceGlobs(context, '*.{js,mjs,ts}')), '!**/{public,dist}/**', '!**/*.min.js'];
  const found = new Map<string, string[]>();
  for (const { file, text } of await context.files.search(REGISTERS, { regex: true, glob })) {
    const [, tag = '', given = ''] = new RegExp(REGISTERS).exec(text) ?? [];
    const imported = new RegExp(String.raw`\bimport\s+${/^\w*/.exec(given)?.[0]}\s+from\s+['"]([^'"]+)`);
    const written = /(?:require|import)\(['"]([^'"]+)/.exec(given) ?? imported.exec(await context.files.read(file));
    const path = `${written?.[1]?.replace(/\.vue$/, '')}.vue`;
    const ending = path.startsWith('.') ? `/${posix.join(posix.dirname(file), path)}` : path.replace(/^[@~]?\/?/, '/');
    found.set(bare(tag), written ? components.filter((each) => `/${each}`.endsWith(ending)) : []);
  }
  return found;
}
