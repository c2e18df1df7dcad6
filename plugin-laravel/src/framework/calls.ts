import type { Call, PhpClass } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import { stringOf } from '../php/walk.ts';
import { elementOf } from '../tracer/data.ts';
import { askLibraries } from '../tracer/framework.ts';
import type { Scope } from '../tracer/scope.ts';
import { asArgument, exactText, FOREIGN, type Instance, listOf, type Shape } from '../tracer/shapes.ts';
import { arranged, runCallbacks, type Site } from '../tracer/site.ts';
import type { Tracer } from '../tracer/tracer.ts';
import { memberName, visit } from '../tracer/visit.ts';
import { noteChange, notify } from './changes.ts';
import { writeColumns } from './columns.ts';
import { callForeign, callGuard } from './facades.ts';
import { factoryTables } from './factories.ts';
import { callFunction, handle, VALIDATOR } from './functions.ts';
import { handOver } from './hand-over.ts';
import { ADDS_ITEM, callList } from './lists.ts';
import { noteUntyped, readProperty } from './properties.ts';
import { callQuery } from './queries.ts';
import { looksLikeQuery, suspectNames } from './query-columns.ts';
import { callModel, callRecord } from './records.ts';
import { ALL_INPUT, ASKS_ABILITY, callAttributes, callRequest, noteAbility, validate } from './requests.ts';
import { addRender, callView } from './templates.ts';
import { instanceOf, isBuilder, isRequest, isResource, queryOf, RESPONSE } from './types.ts';

const WRITES =
  /^((save|update|create|delete)(Quietly|Many)?|forceDelete|insert|upsert|sync|attach|detach|\w+OrCreate)$/;

export function traceCall(tracer: Tracer, node: Call, scope: Scope): Shape {
  const receiver = visit(tracer, node.receiver, scope);
  const name = memberName(tracer, node, scope);
  const args = node.args.map((arg) => asArgument(arg, visit(tracer, arg, scope)));
  const site: Site = {
    tracer,
    scope,
    at: { file: scope.file, line: node.line },
    name,
    args,
    nodes: node.args,
  };
  if (!node.receiver) return callFunction(site);
  if (receiver?.kind !== 'class') {
    const result = callOn(site, receiver);
    // These change the collection itself.
    if (
      node.receiver.kind === 'variable' &&
      result?.kind === 'list' &&
      ADDS_ITEM.test(node.name) &&
      receiver?.kind !== 'instance'
    )
      scope.variables.set(node.receiver.name, result);
    return result;
  }
  const isRelative = node.receiver.kind === 'class' && /^(self|static|parent)$/.test(node.receiver.name);
  return callStatic(site, receiver.name, isRelative);
}

function callOn(site: Site, receiver: Shape): Shape {
  switch (receiver?.kind) {
    case 'instance':
      return callInstance(site, receiver);
    case 'query':
      return callQuery(site, receiver);
    case 'input':
      if (receiver.path === 'attributes') return callAttributes(site);
      // A field that answers to a model's method is a record that middleware put there.
      if (receiver.path && site.tracer.knowledge.modelsBehind(site.name, 'call').length > 0)
        return callOn(site, undefined);
      if (receiver.path && WRITES.test(site.name)) return callOn(site, undefined);
      return callList(site, receiver);
    case 'list':
    case 'data':
      return callList(site, receiver);
    case 'guard':
      return callGuard(site, receiver.name);
    case 'view':
      return callView(site, receiver);
    case 'callback':
      return site.tracer.runCallback(receiver, site.args);
    case 'foreign':
      if (!receiver.class && /^(save|update)$/.test(site.name)) site.scope.trace.doubts.push(site.at);
      return receiver.class ? callForeign(site, receiver.class) : FOREIGN;
    default:
      if (site.name === 'notify') return notify(site, site.args[0]);
      if (ASKS_ABILITY.test(site.name)) noteAbility(site);
      noteUntyped(site.tracer, site.scope, site.name, 'call', site.at);
      if (WRITES.test(site.name)) site.scope.trace.doubts.push(site.at);
      if (looksLikeQuery(site.name)) return callQuery(site, queryOf(site.tracer.knowledge, undefined));
      if (/^(fill|forceFill)$/.test(site.name)) writeColumns(site, { tables: [] }, site.args[0]);
      else if (/^(only|sortBy\w*|keyBy|firstWhere|getAttribute|isDirty|wasChanged|getOriginal)$/.test(site.name))
        suspectNames(site);
      return undefined;
  }
}

