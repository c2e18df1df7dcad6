import { bindingsIn } from '../framework/container.ts';
import type { PhpClass } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import type { App } from './app.ts';

/**
 * The files that can get hold of a table's rows: those that name it or its model, those that name one of these, and so
 * on. Nothing, once they are more than `most`.
 */
export async function holdersOf(app: App, tables: string[], most: number): Promise<Set<string> | undefined> {
  const { knowledge, leaving, tenant } = app;
  const { codebase } = knowledge;
  const holders = new Set<string>();
  const classes = new Set<PhpClass>();
  const asked = new Set<string>();
  // A package's model goes by its table's name, as `AuditLog` does by `audit_logs`.
  const patterns = new Set(tables.map((table) => `${loosely(table.replace(/(ies|e?s)$/, ''))}\\w*`));
  const addName = (name: string) => patterns.add(loosely(shortName(name)));

  function addClass(declared: PhpClass | undefined): void {
    if (!declared || classes.has(declared)) return;
    classes.add(declared);
    const { name } = declared;
    addName(name);
    for (const each of declared.interfaces) if (knowledge.boundTo(each) === name) addName(each);
    if (!knowledge.model(name)) return;
    addName(`${name}Factory`);
    addClass(knowledge.builderOf(name));
    // These give a record without naming its class.
    if ([...knowledge.users.values()].includes(name)) patterns.add('auth').add('user');
    if (name === tenant) patterns.add('getTenant');
    for (const { model, declaration } of knowledge.classes)
      if (model.relations.some((relation) => relation.model === name)) addClass(declaration);
  }

  for (const { model, declaration } of knowledge.classes) {
    const own = [...knowledge.tablesOf(model.name), ...model.relations.map(({ through }) => through)];
    if (tables.some((table) => own.includes(table))) addClass(declaration);
  }
  while (patterns.size > asked.size) {
    const fresh = [...patterns].filter((pattern) => !asked.has(pattern));
    for (const pattern of fresh) asked.add(pattern);
    const found = (await codebase.filesMatching(String.raw`(?i-u)\b(${fresh.join('|')})\b`)).filter(
      (path) => !holders.has(path),
    );
    if (holders.size + found.length > most) return undefined;
    for (const path of found) holders.add(path);
    for (const file of codebase.files(found)) {
      for (const declared of file.classes) addClass(declared);
      for (const { name } of file.functions) addName(name);
      if (leaving.includes(file.file)) patterns.add('attributes');
    }
    for (const [key, target] of codebase.files([...holders]).flatMap((file) => [...bindingsIn(file)]))
      if (patterns.has(loosely(shortName(target)))) addName(key);
  }
  // A trait's methods run on the classes that use it.
  for (const declared of classes)
    for (const { declaration } of codebase.lineage(declared)) holders.add(declaration.file);
  return holders;
}

/** A pattern for a name, whatever stands between its words. */
const loosely = (name: string): string => name.replaceAll(/[^A-Za-z\d]+/g, '[^A-Za-z\\d]*');
