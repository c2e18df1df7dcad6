import type { Context } from 'webscope/plugin';
import { sourceGlobs } from './codebase.ts';
import { shortName } from './names.ts';

/** Which files may extend or implement a name, from declaration lines alone. Parsing them settles it. */
export class Hierarchy {
  private readonly heirs = new Map<string, { name: string; file: string }[]>();
  /** The files in which some class may have a parent. */
  readonly extending = new Set<string>();

  add(file: string, declaration: string): void {
    if (/extends/i.test(declaration)) this.extending.add(file);
    const [, name, bases = ''] = /\bclass\s+(\S+)\s+((?:extends|implements)\b.*)/i.exec(declaration) ?? [];
    for (const base of name ? (bases.match(/[\w\\]+/g) ?? []) : []) {
      const key = shortName(base);
      if (/^(extends|implements)$/i.test(key) || !name) continue;
      const known = this.heirs.get(key) ?? [];
      known.push({ name, file });
      this.heirs.set(key, known);
    }
  }

  filesBelow(names: string[]): string[] {
    const pending = new Set(names.map(shortName));
    const files = new Set<string>();
    for (const base of pending) {
      for (const { name, file } of this.heirs.get(base) ?? []) {
        pending.add(name);
        files.add(file);
      }
    }
    return [...files].sort();
  }
}

async function searchHierarchy(context: Context): Promise<Hierarchy> {
  const hierarchy = new Hierarchy();
  const hits = await context.files.search(String.raw`(?i)\bclass\s+\w+\s+implements\b|(^|[^@\w])extends\b`, {
    regex: true,
    glob: await sourceGlobs(context, '*.php'),
  });
  for (const { file, text } of hits) hierarchy.add(file, text);
  return hierarchy;
}

export const hierarchyOf = (context: Context): Promise<Hierarchy> => context.cached(searchHierarchy);
