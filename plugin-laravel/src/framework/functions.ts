import { DIRECTIVE } from '../blade/compile.ts';
import type { Node } from '../php/ast.ts';
import { stringOf } from '../php/walk.ts';
import { elementOf, emptyData, getWithDefault, mergeData, pick } from '../tracer/data.ts';
import { either } from '../tracer/either.ts';
import { resultForNull } from '../tracer/null-tests.ts';
import type { Input } from '../tracer/shapes.ts';
import { concatenate, exactText, FOREIGN, listOf, namesIn, type Shape, text } from '../tracer/shapes.ts';
import { arranged, runCallbacks, type Site } from '../tracer/site.ts';
import { callList, keyOfEach } from './lists.ts';
import { ALL_INPUT, validate } from './requests.ts';
import { addRender, callDirective } from './templates.ts';
import { instanceOf, REQUEST } from './types.ts';

const GIVES_ITS_ARGUMENT =
  /^(optional|value|\(array\)|\(object\)|array_(values|unique|slice|reverse|wrap)|iterator_to_array|secure_url)$/;

/** PHP's and Laravel's global functions, and `Arr::x()` as `array_x()`. */
export function callFunction(site: Site): Shape {
  const { tracer, scope, name, args, nodes } = site;
  const [first, second] = args;
  const own = tracer.knowledge.codebase.findFunction(name);
  if (name.startsWith(DIRECTIVE)) return callDirective(site);
  if (GIVES_ITS_ARGUMENT.test(name)) return first;
  switch (name) {
    case 'unset':
      for (const node of nodes)
        if (node.kind === 'index' && stringOf(node.index))
          removeKeys(site, node.object, text(stringOf(node.index) ?? ''));
      return FOREIGN;
    case 'app':
    case 'resolve':
      return args.length === 0 ? { kind: 'foreign', class: 'App' } : resolve(site);
    case 'request':
      return args.length === 0
        ? { kind: 'instance', class: REQUEST }
        : first?.kind === 'data'
          ? pick(ALL_INPUT, 'only', args)
          : getWithDefault(site, ALL_INPUT, args);
    case 'auth':
      return { kind: 'guard', name: exactText(first) ?? '' };
    case 'validator':
      return { kind: 'instance', class: VALIDATOR, wraps: validate(site, first, nodes[1]) };
    case 'view':
      return args.length === 0 ? { kind: 'foreign', class: 'View' } : addRender(site, first, second);
    case 'response':
      return first?.kind === 'view' ? first : { kind: 'foreign', class: 'Response' };
    case 'inertia':
      scope.trace.props.push(second);
      return { kind: 'foreign', class: 'Inertia' };
    case 'route':
      return namesIn(first).length > 0 ? { kind: 'link', routes: namesIn(first) } : undefined;
    case 'url':
      if (first?.kind !== 'text') return first?.kind === 'link' ? first : undefined;
      return text(...first.values.map((path) => (/^(\/|\0|\w+:)/.test(path) ? path : `/${path}`)));
    case 'compact': {
      const data = emptyData();
      for (const key of namesIn(...args)) data.entries.set(key, { shape: scope.variables.get(key), at: site.at });
      return data;
    }
    case 'collect':
      return !first || (first.kind === 'foreign' && !first.class) ? listOf(undefined) : first;
    case 'tap':
      runCallbacks(site, [first]);
      return first;
    case 'with':
      return second ? runCallbacks(site, [first]) : first;
    case 'array_merge':
    case 'array_replace':
      return args.some((arg) => arg?.kind === 'list')
        ? listOf(args.map(elementOf).reduce(either))
        : args.reduce(mergeData, emptyData());
    case 'array_only':
    case 'array_except':
      return pick(first, name === 'array_only' ? 'only' : 'except', [second]);
    case 'array_pull':
    case 'array_forget': {
      const value = getWithDefault(site, first, args.slice(1));
      removeKeys(site, nodes[0], second);
      return value;
    }
    case 'data_get':
    case 'array_get':
      return first?.kind === 'instance' ? keyOfEach(site, first, second) : getWithDefault(site, first, args.slice(1));
    case 'array_map':
      return listOf(runCallbacks(site, [elementOf(second?.kind === 'callback' ? first : second)]));
    case 'array_filter':
    case 'array_where':
    case 'usort':
      runCallbacks(site, [elementOf(first), elementOf(first)]);
      return name === 'usort' ? first : filtered(first, second);
    case 'array_pluck':
    case 'array_column':
    case 'array_first':
      return callList(
        { ...site, name: name === 'array_first' ? 'first' : 'pluck', args: args.slice(1) },
        first ?? listOf(undefined),
      );
    case 'event':
    case 'broadcast':
      return announce(site, first);
    case 'dispatch':
    case 'dispatch_sync':
      return handle(site, first);
    case 'trim':
    case 'ltrim':
    case 'rtrim':
      return trimmed(name, first, exactText(second));
    case 'implode': {
      if (second?.kind !== 'data') return undefined;
      return concatenate(
        [...second.entries.values()].flatMap(({ shape }, index) => (index > 0 ? [first, shape] : [shape])),
      );
    }
    default:
      if (own) return tracer.call(scope, own, undefined, args);
      return /^(json_decode|unserialize|cache|session|config|current|reset|end|call_user_func\w*|array_\w+|retry|rescue|once|old)$/.test(
        name,
      )
        ? runCallbacks(site, [])
        : FOREIGN;
  }
}