function callInstance(site: Site, instance: Instance): Shape {
  const { tracer, scope, name } = site;
  const { knowledge } = tracer;
  const found = knowledge.codebase.find(instance.class);
  const method = found && knowledge.codebase.method(found, name);
  const open = instance.variesFor ?? (method && !method.declaration.body ? instance.class : undefined);
  if (open) scope.trace.unread.push({ ...site.at, what: `the class behind ${shortName(open)}` });
  if (!method) return callInherited(site, instance, found);
  const others = instance.others?.flatMap((other) => knowledge.codebase.find(other) ?? []) ?? [];
  // Where the value may be of several classes, each runs its own version of the method.
  const overriding = others.flatMap((other) => {
    const own = knowledge.codebase.method(other, name);
    return own?.declaration === method.declaration ? [] : [{ other: other.name, own }];
  });
  for (const { other, own } of overriding)
    if (own) tracer.call(scope, own, { kind: 'instance', class: other }, arranged(site, own.declaration));
  const sharing = instance.others?.filter((each) => !overriding.some(({ other }) => other === each));
  const receiver = overriding.length > 0 ? { ...instance, others: sharing } : instance;
  return tracer.call(scope, method, receiver, arranged(site, method.declaration));
}

/** A method that the project's class gets from the framework. */
function callInherited(site: Site, instance: Instance, found: PhpClass | undefined): Shape {
  const { tracer, scope, name, args, nodes, at } = site;
  const { knowledge } = tracer;
  if (knowledge.model(instance.class)) return callRecord(site, instance);
  if (isRequest(knowledge, instance.class)) return callRequest(site);
  if (name === 'authorize') return noteAbility(site);
  if (name === 'authorizeForUser') return noteAbility({ ...site, args: args.slice(1), nodes: nodes.slice(1) });
  const played = askLibraries(tracer, (library) => library.call?.(site, instance));
  if (played) return played.result;
  if (found && isBuilder(knowledge, found))
    return callQuery(
      site,
      instance.wraps?.kind === 'query' ? instance.wraps : queryOf(knowledge, knowledge.modelOfBuilder(found.name)),
      true,
    );
  if (instance.class === VALIDATOR)
    return /^(validated?|safe|validateWithBag)$/.test(name)
      ? instance.wraps
      : /^(after|sometimes|stop\w+)$/.test(name)
        ? instance
        : FOREIGN;
  if (isResource(knowledge, found)) {
    if (name === 'whenLoaded')
      return runCallbacks(site, []) ?? readProperty(tracer, scope, instance, exactText(args[0]) ?? '', at);
    if (/^(when|merge)/.test(name)) return runCallbacks(site, []) ?? args[1];
    return /^(additional|response|resolve|toArray)$/.test(name) ? instance : callOn(site, instance.wraps);
  }
  if (name === 'validate' && nodes.length > 1) return validate(site, ALL_INPUT, nodes[1]);
  if (name === 'view' || name === 'markdown') return addRender(site, args[0], args[1]);
  const filled = name === 'state' ? factoryTables(knowledge, found) : undefined;
  if (filled) {
    writeColumns(site, { tables: filled }, runCallbacks(site, []) ?? args[0]);
    return instance;
  }
  if (/^dispatch(Sync|Now)?$/.test(name)) return handle(site, args[0]);
  // `(new UsersImport)->import($file)`, from a package's trait.
  if (/^(import|queue)$/.test(name)) for (const trait of found?.traits ?? []) handOver(site, trait, instance);
  const parent = found && knowledge.codebase.foreignParent(found);
  if (parent === 'Spatie\\LaravelSettings\\Settings' && name === 'save')
    noteChange(site, { tables: ['settings'] }, 'save');
  else if (parent && !parent.startsWith('Illuminate\\') && WRITES.test(name))
    scope.trace.unread.push({ ...at, what: `what ${parent} writes` });
  return found?.kind === 'class' ? undefined : callOn(site, undefined);
}

