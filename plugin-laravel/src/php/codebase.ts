import { posix } from 'node:path';
import type { Context, Gap, Hit, SourceFile } from 'webscope/plugin';
import type { Fn, Node, PhpClass, PhpFile, PropertyDeclaration } from './ast.ts';
import { Autoloader, isFrameworks, readComposer } from './autoload.ts';
import { Hierarchy } from './hierarchy.ts';
import { DECLARES_CLASS, DECLARES_FUNCTION, type Lead, leadsOf } from './leads.ts';
import { shortName } from './names.ts';
import { readPhp } from './read-file.ts';
import { filesOf, searchCode, sourceGlobs } from './search.ts';

/** A member, with the class that `self` means inside it: for a trait's member, the class that uses the trait. */
export interface Member<Declaration> {
  declaration: Declaration;
  owner: PhpClass;
}

export const isMigration = (file: string): boolean => /(^|\/)migrations\//i.test(file);

/** Not a migration, a translation or a file of settings. */
export const isAppCode = (file: string): boolean => !isMigration(file) && !/(^|\/)(lang|config)\//.test(file);

const textOf = ({ text }: SourceFile): string => text;

/** More are a circle. */
const MOST_ANCESTORS = 100;

/** The app's PHP. A file is parsed when a question first needs it. */
export class Codebase {
  readonly hierarchy: Hierarchy;
  private readonly paths: Set<string>;
  private readonly declaring: Declaring;
  private readonly loaded = new Map<string, PhpFile | undefined>();
  private readonly classes = new Map<string, PhpClass>();
  private readonly functions = new Map<string, Fn>();
  private readonly absent = new Set<string>();
  private readonly lineages = new Map<PhpClass, Member<PhpClass>[]>();
  private readonly faults = new Map<string, Gap>();

