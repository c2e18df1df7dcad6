import { indexBy } from '../index-by.ts';
import { memoize } from '../memoize.ts';
import { inherited, methodOf, projectLineage } from '../resolve/classes.ts';
import { shortName } from '../resolve/values.ts';
import { type Entity, fieldOf, type Schema } from '../schema/entity.ts';
import type { Expression, FunctionDefinition, Statement } from '../syntax/nodes.ts';
import { print } from '../syntax/print.ts';
import { SESSION_WRITE } from './doubts.ts';
import type { Walk } from './walk.ts';

/** What one function does with a variable, or with a path such as `g.board`. */
interface Usage {
  attributes: Set<string>;
  /** The methods that it calls, and the attributes that it adds to, takes from or saves. */
  acted: Set<string>;
  isAssignedTo?: boolean;
  /** It is saved, deleted or handed to a session, which only a row is. */
  isStored?: boolean;
}

const OF_ANY_ROW =
  /^(a?(save|delete)|pk|id|refresh_from_db|full_clean|(set|check)_password|is_(authenticated|anonymous)|get_\w+_display|_\w+)$/;
const CHANGES = /^a?(add|set|remove|clear|append|extend|create|\w+_or_create|save|delete|update)$/;
const NAMES_ANYTHING =
  /^(item|object|instance|record|row|entry|model|entity|resource|result|response|request|session|file|form)$/;

/**
 * The model of something that a function changes and nothing declares, such as an argument that a decorator supplies.
 * It is the only model that has every attribute used on it, or the only such model that it is named after.
 */
export function modelByUse(node: Expression, { trace, tracer: { schema } }: Walk): Entity | undefined {
  if (!trace.func || (node.kind !== 'name' && node.kind !== 'attribute')) return undefined;
  const usage = usagesIn(trace.func.node).get(pathOf(node) ?? '');
  if (!usage || !(usage.isStored || usage.isAssignedTo || usage.acted.size > 0)) return undefined;
  const known = chosen(schema);
  if (!known.has(usage)) known.set(usage, choose(node.name, usage, schema));
  return known.get(usage);
}

const chosen = memoize((_: Schema) => new Map<Usage, Entity | undefined>());

function choose(name: string, usage: Usage, schema: Schema): Entity | undefined {
  const telling = [...usage.attributes].filter((attribute) => !OF_ANY_ROW.test(attribute));
  const actsOn = ({ source, links }: Entity) =>
    [...usage.acted].some((one) => links.has(one) || (source?.kind === 'class' && methodOf(source, one)));
  const fits = (entity: Entity) =>
    (entity.source?.kind === 'class' || entity === schema.user) &&
    (usage.isStored || usage.isAssignedTo || actsOn(entity)) &&
    telling.every((attribute) => has(entity, attribute));
  const [fewest = []] = telling.map((one) => byAttribute(schema).get(one) ?? []).sort((a, b) => a.length - b.length);
  const only = fewest.find(fits);
  const isTold = only && (usage.isStored || (telling.length > 1 && actsOn(only)));
  if (isTold && !fewest.some((entity) => entity !== only && fits(entity))) return only;
  if (NAMES_ANYTHING.test(name)) return undefined;
  const named = namedAfter(name, schema).filter(fits);
  const exact = telling.length > 0 ? named.filter((entity) => snakeName(entity) === name) : [];
  return exact.length === 1 ? exact[0] : named.length === 1 ? named[0] : undefined;
}

const has = (entity: Entity, name: string): boolean =>
  Boolean(
    fieldOf(entity, name) ??
      entity.links.get(name) ??
      (entity.source?.kind === 'class' && inherited(entity.source, name)),
  );

/** The entities for which `has` may hold. */
const byAttribute = memoize(({ entities }: Schema) =>
  indexBy(entities, ({ fields, links, source }) => [
    ...fields.keys(),
    ...[...links.keys()].flatMap((name) => [name, `${name}_id`]),
    ...(source?.kind === 'class' ? projectLineage(source).flatMap(({ scope }) => [...scope.names.keys()]) : []),
  ]),
);

const snakeName = memoize(({ source, name }: Entity): string =>
  (source ? shortName(source) : name.replace(/.*\./, '')).replace(/(?<=[a-z\d])[A-Z]/g, '_$&').toLowerCase(),
);

/** `blog_post` and `post` */
const endingsOf = (name: string): string[] => name.split('_').map((_, index, words) => words.slice(index).join('_'));

/** `new_post` and `post` are named after `Post`, `post` after `BlogPost` too, and `author` after what `author` relations lead to. */
function namedAfter(name: string, schema: Schema): Entity[] {
  const { whole, ending, related } = byName(schema);
  const found = [...endingsOf(name).map((one) => whole.get(one)), ending.get(name), related.get(name)];
  return [...new Set(found.flatMap((entities) => entities ?? []))];
}

const byName = memoize(({ entities }: Schema) => {
  const leadingTo = indexBy(
    entities.flatMap(({ links }) => [...links]),
    ([, { target, many }]) => (many ? [] : [target]),
  );
  return {
    whole: indexBy(entities, (entity) => [snakeName(entity)]),
    ending: indexBy(entities, (entity) => endingsOf(snakeName(entity))),
    related: indexBy(entities, (entity) => leadingTo.get(entity)?.map(([name]) => name) ?? []),
  };
});

function pathOf(node: Expression): string | undefined {
  if (node.kind === 'name') return node.name;
  const owner = node.kind === 'attribute' && pathOf(node.object);
  return owner ? `${owner}.${node.name}` : undefined;
}

const usagesIn = memoize((definition: FunctionDefinition): Map<string, Usage> => {
  const usages = new Map<string, Usage>();
  function of(node: Expression): Usage {
    const path = pathOf(node);
    const usage = usages.get(path ?? '') ?? { attributes: new Set(), acted: new Set() };
    if (path) usages.set(path, usage);
    return usage;
  }
  function note(node: Expression | Statement): void {
    if (node.kind === 'attribute') of(node.object).attributes.add(node.name);
    for (const target of node.kind === 'assign' ? node.targets : [])
      if (target.kind === 'attribute') of(target.object).isAssignedTo = true;
    if (node.kind !== 'call') return;
    const { callee, args } = node;
    const [first] = args;
    if (first && 'name' in callee && /^(setattr|populate_obj)$/.test(callee.name)) of(first.value).isAssignedTo = true;
    if (callee.kind !== 'attribute') return;
    if (first && CHANGES.test(callee.name) && SESSION_WRITE.test(print(callee))) of(first.value).isStored = true;
    if (/^a?(save|delete)$/.test(callee.name) && args.every(({ name }) => name)) of(callee.object).isStored = true;
    of(callee.object).acted.add(callee.name);
    if (callee.object.kind === 'attribute' && CHANGES.test(callee.name))
      of(callee.object.object).acted.add(callee.object.name);
  }
  function visit(part: object): void {
    if ('kind' in part) note(part as Expression | Statement);
    for (const inner of Array.isArray(part) ? part : Object.values(part))
      if (typeof inner === 'object' && inner && inner.kind !== 'name' && inner.kind !== 'literal') visit(inner);
  }
  visit(definition.body);
  return usages;
});
