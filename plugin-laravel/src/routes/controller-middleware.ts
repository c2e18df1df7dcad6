import { Evaluator } from '../evaluate/evaluator.ts';
import {
  argumentOf,
  Instance,
  type Invocation,
  Native,
  PhpArray,
  textOf,
  textsOf,
  UNKNOWN,
  type Value,
} from '../evaluate/values.ts';
import type { PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { argument, callsIn } from '../php/walk.ts';
import { snake } from '../php/words.ts';
import { middlewareNames } from './attributes.ts';

const ABILITIES = {
  viewAny: ['index'],
  view: ['show'],
  create: ['create', 'store'],
  update: ['edit', 'update'],
  delete: ['destroy'],
};

export class ControllerMiddleware extends Native {
  constructor(
    readonly names: string[],
    private only: string[] = [],
    private except: string[] = [],
  ) {
    super();
  }

  call({ name, args }: Invocation): Value {
    if (name === 'only' || name === 'except') this[name] = textsOf(...args);
    return this;
  }

  appliesTo(method: string): boolean {
    return (this.only.length === 0 || this.only.includes(method)) && !this.except.includes(method);
  }
}

/** The middleware that a controller asks for. */
export const middlewareOf = (codebase: Codebase, controller: PhpClass): ControllerMiddleware[] => [
  ...inCode(codebase, controller),
  ...inAttributes(codebase, controller),
];

/** `#[Middleware]` and `#[Authorize]`, on the class or on a method. */
function inAttributes(codebase: Codebase, controller: PhpClass): ControllerMiddleware[] {
  const evaluator = new Evaluator(codebase);
  const found: ControllerMiddleware[] = [];
  for (const { declaration, owner } of codebase.lineage(controller).toReversed()) {
    for (const holder of [declaration, ...declaration.methods.values()]) {
      for (const { name, args } of holder.attributes ?? []) {
        const kind = /^Illuminate\\Routing\\.*\\(Middleware|Authorize)$/.exec(name)?.[1];
        if (!kind) continue;
        const parameters =
          kind === 'Authorize' ? ['ability', 'models', 'only', 'except'] : ['middleware', 'only', 'except'];
        const values = parameters.map((parameter, position) => {
          const given = argument(args, position, parameter);
          return given ? evaluator.initial({ declaration: given, owner }, controller) : null;
        });
        const [only = [], except] = values.splice(-2).map((value) => textsOf(value));
        const names = kind === 'Authorize' ? [`can:${textsOf(...values).join(',')}`] : middlewareNames(values);
        found.push(new ControllerMiddleware(names, holder === declaration ? only : [holder.name], except));
      }
    }
  }
  return found;
}

/** In its constructor or in its static `middleware()`. */
function inCode(codebase: Codebase, controller: PhpClass): ControllerMiddleware[] {
  const found: ControllerMiddleware[] = [];
  const evaluator = new Evaluator(codebase, (receiver, invocation) => {
    const { name, args } = invocation;
    const [first = null, second] = args;
    if (name === 'new' && typeof receiver === 'string' && shortName(receiver) === 'Middleware') {
      const [only, except] = [argumentOf(invocation, 1, 'only'), argumentOf(invocation, 2, 'except')];
      return new ControllerMiddleware(middlewareNames([first]), textsOf(only), textsOf(except));
    }
    if (!(receiver instanceof Instance)) return undefined;
    if (name === 'authorizeResource') found.push(...policyMiddleware(textOf(first) ?? '', textOf(second)));
    if (name !== 'middleware') return undefined;
    const option = (key: string) => textsOf(second instanceof PhpArray ? second.get(key) : undefined);
    found.push(new ControllerMiddleware(middlewareNames([first]), option('only'), option('except')));
    return found.at(-1);
  });
  if (codebase.method(controller, 'middleware')?.declaration.isStatic) {
    const lists = evaluator.results(controller, 'middleware') ?? [];
    const values = lists.flatMap((list) =>
      list instanceof PhpArray ? [...list.values, ...(list.incomplete ? [UNKNOWN] : [])] : list,
    );
    return values.map((value) =>
      value instanceof ControllerMiddleware ? value : new ControllerMiddleware(middlewareNames([value])),
    );
  }
  const asks = codebase
    .lineage(controller)
    .flatMap(({ declaration }) => callsIn(declaration.methods.get('__construct')?.body))
    .some(({ name }) => name === 'middleware' || name === 'authorizeResource');
  if (asks) evaluator.results(new Instance(controller), '__construct');
  return found;
}

const policyMiddleware = (model: string, parameter = snake(shortName(model))): ControllerMiddleware[] =>
  Object.entries(ABILITIES).map(([ability, methods]) => {
    const subject = ability === 'viewAny' || ability === 'create' ? model : parameter;
    return new ControllerMiddleware([`can:${ability},${subject}`], methods);
  });
