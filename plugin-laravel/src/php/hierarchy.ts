import type { Context } from 'webscope/plugin';
import { sourceGlobs } from './codebase.ts';
import { shortName } from './names.ts';

/** Which files may extend or implement a name, from declaration lines alone. Parsing them settles it. */
export class Hierarchy {
  private readonly heirs = new Map<string, { name: string; file: string }[]>();
  /** The files in which some class has a parent. */
  readonly extending = new Set<string>();

  add(file: string, declaration: string): void {
    if (declaration.includes('extends')) this.extending.add(file);
    const [, name, bases = ''] = /class\s+(\w+)(.*)/.exec(declaration) ?? [];
    for (const base of name ? (bases.match(/[\w\\]+/g) ?? []) : []) {
      const key = shortName(base);
      if (key === 'extends' || key === 'implements' || !name) continue;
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
  const hits = await context.files.search(String.raw`\bclass\s+\w+\s+(extends|implements)\b|^\s*extends\b`, {
    regex: true,
    glob: await sourceGlobs(context, '*.php'),
  });
  for (const { file, text } of hits) hierarchy.add(file, text);
  return hierarchy;
}

export const hierarchyOf = (context: Context): Promise<Hierarchy> => context.cached(searchHierarchy);
