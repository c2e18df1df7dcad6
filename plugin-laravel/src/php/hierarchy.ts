import type { Hit } from 'webscope/plugin';
import { shortName } from './names.ts';

/** Which files may extend or implement a name, from declaration lines alone. Parsing them settles it. */
export class Hierarchy {
  private readonly heirs = new Map<string, { name: string; file: string }[]>();
  /** The short names after each file's `extends`. One that is not on the same line is empty. */
  private readonly parents = new Map<string, string[]>();

  constructor(declarations: Hit[]) {
    for (const { file, text } of declarations) this.add(file, text);
  }

  private add(file: string, declaration: string): void {
    for (const [, parent = ''] of declaration.matchAll(/extends\s*([\w\\]*)/gi))
      this.parents.set(file, [...(this.parents.get(file) ?? []), shortName(parent).toLowerCase()]);
    const [, name, bases = ''] = /\bclass\s+(\S+)\s+((?:extends|implements)\b.*)/i.exec(declaration) ?? [];
    for (const base of name ? (bases.match(/[\w\\]+/g) ?? []) : []) {
      const key = shortName(base);
      if (/^(extends|implements)$/i.test(key) || !name) continue;
      const known = this.heirs.get(key) ?? [];
      known.push({ name, file });
      this.heirs.set(key, known);
    }
  }

  /** Whether a class of the file may extend something that this line names. A group import may go on below. */
  mayExtend({ file, text }: Hit): boolean {
    const words: string[] = text.toLowerCase().match(/\w+/g) ?? [];
    return (this.parents.get(file) ?? []).some((parent) => !parent || text.includes('\\{') || words.includes(parent));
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
