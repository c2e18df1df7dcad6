import type { Node } from '../php/ast.ts';
import { getWithDefault, pick } from '../tracer/data.ts';
import { either } from '../tracer/either.ts';
import { exactText, FOREIGN, type Input, namesIn, type Shape } from '../tracer/shapes.ts';
import { runCallbacks, type Site } from '../tracer/site.ts';
import { give } from './templates.ts';
import { instanceOf } from './types.ts';

export const ALL_INPUT: Input = { kind: 'input', path: '' };

export const signedInUser = ({ tracer: { knowledge } }: Site, guard = ''): Shape =>
  instanceOf(knowledge, knowledge.users.get(guard) ?? knowledge.users.get('') ?? '');

export function callRequest(site: Site): Shape {
  const { tracer, name, args, nodes } = site;
  const left = name === 'get' ? tracer.requestAttributes.get(exactText(args[0]) ?? '') : undefined;
  if (left) return left;
  switch (name) {
    case 'all':
    case 'input':
    case 'get':
    case 'post':
    case 'query':
    case 'json':
    case 'collect':
    case 'array':
    case 'validated': {
      const fields = { ...ALL_INPUT, validated: name === 'validated' };
      return args.length > 0 ? getWithDefault(site, fields, args) : fields;
    }
    case 'safe':
      return args.length > 0
        ? pick({ ...ALL_INPUT, validated: true }, 'only', args)
        : { ...ALL_INPUT, validated: true };
    case 'only':
    case 'except':
      return pick(ALL_INPUT, name, args);
    case 'validate':
    case 'validateWithBag':
      return validate(site, ALL_INPUT, nodes[name === 'validate' ? 0 : 1]);
    case 'user':
      return signedInUser(site, exactText(args[0]));
    case 'filled':
      tracer.fieldsRead.push(...namesIn(...args));
      return FOREIGN;
    case 'route':
      return undefined;
    default:
      runCallbacks(site, []);
      return FOREIGN;
  }
}

/** `$request->attributes`, through which middleware hands records to a handler. */
export function callAttributes({ tracer: { requestAttributes: known }, name, args: [first, second] }: Site): Shape {
  const given = new Map<string, Shape>();
  if (name === 'set') given.set(exactText(first) ?? '', second);
  if (name === 'add') give(given, first);
  for (const [key, shape] of given) if (key && shape) known.set(key, either(known.get(key) ?? shape, shape));
  return name === 'get' ? known.get(exactText(first) ?? '') : undefined;
}

/** Notes that rules apply to some data, and gives the data that passes. */
export function validate({ scope, at }: Site, data: Shape, rules: Node | undefined): Shape {
  const { file, fn, self, static: late, variables } = scope;
  if (rules)
    scope.trace.validations.push({
      ...at,
      data,
      rules,
      scope: { file, fn, self, static: late, variables: new Map(variables) },
    });
  return data?.kind === 'input' ? { ...data, validated: true } : data;
}

/** A user's methods. */
export const ASKS_ABILITY = /^(can|canAny|cannot|cant)$/;

/** `authorize('update', $post)`, `can('create', Post::class)` and the like. */
export function noteAbility({ scope, args, nodes }: Site): Shape {
  const [first] = nodes;
  const [ability, given] = first?.kind === 'named' && first.name === 'arguments' ? args.toReversed() : args;
  const subject = given?.kind === 'data' ? given.entries.get(0)?.shape : given;
  const model = subject?.kind === 'instance' ? subject.class : subject?.kind === 'class' ? subject.name : undefined;
  for (const name of namesIn(ability)) scope.trace.abilities.push({ name, model });
  return FOREIGN;
}
