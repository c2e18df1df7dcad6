import { modelOfQuery } from '../django/apps.ts';
import { entityOf } from '../django/relations.ts';
import { memoize } from '../memoize.ts';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import { readAnnotation } from '../resolve/annotations.ts';
import { isDecorated, libraryName, methodOf } from '../resolve/classes.ts';
import { evaluateIn } from '../resolve/expressions.ts';
import type { Resolver } from '../resolve/resolver.ts';
import type { Scope } from '../resolve/scope.ts';
import { type Class, type Dict, type Func, type Made, shortName, textOf, type Value } from '../resolve/values.ts';
import type { Schema } from '../schema/entity.ts';
import { loadSchema } from '../schema/index.ts';
import type { Expression, Parameter } from '../syntax/nodes.ts';
import { print } from '../syntax/print.ts';
import { conventionalParameter } from './conventions.ts';
import { Globals } from './globals.ts';
import {
  entityIn,
  FOREIGN,
  type Instance,
  isEither,
  isVague,
  itemOf,
  keyOf,
  type Mapping,
  mapping,
  mergeInto,
  oneOf,
  rowOf,
  rowsOf,
  type Shape,
  type Site,
  UNKNOWN_SHAPE,
} from './shapes.ts';
import { walkFunction } from './statements.ts';
import { mayWrite, newTrace, type Trace } from './trace.ts';
import { Walk } from './walk.ts';

