import { posix } from 'node:path';
import type { Gap } from 'webscope/plugin';
import { addTo } from '../index-by.ts';
import type { Sources } from '../sources.ts';
import type { Import } from '../syntax/nodes.ts';
import { attribute } from './attributes.ts';
import { newFrame } from './frame.ts';
import { topOf } from './module-index.ts';
import { Scope } from './scope.ts';
import { runBlock } from './statements.ts';
import { type Class, constant, library, type Made, type Module, shortName, UNKNOWN, type Value } from './values.ts';

export interface Surroundings {
  root: string;
  /** Django's settings module. */
  settings?: string;
  /** The variables that count as set. Any other takes its default. */
  environment?: Record<string, string>;
}

/** Works out what the project's names stand for by following its top-level statements. No Python is run. */
export class Resolver {
  readonly classes: Class[] = [];
  /** Every instance and library call, in order. */
  readonly made: Made[] = [];
  readonly gaps: Gap[] = [];
  private readonly modules = new Map<string, Module>();
  private readonly madeByName = new Map<string, Made[]>();
  private readonly classesByName = new Map<string, Class[]>();

  constructor(
    readonly sources: Sources,
    readonly surroundings: Surroundings,
  ) {}

  addMade(made: Made): void {
    this.made.push(made);
    addTo(this.madeByName, shortName(made), made);
  }

  /** The calls of whatever has this short name, in order. */
  callsOf(name: string): Made[] {
    return this.madeByName.get(name) ?? [];
  }

  addClass(cls: Class): void {
    this.classes.push(cls);
    addTo(this.classesByName, cls.name, cls);
  }

  classesNamed(name: string): Class[] {
    return this.classesByName.get(name) ?? [];
  }

  /** `shop.models.Invoice` */
  fullName({ file, name }: Class): string {
    const { index } = this.sources;
    return `${index.nameOf(index.pathOf(file))}.${name}`;
  }

  filesRead(): string[] {
    return [...this.modules.values()].map(({ scope }) => scope.file);
  }

  moduleOfFile(file: string): Module {
    return this.moduleAt(this.sources.index.pathOf(file));
  }

  moduleAt(path: string): Module {
    const known = this.modules.get(path);
    if (known) return known;
    const { index, parsed } = this.sources;
    const file = index.fileOf(path) ?? posix.join(path, '__init__.py');
    const module: Module = { kind: 'module', path, scope: new Scope(this, file) };
    this.modules.set(path, module);
    const { names } = module.scope;
    names.set('__name__', constant(index.nameOf(path)));
    names.set('__package__', () => constant(index.nameOf(posix.dirname(file))));
    names.set('__file__', () => constant(posix.join(this.surroundings.root.replaceAll('\\', '/'), file)));
    try {
      runBlock(parsed.get(file)?.body ?? [], newFrame(module.scope));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.gaps.push({ file, line: 1, reason: 'nested too deeply to follow' });
    }
    return module;
  }

  /** A module of the project or of a library. One that should be in the project but is not is unknown. */
  importModule(name: string, from?: string): Value {
    const { index } = this.sources;
    const path = index.find(name, from);
    if (path) return this.moduleAt(path);
    const top = index.find(topOf(name), from);
    return name.startsWith('.') || (top && index.fileOf(top)) ? UNKNOWN : library(name);
  }

  /** What a dotted string such as `shop.apps.ShopConfig` names. */
  importDotted(name: string): Value {
    const dot = Math.max(name.lastIndexOf('.'), name.lastIndexOf(':'));
    if (dot <= 0 || this.sources.index.find(name)) return this.importModule(name);
    return attribute(this.importDotted(name.slice(0, dot)), name.slice(dot + 1), this);
  }

  bindImport({ module, member, alias }: Import, scope: Scope): void {
    const load = (name: string) => this.importModule(name, scope.file);
    if (member === '*') this.bindAll(load(module), scope);
    else if (member) scope.names.set(alias ?? member, () => attribute(load(module), member, this));
    else {
      const name = alias ? module : topOf(module);
      scope.names.set(alias ?? name, () => load(name));
    }
  }

  /** A Django setting of the project. */
  setting(name: string): Value | undefined {
    const { settings } = this.surroundings;
    const module = settings ? this.importModule(settings) : undefined;
    return module?.kind === 'module' ? module.scope.own(name) : undefined;
  }

  private bindAll(source: Value, scope: Scope): void {
    if (source.kind === 'library') scope.starred = source.name;
    if (source.kind !== 'module') return;
    scope.starred ??= source.scope.starred;
    for (const [name, binding] of source.scope.names) if (!name.startsWith('_')) scope.names.set(name, binding);
  }
}
