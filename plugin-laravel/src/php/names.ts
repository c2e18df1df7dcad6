import type { TypeName } from './ast.ts';
import { sharedText } from './shared-text.ts';

const RELATIVE = new Set(['self', 'static', 'parent']);
const SCALARS = new Set(['string', 'int', 'integer', 'float', 'bool', 'boolean', 'true']);
const LISTS = new Set(['array', 'iterable', 'list']);
const UNINFORMATIVE = new Set(['', 'null', 'void', 'false', 'never', 'mixed', 'object', 'callable']);

export const shortName = (name: string): string => name.slice(name.lastIndexOf('\\') + 1);

/** The namespace and imports in force at a point in a file. */
export class NameScope {
  readonly references = new Set<string>();
  private namespace = '';
  private readonly imports = new Map<string, string>();
  /** A file writes the same few types again and again. */
  private readonly types = new Map<string, TypeName | undefined>();

  enter(namespace: string): void {
    this.namespace = namespace;
    this.imports.clear();
    this.types.clear();
  }

  import(name: string, alias = shortName(name)): void {
    this.imports.set(alias.toLowerCase(), name.replace(/^\\/, ''));
    if (this.types.size > 0) this.types.clear();
  }

  declare(name: string): string {
    return this.namespace ? `${this.namespace}\\${name}` : name;
  }

  resolve(written: string): string {
    const folded = written.toLowerCase();
    if (RELATIVE.has(folded)) return folded;
    const name = sharedText(this.qualify(written, folded));
    this.references.add(name);
    return name;
  }

  /** Reads a declared or documented type. Of a union it keeps the one member that says something. */
  type(written: string): TypeName | undefined {
    if (!this.types.has(written)) this.types.set(written, this.union(written));
    return this.types.get(written);
  }

  private union(written: string): TypeName | undefined {
    const members = written.replaceAll(/[?()\s]/g, '').split(/[|&](?![^<]*>)/);
    const types = members.flatMap((member) => this.member(member) ?? []);
    const element = types.find(({ of }) => of)?.of;
    if (element) return { name: (types.find(({ name }) => name !== 'array') ?? { name: 'array' }).name, of: element };
    const classes = types.filter(({ name }) => name !== 'scalar');
    if (classes.length > 1) return undefined;
    return classes[0] ?? types[0];
  }

  private member(written: string): TypeName | undefined {
    if (written.endsWith('[]')) return { name: 'array', of: this.member(written.slice(0, -2))?.name };
    const [base = '', ...generics] = written.split(/[<>,]/);
    const folded = base.toLowerCase();
    if (folded === '$this') return { name: 'static' };
    if (UNINFORMATIVE.has(folded) || /[^\w\\]/.test(base)) return undefined;
    // A generic's parameter, such as TModel.
    if (/^T([A-Z][a-z]\w*)?$/.test(base) && !this.imports.has(folded)) return undefined;
    if (SCALARS.has(folded)) return { name: 'scalar' };
    const of = generics.map((generic) => this.member(generic)?.name).find((name) => name && name !== 'scalar');
    return { name: LISTS.has(folded) ? 'array' : this.resolve(base), of };
  }

  private qualify(written: string, folded: string): string {
    if (written.startsWith('\\')) return written.slice(1);
    const end = written.indexOf('\\');
    if (end < 0) return this.imports.get(folded) ?? this.declare(written);
    const first = folded.slice(0, end);
    if (first === 'namespace') return this.declare(written.slice(end + 1));
    const imported = this.imports.get(first);
    return imported ? imported + written.slice(end) : this.declare(written);
  }
}

export interface DocTag {
  tag: string;
  type: string;
  variable?: string;
}

/** The tags of a doc comment that state types. */
export function docTags(comment: string | undefined): DocTag[] {
  if (!comment?.includes('@')) return [];
  const tags = comment.matchAll(
    /@(param|return|var|property|mixin|extends)(?:-read)? +((?:[^\s<]|<[^>\n]*>)+)(?: +\$(\w+))?/g,
  );
  return [...tags].map(([, tag = '', type = '', variable]) => ({
    tag,
    type,
    variable: variable && sharedText(variable),
  }));
}