const DEEPEST_CALL = 40;
const MOST_READINGS = 200;
const LONGEST_KEY = 400;
const TEMPLATE_NAME = /^[\w./-]+\.(html?|txt|json|j2|jinja2?)(#[\w-]+)?$/;
const COULD_BE_A_ROW = /^(Any|object|Model|Self|TypeVar|Type|type|SQLModel|BaseModel|Abstract\w+|DeclarativeBase)$/;

export interface Given {
  args: Shape[];
  keywords: Mapping;
}

const NOTHING_GIVEN: Given = { args: [], keywords: mapping() };

export const loadTracer = async (context: PythonContext): Promise<Tracer> =>
  new Tracer(await context.cached(loadProgram), await context.cached(loadSchema));

const fieldNamesOf = memoize(({ entities, user }: Schema): Set<string> => {
  const names = new Set(['pk']);
  for (const { fields, links } of user ? [...entities, user] : entities) {
    for (const { name, column } of fields.values()) names.add(name).add(column.name);
    for (const name of links.keys()) names.add(name);
  }
  return names;
});

/** Reads functions for what they do with models. Each is read once for each set of models that it is called with. */
export class Tracer {
  readonly traces: Trace[] = [];
  /** The nodes whose object is known in at least one reading. */
  readonly settled = new Set<object>();
  /** Each `file:line name` at which a field's name was met, whatever it proved to be. */
  readonly met = new Set<string>();
  /** Every name that can stand for a column or a relation. */
  readonly fieldNames: Set<string>;
  readonly globals: Globals = new Globals(this);
  private readonly readings = new Map<object, Map<string, Trace>>();
  private readonly instances = new Map<string, Instance>();
  private readonly hints = new Map<Expression, Shape>();
  private readonly marks = new Map<Expression, Value[]>();
  private depth = 0;

  constructor(
    readonly resolver: Resolver,
    readonly schema: Schema,
  ) {
    this.fieldNames = fieldNamesOf(schema);
  }

  /** One that has read nothing, for work that must not change what this one gives to a later question. */
  anew(): Tracer {
    return new Tracer(this.resolver, this.schema);
  }

  trace(func: Func, self?: Shape, given = NOTHING_GIVEN): Trace {
    const readings = this.readings.get(func.node) ?? new Map<string, Trace>();
    this.readings.set(func.node, readings);
    const parameters = this.bindParameters(func, self, readings.size < MOST_READINGS ? given : NOTHING_GIVEN);
    const key = [...parameters.values()].map((shape) => this.keyOfArgument(shape)).join();
    const known = readings.get(key);
    if (known) return known;
    const trace = newTrace(func);
    if (this.depth >= DEEPEST_CALL) {
      trace.doubts.push({ site: { file: func.file, node: func }, what: 'calls nested too deeply', weight: 'likely' });
      return trace;
    }
    readings.set(key, trace);
    this.traces.push(trace);
    const declared = func.node.returns ? this.shapeOfHint(func.node.returns, func.scope) : UNKNOWN_SHAPE;
    trace.returns = declared;
    const walk = new Walk(this, func.scope.child(), trace, self);
    // The function may add to a mapping that it was given; its caller's other readings must not see that.
    for (const [name, shape] of parameters)
      walk.locals.set(name, shape.kind === 'mapping' ? mergeInto(mapping(), shape) : shape);
    this.depth++;
    try {
      for (const parameter of func.node.parameters) {
        const provided = this.injected(parameter, func, trace);
        if (!isVague(provided))
          walk.locals.set(parameter.name, sharper(parameters.get(parameter.name) ?? provided, provided));
      }
      walkFunction(func.node, walk);
    } finally {
      this.depth--;
    }
    trace.yields = walk.yielded.length > 0 && !isDecorated(func, /contextmanager$/);
    const result = oneOf([...walk.yielded, ...walk.results]);
    trace.returns = sharper(
      walk.yielded.length > 0 && !trace.yields ? itemOf(declared) : declared,
      trace.yields ? { kind: 'list', items: [result] } : result,
    );
    return trace;
  }

  /** What `self`, or `cls`, is in a method when it is called on this class. */
  selfFor(func: Func, cls: Class): Shape | undefined {
    if (isDecorated(func, /^staticmethod$/)) return undefined;
    return isDecorated(func, /^(classmethod|declared_attr|expression)$/) ? this.shapeOf(cls) : this.instantiate(cls);
  }

  instantiate(cls: Class, given = NOTHING_GIVEN): Shape {
    const entity = this.schema.bySource.get(cls);
    if (entity) return rowOf(entity);
    const initializer = methodOf(cls, '__init__');
    const built = initializer
      ? [...given.args, ...[...given.keywords.entries.values()].map(({ shape }) => shape)]
          .map(keyOf)
          .filter(Boolean)
          .join()
      : '';
    const key = `${cls.file}:${cls.line}(${built.length > LONGEST_KEY ? '' : built})`;
    const known = this.instances.get(key);
    if (known) return known;
    const instance: Instance = { kind: 'instance', cls, attributes: new Map(), key };
    this.instances.set(key, instance);
    if (initializer) this.trace(initializer, instance, given);
    return instance;
  }

  /** The shape of something that a module or a class defines. */
  shapeOf(value: Value): Shape {
    const entity = entityOf(value, this.schema);
    const isGetter = value.kind === 'library' && shortName(value) === 'get_user_model';
    if (entity && !isGetter) return { kind: 'model', entity };
    switch (value.kind) {
      case 'constant':
        return typeof value.value === 'string' ? { kind: 'text', text: value.value } : FOREIGN;
      case 'list':
        return {
          kind: 'list',
          items: value.items.map((item) => (item.kind === 'list' ? UNKNOWN_SHAPE : this.shapeOf(item))),
        };
      case 'function':
        return { kind: 'function', func: value };
      case 'generic':
        return this.shapeOf(value.base);
      case 'made':
      case 'member': {
        if (value.kind === 'made' && value.by.kind === 'class') return this.instantiate(value.by, this.givenTo(value));
        const queried = entityOf(modelOfQuery(value), this.schema);
        return queried ? rowsOf(queried) : { kind: 'value', value };
      }
      case 'library':
        return /^flask_(login|security)\b.*\.current_user$/.test(libraryName(value))
          ? rowOf(this.schema.user)
          : { kind: 'value', value };
      case 'dict':
        return this.shapeOfRegistry(value);
      case 'unknown':
        return UNKNOWN_SHAPE;
      default:
        return { kind: 'value', value };
    }
  }

  /** A dictionary counts for the classes and functions that it chooses among. */
  private shapeOfRegistry({ entries }: Dict): Shape {
    const registry = mapping();
    for (const [name, value] of entries) {
      if (value.kind === 'class' || value.kind === 'function')
        registry.entries.set(name, { shape: this.shapeOf(value), site: { file: value.file, node: value } });
    }
    return registry.entries.size > 0 ? registry : UNKNOWN_SHAPE;
  }

  /** The models that an object was built with, as in `users = Repository(User)`. */
  private givenTo({ args, kwargs, attributes, file, line }: Made): Given {
    const shapeOf = (value: Value) => (value.kind === 'class' ? this.shapeOf(value) : UNKNOWN_SHAPE);
    const keywords = mapping();
    // `super().__init__(…)` replaces the arguments on record, so what the object kept counts too.
    const kept = [...attributes].filter(([, value]) => this.schema.bySource.has(value));
    for (const [name, value] of [...kwargs, ...kept])
      keywords.entries.set(name, { shape: shapeOf(value), site: { file, node: { line } } });
    return { args: args.map(shapeOf), keywords };
  }

  /** What FastAPI passes for `Depends(provider)`. A provider counts as called only when it writes. */
  private injected({ fallback, annotation }: Parameter, func: Func, caller: Trace): Shape {
    const marks = [
      ...(fallback?.kind === 'call' && /\b(Depends|Security)$/.test(print(fallback.callee))
        ? [evaluateIn(fallback, func.scope)]
        : []),
      ...(annotation ? this.marksOf(annotation, func.scope) : []),
    ];
    const provider = marks.flatMap((mark) =>
      mark.kind === 'made' && /^(Depends|Security)$/.test(shortName(mark)) ? mark.args : [],
    )[0];
    if (provider?.kind === 'class') return this.instantiate(provider);
    const shape = provider && this.shapeOf(provider);
    const called = shape?.kind === 'instance' ? methodOf(shape.cls, '__call__') : provider;
    if (called?.kind !== 'function') return UNKNOWN_SHAPE;
    const trace = this.trace(called, shape?.kind === 'instance' ? shape : called.self && this.shapeOf(called.self));
    if (mayWrite(trace)) caller.calls.add(trace);
    return trace.yields ? itemOf(trace.returns) : trace.returns;
  }

  private marksOf(node: Expression, scope: Scope): Value[] {
    const marks = this.marks.get(node) ?? readAnnotation(node, scope).metadata;
    this.marks.set(node, marks);
    return marks;
  }

  shapeOfHint(node: Expression, scope: Scope): Shape {
    const known = this.hints.get(node);
    if (known) return known;
    if (node.kind === 'index' && /^[Tt]uple$/.test(print(node.object)))
      return { kind: 'list', items: node.index.map((item) => this.shapeOfHint(item, scope)) };
    const [named] = node.kind === 'index' && /^(typing\.)?[Tt]ype$/.test(print(node.object)) ? node.index : [];
    const model = named && entityIn(this.shapeOfHint(named, scope));
    if (model) return { kind: 'model', entity: model };
    const { type, many, outer } = readAnnotation(node, scope);
    const entity = entityOf(type, this.schema);
    let shape = UNKNOWN_SHAPE;
    if (entity) shape = many ? rowsOf(entity) : rowOf(entity);
    else if (type.kind === 'class')
      shape = many ? { kind: 'list', items: [this.instantiate(type)] } : this.instantiate(type);
    else if (
      !many &&
      type.kind === 'library' &&
      !COULD_BE_A_ROW.test(shortName(type)) &&
      !/^(T|[A-Z]\w*Type)$|QuerySet|Select|tuple/.test(outer)
    )
      shape = { kind: 'foreign', from: type.name };
    this.hints.set(node, shape);
    return shape;
  }

  /** Besides models, a column's or a template's name makes a reading its own, so that a use is noted where it is spelled. */
  private keyOfArgument(shape: Shape): string {
    const placeOf = (name: string, site?: Site) => `${name}@${site?.file}:${site?.node.line}`;
    if (shape.kind === 'text')
      return this.fieldNames.has(shape.text) || TEMPLATE_NAME.test(shape.text) ? placeOf(shape.text, shape.site) : '';
    if (shape.kind !== 'mapping') return keyOf(shape);
    const telling = [...shape.entries].filter(([name, entry]) => this.fieldNames.has(name) || entityIn(entry.shape));
    return keyOf(shape) + telling.map(([name, entry]) => placeOf(name, entry.site) + keyOf(entry.shape)).join();
  }

  /** A parameter's default, where it is a model or a template's name. */
  private shapeOfDefault(node: Expression | undefined, { scope }: Func): Shape | undefined {
    const value = node && /^(name|attribute|literal)$/.test(node.kind) ? evaluateIn(node, scope) : undefined;
    return value && (value.kind === 'class' || TEMPLATE_NAME.test(textOf(value) ?? ''))
      ? this.shapeOf(value)
      : undefined;
  }

  private bindParameters(func: Func, self: Shape | undefined, { args, keywords }: Given): Map<string, Shape> {
    const rest = mergeInto(mapping(), keywords);
    const positional = self ? [self, ...args] : [...args];
    const bound = new Map<string, Shape>();
    for (const { name, gathers, annotation, fallback } of func.node.parameters) {
      if (gathers === '*') positional.length = 0;
      const passed =
        gathers === '**'
          ? rest
          : (rest.entries.get(name)?.shape ?? positional.shift() ?? this.shapeOfDefault(fallback, func));
      rest.entries.delete(name);
      const declared = annotation && !gathers ? this.shapeOfHint(annotation, func.scope) : UNKNOWN_SHAPE;
      const shape = passed && this.keyOfArgument(passed) ? sharper(declared, passed) : declared;
      bound.set(
        name,
        shape.kind === 'row' ||
          (self && passed === self) ||
          (passed && (passed.kind === 'instance' || isEither(passed)))
          ? shape
          : (conventionalParameter(name, func, self, this) ?? shape),
      );
    }
    return bound;
  }
}

/** What the code shows wins over a hint, which often names only a base class. */
function sharper(declared: Shape, inferred: Shape): Shape {
  if (declared.kind === 'list' && inferred.kind === 'list' && declared.items.length === inferred.items.length) {
    return { kind: 'list', items: declared.items.map((item, index) => sharper(item, inferred.items[index] ?? item)) };
  }
  if (isEither(inferred) && declared.kind !== 'row') return inferred;
  if (declared.kind === 'row' || declared.kind === 'rows') return inferred.kind === declared.kind ? inferred : declared;
  if (declared.kind === 'instance' && inferred.kind === 'row' && !inferred.entity.source) return declared;
  return isVague(inferred) && declared.kind !== 'unknown' ? declared : inferred;
}
