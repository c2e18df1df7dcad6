import { Evaluator } from '../evaluate/evaluator.ts';
import { propertyOf } from '../evaluate/members.ts';
import { Instance, type Invocation, Opaque, PhpArray, textOf, type Value } from '../evaluate/values.ts';
import type { PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { Parts } from './parts.ts';

/** Evaluates the project's Filament classes, and answers what they ask of their parents. */
export class Reader {
  readonly evaluator: Evaluator;
  readonly parts = new Parts(() => this.evaluator);

  constructor(readonly codebase: Codebase) {
    this.evaluator = new Evaluator(
      codebase,
      (receiver, invocation) => this.parts.play(receiver, invocation) ?? this.inherited(receiver, invocation),
    );
  }

  /** `getSlug()` where the class has it, else `$slug`. */
  setting(declared: PhpClass, name: string): Value | undefined {
    const [computed] = this.evaluator.results(declared, `get${name}`) ?? [];
    if (computed !== undefined && !(computed instanceof Opaque)) return computed;
    return this.codebase.property(declared, name) ? propertyOf(this.evaluator, declared.name, name) : computed;
  }

  classAt(declared: PhpClass, name: string): PhpClass | undefined {
    const named = textOf(this.setting(declared, name));
    return named === undefined ? undefined : this.codebase.find(named);
  }

  modelOf(resource: PhpClass): string {
    const stated = textOf(this.setting(resource, 'model'));
    return stated ?? `App\\Models\\${shortName(resource.name).replace(/Resource$/, '')}`;
  }

  /** `getPages()`: each page's class and path, by its key. A class is missing where the entry is computed. */
  pagesOf(resource: PhpClass): { key: string; page?: string; route?: Invocation }[] {
    const pages = this.evaluator.results(resource, 'getPages')?.at(-1) ?? new PhpArray();
    if (!(pages instanceof PhpArray)) return [{ key: '' }];
    const listed = [...pages.entries].map(([key, { value }]) =>
      value instanceof Opaque && value.calls[0]?.name === 'route'
        ? { key: String(key), page: value.origin, route: value.calls[0] }
        : { key: String(key) },
    );
    return pages.incomplete ? [...listed, { key: '' }] : listed;
  }

  private inherited(receiver: unknown, { name, args }: Invocation): Value | undefined {
    const declared =
      receiver instanceof Instance
        ? receiver.of
        : typeof receiver === 'string'
          ? this.codebase.find(receiver)
          : undefined;
    if (!declared || !this.codebase.foreignParent(declared)?.startsWith('Filament\\')) return undefined;
    const stated = textOf(propertyOf(this.evaluator, declared.name, 'resource'));
    const resource = stated === undefined ? declared : this.codebase.find(stated);
    if (name === 'getResource') return stated;
    if (name === 'getModel') return resource && this.modelOf(resource);
    if (/^get(Eloquent|Table)Query$/.test(name)) return resource && new Opaque(this.modelOf(resource));
    if (/^(form|table|infolist)$/.test(name))
      return (resource && resource !== declared && this.evaluator.results(resource, name, args)?.at(-1)) || args[0];
    if (/^get\w*(Actions|Widgets|Relations|Pages)$/.test(name)) return new PhpArray();
    // The fields and buttons that its own pages bring, such as `getEmailFormComponent()`.
    const field = /^get(\w+)FormComponent$/.exec(name)?.[1];
    if (!field) return /^get\w+FormAction$/.test(name) ? new PhpArray() : undefined;
    const made = { name: 'make', args: [field.replace(/^./, (letter) => letter.toLowerCase())], named: new Map() };
    return this.parts.play('Filament\\Forms\\Components\\Hidden', {
      ...made,
      at: { file: declared.file, line: declared.line },
    });
  }
}
