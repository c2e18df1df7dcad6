import { bindingsIn } from '../framework/bindings.ts';
import type { PhpClass, PhpFile } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import type { App } from './app.ts';

/** The files that can get hold of a table's rows. */
interface Holders {
  /** They name it or its model, or one of these, and so on. */
  naming: Set<string>;
  /** Their parents and traits, whose methods run on them. Other code may name these too. */
  inherited: Set<string>;
}

/** Nothing, once they are more than `most`. */
export async function holdersOf(app: App, tables: string[], most: number): Promise<Holders | undefined> {
  const { knowledge, tenant } = app;
  const { codebase } = knowledge;
  const leaving = codebase.filesWith('requestAttributes');
  const holders = new Set<PhpFile>();
  const classes = new Set<PhpClass>();
  /** Of the classes and interfaces that lead to a row, in lower case. */
  const names = new Set<string>();
  /** Patterns for what else does. A package's model goes by its table's name, as `AuditLog` does by `audit_logs`. */
  const words = new Set(tables.map((table) => `${loosely(table.replace(/(ies|e?s)$/, ''))}\\w*`));

  function addClass(declared: PhpClass | undefined): void {
    if (!declared || classes.has(declared)) return;
    classes.add(declared);
    const { name, interfaces } = declared;
    for (const each of [name, ...interfaces.filter((one) => knowledge.boundTo(one) === name)])
      if (!each.includes('@')) names.add(each.toLowerCase());
    if (!knowledge.model(name)) return;
    words.add(loosely(`${shortName(name)}Factory`));
    addClass(knowledge.builderOf(name));
    // These give a record without naming its class.
    if ([...knowledge.users.values()].includes(name)) words.add('auth').add('user');
    if (name === tenant) words.add('getTenant');
    for (const { model, declaration } of knowledge.classes)
      if (model.relations.some((relation) => relation.model === name)) addClass(declaration);
  }

  function addFile(file: PhpFile): void {
    holders.add(file);
    for (const declared of file.classes) addClass(declared);
    for (const { name } of file.functions) words.add(loosely(name));
    if (leaving.includes(file.file)) words.add('attributes');
    for (const key of bindingsIn(file).keys()) {
      if (key.includes('\\')) names.add(key.toLowerCase());
      else words.add(loosely(key));
    }
  }

  for (const { model, declaration } of knowledge.classes) {
    const own = [...knowledge.tablesOf(model.name), ...model.relations.map(({ through }) => through)];
    if (tables.some((table) => own.includes(table))) addClass(declaration);
  }
  const searched = { names: 0, words: 0 };
  const search = (patterns: string[]) =>
    patterns.length > 0 ? codebase.filesMatching(String.raw`(?i)(^|\W)(${patterns.join('|')})(\W|$)`) : [];
  while (searched.names < names.size || searched.words < words.size) {
    const [worded, naming] = await Promise.all([
      search([...words].slice(searched.words)),
      search([...names].slice(searched.names).map((name) => loosely(shortName(name)))),
    ]);
    Object.assign(searched, { names: names.size, words: words.size });
    if (new Set([...[...holders].map(({ file }) => file), ...worded, ...naming]).size > most) return undefined;
    // A facade may name its class in a string.
    const refers = (file: PhpFile) =>
      file.references.some((name) => names.has(name.toLowerCase())) ||
      file.classes.some(({ methods }) => methods.has('getfacadeaccessor'));
    for (const file of [...codebase.files(worded), ...codebase.files(naming).filter(refers)]) addFile(file);
  }
  const inherited = [...classes].flatMap((declared) => codebase.lineage(declared));
  return {
    naming: new Set([...[...holders].map(({ file }) => file), ...[...classes].map(({ file }) => file)]),
    inherited: new Set(inherited.map(({ declaration }) => declaration.file)),
  };
}

/** A pattern for a name, whatever stands between its words. */
const loosely = (name: string): string => name.replaceAll(/[^A-Za-z\d]+/g, '[^A-Za-z\\d]*');