  constructor(
    readonly context: Context,
    readonly phpFiles: string[],
    readonly autoloader: Autoloader,
    private readonly readFile: Awaited<ReturnType<Context['reader']>>,
    readonly leads: Record<Lead, Hit[]>,
  ) {
    this.declaring = filesByDeclaration(leads.declarations);
    this.hierarchy = new Hierarchy(leads.heirs);
    this.paths = new Set(phpFiles);
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  /** A path inside the app, relative to the project's root. */
  path(...parts: string[]): string {
    return posix.join(this.context.dir, ...parts);
  }

  filesWith(lead: Lead): string[] {
    return filesOf(this.leads[lead]);
  }

  /** The app's PHP files, templates aside, that match a regular expression. */
  async filesMatching(pattern: string): Promise<string[]> {
    return filesOf(await searchCode(this.context, pattern, true));
  }

  linesMatching(pattern: string): Promise<Hit[]> {
    return searchCode(this.context, pattern);
  }

  async templatesMatching(pattern: string): Promise<string[]> {
    const glob = await sourceGlobs(this.context, '*.blade.php');
    return filesOf(await this.context.files.search(pattern, { regex: true, glob, firstOnly: true }));
  }

  /** Nothing when it cannot be read. */
  text(path: string): string | undefined {
    try {
      return this.readFile(path, textOf);
    } catch {
      return undefined;
    }
  }

  file(path: string): PhpFile | undefined {
    if (!this.loaded.has(path)) this.loaded.set(path, this.read(path));
    return this.loaded.get(path);
  }

  files(paths: string[]): PhpFile[] {
    return paths.flatMap((path) => this.file(path) ?? []);
  }

  /** These files, and those of every class that they name, directly or not. */
  reachableFrom(paths: string[]): string[] {
    const reached = new Set(paths);
    for (const path of reached) {
      for (const name of this.file(path)?.references ?? []) {
        const found = this.find(name);
        if (found && !found.file.endsWith('.blade.php')) reached.add(found.file);
      }
    }
    return [...reached];
  }

  find(name: string | undefined): PhpClass | undefined {
    if (name === undefined) return undefined;
    return this.classes.get(name) ?? (this.absent.has(name) ? undefined : this.search(name));
  }

  /** Takes in a class that has no name, or that a template declares. */
  adopt(declared: PhpClass): void {
    this.classes.set(declared.name, declared);
  }

  /** Its methods, inherited ones too, each as a call would find it. */
  methodsOf(start: PhpClass): Member<Fn>[] {
    const names = new Set(this.lineage(start).flatMap(({ declaration }) => [...declaration.methods.keys()]));
    return [...names].flatMap((name) => this.method(start, name) ?? []).filter(({ declaration }) => declaration.body);
  }

  /** Whether some file may declare a class or a function with this short name. */
  declares(name: string): boolean {
    return Object.values(this.declaring).some((files) => files.has(name.toLowerCase()));
  }

  findFunction(name: string): Fn | undefined {
    if (!this.functions.has(name)) this.files(this.declaring.functions.get(name) ?? []);
    return this.functions.get(name);
  }

  /** The class, its traits and its ancestors in the project, in the order in which PHP looks for a member. */
  lineage(start: PhpClass): Member<PhpClass>[] {
    const known = this.lineages.get(start);
    if (known) return known;
    const lineage: Member<PhpClass>[] = [];
    const add = (declaration: PhpClass | undefined, owner = declaration) => {
      if (!declaration || !owner || lineage.some((seen) => seen.declaration === declaration)) return;
      lineage.push({ declaration, owner });
      for (const trait of declaration.traits) add(this.find(trait), owner);
      add(this.find(declaration.parent));
    };
    add(start);
    this.lineages.set(start, lineage);
    return lineage;
  }

  /** The first ancestor that is not in the project, such as Eloquent's Model. */
  foreignParent(start: PhpClass): string | undefined {
    // Unlike `lineage`, this reads no trait's file.
    let top = start;
    for (let steps = 0; steps < MOST_ANCESTORS; steps++) {
      const parent = this.find(top.parent);
      if (!parent) return top.parent;
      top = parent;
    }
    return undefined;
  }

  /** Whether the class extends, implements or uses something with this short name. */
  inherits(start: PhpClass, short: string): boolean {
    return this.lineage(start).some(({ declaration: { parent = '', interfaces, traits } }) =>
      [parent, ...interfaces, ...traits].some((name) => shortName(name) === short),
    );
  }

  method(start: PhpClass, name: string): Member<Fn> | undefined {
    let wanted = name.toLowerCase();
    let abstract: Member<Fn> | undefined;
    for (const { declaration, owner } of this.lineage(start)) {
      const method = declaration.methods.get(wanted);
      if (method?.body) return { declaration: method, owner };
      if (method) abstract ??= { declaration: method, owner };
      wanted = declaration.traitAliases.get(wanted) ?? wanted;
    }
    return abstract;
  }

  property(start: PhpClass, name: string): Member<PropertyDeclaration> | undefined {
    return this.member(start, ({ properties }) => properties.get(name));
  }

  constant(start: PhpClass, name: string): Member<Node> | undefined {
    return this.member(start, ({ constants }) => constants.get(name));
  }

  member<Found>(start: PhpClass, pick: (from: PhpClass) => Found | undefined): Member<Found> | undefined {
    for (const { declaration: from, owner } of this.lineage(start)) {
      const declaration = pick(from);
      if (declaration !== undefined) return { declaration, owner };
    }
    return undefined;
  }

  /** Why some of these files could not be read whole. */
  faultsIn(paths: Iterable<string>): Gap[] {
    return [...new Set(paths)].flatMap((path) => this.faults.get(path) ?? []);
  }

  private search(name: string): PhpClass | undefined {
    const elsewhere = isFrameworks(name) ? [] : (this.declaring.classes.get(shortName(name).toLowerCase()) ?? []);
    for (const path of [...this.autoloader.candidates(name), ...elsewhere]) {
      const found = this.file(path)?.classes.find((each) => each.name.toLowerCase() === name.toLowerCase());
      if (!found) continue;
      this.classes.set(name, found);
      return found;
    }
    this.absent.add(name);
    return undefined;
  }

  private read(path: string): PhpFile | undefined {
    try {
      const file = this.readFile(path, readPhp);
      if (file.errorLine) this.faults.set(path, { file: path, line: file.errorLine, reason: 'syntax error' });
      // Any other is found by its name alone, so that what was parsed before changes no answer.
      for (const declared of file.classes) if (declared.name.includes('@')) this.adopt(declared);
      for (const declared of file.functions) {
        const name = declared.name.toLowerCase();
        if (!this.functions.has(name)) this.functions.set(name, declared);
      }
      return file;
    } catch (error) {
      this.faults.set(path, { file: path, line: 1, reason: `could not be read: ${(error as Error).message}` });
      return undefined;
    }
  }
}

/** The files that may declare each name, in lower case. */
type Declaring = Record<'functions' | 'classes', Map<string, string[]>>;

/** Apps also load code by a glob, a class map or a provider, so Composer's lists do not tell where it is. */
function filesByDeclaration(hits: Hit[]): Declaring {
  const filesBy = (declares: RegExp) => {
    const files = new Map<string, string[]>();
    for (const { file, text } of hits)
      for (const [, name = ''] of text.toLowerCase().matchAll(declares))
        files.set(name, [...(files.get(name) ?? []), file].sort());
    return files;
  };
  return { functions: filesBy(DECLARES_FUNCTION), classes: filesBy(DECLARES_CLASS) };
}

async function openCodebase(context: Context): Promise<Codebase> {
  const [leads, found, readFile] = await Promise.all([
    leadsOf(context),
    sourceGlobs(context, '{*.php,composer.json}').then(context.files.glob),
    context.reader(),
  ]);
  const phpFiles = found.filter((file) => file.endsWith('.php'));
  const autoloader = new Autoloader(phpFiles);
  for (const file of found.filter((each) => each.endsWith('.json'))) {
    const composer = await readComposer(context.files, file);
    if (composer) autoloader.addPackage(posix.dirname(file), composer);
  }
  const codebase = new Codebase(context, phpFiles, autoloader, readFile, leads);
  codebase.files(autoloader.helpers.filter((file) => codebase.has(file)));
  return codebase;
}

export const codebaseOf = (context: Context): Promise<Codebase> => context.cached(openCodebase);