function removeKeys({ scope: { variables } }: Site, array: Node | undefined, keys: Shape): void {
  if (array?.kind === 'variable' && namesIn(keys).length > 0)
    variables.set(array.name, pick(variables.get(array.name), 'except', [keys]));
}

export const VALIDATOR = 'Illuminate\\Validation\\Validator';

export function resolve({ tracer: { knowledge }, scope, at, args: [wanted] }: Site): Shape {
  if (wanted?.kind === 'class') return instanceOf(knowledge, wanted.name);
  const key = exactText(wanted) ?? '';
  const { target, varies } = knowledge.container(key);
  if (varies && !target) scope.trace.unread.push({ ...at, what: `the class behind ${key}` });
  return target || knowledge.codebase.find(key) ? instanceOf(knowledge, key) : undefined;
}

export function announce({ scope }: Site, event: Shape): Shape {
  const name = event?.kind === 'instance' || event?.kind === 'foreign' ? event.class : undefined;
  if (name) scope.trace.events.push(name);
  return FOREIGN;
}

/** Runs a job. What has no method to run is an event. */
export function handle(site: Site, job: Shape, given?: Site): Shape {
  const { tracer, scope } = site;
  if (job?.kind !== 'instance') return undefined;
  const { codebase } = tracer.knowledge;
  const found = codebase.find(job.class);
  const method = found && (codebase.method(found, 'handle') ?? codebase.method(found, '__invoke'));
  if (!method) announce(site, job);
  return method && tracer.call(scope, method, job, given ? arranged(given, method.declaration) : []);
}

/** With no callback, a filter drops the empty fields. */
function filtered(shape: Shape, callback: Shape): Shape {
  const body = callback?.kind === 'callback' ? callback.fn.body : undefined;
  const last = body?.kind === 'block' && body.body.length === 1 ? body.body[0] : body;
  const isOfValue = callback?.kind === 'callback' && callback.fn.parameters.length === 1;
  const keepsNull = callback
    ? isOfValue && last?.kind === 'return' && last.value
      ? resultForNull(last.value)
      : undefined
    : false;
  if (keepsNull) return shape;
  const mark = (input: Input): Input => ({ ...input, defaulted: keepsNull === false || input.defaulted || 'maybe' });
  if (shape?.kind === 'input') return mark(shape);
  if (shape?.kind !== 'data') return shape;
  const entries = [...shape.entries].map(
    ([key, entry]) => [key, entry.shape?.kind === 'input' ? { ...entry, shape: mark(entry.shape) } : entry] as const,
  );
  return { ...shape, entries: new Map(entries), rest: shape.rest && mark(shape.rest) };
}

function trimmed(name: string, shape: Shape, character: string | undefined): Shape {
  if (shape?.kind === 'input') return { ...shape, defaulted: true };
  if (shape?.kind !== 'text' || character !== '/') return shape?.kind === 'text' ? shape : FOREIGN;
  const ends = name === 'trim' ? /^\/+|\/+$/g : name === 'ltrim' ? /^\/+/ : /\/+$/;
  return text(...shape.values.map((value) => value.replace(ends, '')));
}