function callStatic(site: Site, className: string, isRelative: boolean): Shape {
  const { tracer, scope, name, args, at } = site;
  const { knowledge } = tracer;
  const found = knowledge.codebase.find(className);
  const method = found && knowledge.codebase.method(found, name);
  const isScope = method?.declaration.attributes?.some((each) => each.name.endsWith('\\Scope'));
  if (method && !isScope)
    return tracer.call(
      scope,
      method,
      isRelative ? (scope.this ?? scope.static) : found,
      arranged(site, method.declaration),
    );
  const own = isRelative ? scope.static : found;
  if (isRelative && scope.this && className === scope.self?.parent) return callInherited(site, scope.this, own);
  const played = askLibraries(tracer, (library) => library.callStatic?.(site, own?.name ?? className));
  if (played) return played.result;
  if (!own) {
    tracer.needs(scope, at, className);
    return callForeign(site, className);
  }
  if (knowledge.model(own.name)) return callModel(site, own.name);
  if (isResource(knowledge, own) && name === 'collection')
    return listOf(construct({ ...site, args: [elementOf(args[0])] }, own.name));
  if (/^dispatch(Sync|Now|AfterResponse)?$/.test(name)) return handle(site, construct(site, own.name));
  if (/^dispatch(If|Unless)$/.test(name))
    return handle(site, construct({ ...site, args: args.slice(1), nodes: site.nodes.slice(1) }, own.name));
  if (name === 'run') return handle(site, instanceOf(knowledge, own.name), site);
  if (name === 'make') return construct(site, own.name);
  return callOn(site, behindFacade(site, own));
}

function behindFacade({ tracer: { knowledge } }: Site, facade: PhpClass): Shape {
  const body = knowledge.codebase.method(facade, 'getFacadeAccessor')?.declaration.body;
  const last = body?.kind === 'block' ? body.body.at(-1) : undefined;
  const key = last?.kind === 'return' ? last.value : undefined;
  const name = key?.kind === 'classConstant' && key.owner.kind === 'class' ? key.owner.name : stringOf(key);
  return name === undefined ? undefined : instanceOf(knowledge, name);
}

export function construct(site: Site, className: string): Shape {
  const { tracer, scope, args, at } = site;
  const { knowledge } = tracer;
  const found = knowledge.codebase.find(className);
  if (!found) {
    tracer.needs(scope, at, className);
    if (className === RESPONSE && args[0]?.kind === 'view') return args[0];
    if (className.endsWith('\\Attribute')) return callForeign(site, className);
    if (className.endsWith('Paginator')) scope.trace.setsPaginatorPath = true;
    return /(Collection|Paginator)$/.test(className)
      ? (args[0] ?? listOf(undefined))
      : instanceOf(knowledge, className);
  }
  const instance: Instance = { kind: 'instance', class: found.name };
  if (knowledge.model(found.name)) return callRecord({ ...site, name: 'fill' }, { ...instance, isNew: true });
  if (isResource(knowledge, found)) instance.wraps = args[0];
  const method = knowledge.codebase.method(found, '__construct');
  if (method) tracer.call(scope, method, instance, arranged(site, method.declaration));
  const presenter = isResource(knowledge, found) ? knowledge.codebase.method(found, 'toArray') : undefined;
  if (presenter) tracer.call(scope, presenter, instance, [undefined]);
  return instance;
}
