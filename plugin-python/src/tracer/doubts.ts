import { memoize } from '../memoize.ts';
import { classesDefining, libraryBases, libraryName, methodOf } from '../resolve/classes.ts';
import type { Entity } from '../schema/entity.ts';
import { print } from '../syntax/print.ts';
import type { Invocation } from './calls.ts';
import { isInstalledApp, packageOf, STORES, unknownBaseOf } from './packages.ts';
import { isEither, isVague, type Shape } from './shapes.ts';
import { withCallees } from './trace.ts';
import type { Tracer } from './tracer.ts';
import type { Walk } from './walk.ts';

/** How a method that stores something starts, on an object that is known to store things. */
export const WRITE_VERB =
  /^(a|db_|bulk_|soft_|hard_|find_one_and_|get_or_)?(save|create|insert|upsert|update|delete|destroy|remove|add|merge|replace|move)(_|$)/;
export const SESSION_WRITE = /(session|\b_?db|\bs|\bsess)(\(\))?\.(add|add_all|merge|delete|bulk_save_objects)$/i;
const QUERY_WRITE = /(\bobjects|\bquery|_set|\bfilter(_by)?)\b.*\.a?(create|update|delete)$/;
/** Dictionaries, files, sessions and clients have these too. */
const COMMON_METHOD =
  /^(get|post|put|patch|set|pop|add|append|update|insert|remove|clear|copy|save|delete|create|merge|commit|flush|refresh|execute|send|run|start|read|write|close|validate|verify|index|count|find|format|render|join|split|replace|__\w+)$/;
const NAMED_LIKE_WRITE =
  /^(create|insert|upsert|update|delete|save)_(?!.*(cookie|task|token|response|context|file|url))/;
const NAMES_SERVICE = /service|repo|crud|manager|handler|dao|store|uow|use_?case|interactor/i;
const NAMES_NO_ROW =
  /(request\.session|cache|storage|context|ctx|kwargs|data|params|headers|attrs|config|options)\.\w+$/i;
/** A `site_config` that is saved may well be a row. */
const STORES_NO_ROW = /(request\.session|cache|storage)\.\w+$/i;
const ONLY_READS =
  /^_?(get|is|has|can|check|find|filter|render|format|parse|reverse|build|load|user_(display|email))(_(?!or_)|$)/;

/**
 * Every call that leaves the project's known code, and that no table was found for, ends here.
 * It passes only when its name, or the library that it goes to, shows that it stores nothing.
 */
export function doubtCall(callee: Shape, call: Invocation, walk: Walk): void {
  const { name, args, node } = call;
  const origin = originOf(callee);
  const written = print(node.callee);
  const isOnObject = callee.kind === 'member' || (callee.kind === 'value' && callee.value.kind === 'member');
  const handsRowOn = !isOnObject && /^(row|unknown)$/.test(args[0]?.kind ?? '') && /(^|_)(delete|save)(_|$)/.test(name);

  if (SESSION_WRITE.test(written)) {
    if (args.length > 0 && args[0]?.kind !== 'text') walk.doubt('sure');
  } else if (QUERY_WRITE.test(written) || isSaveOfUnknown(callee, call)) walk.doubt('sure');
  else if (
    STORES.test(origin) &&
    !/\bURL\b/.test(origin) &&
    WRITE_VERB.test(name) &&
    !/^(create_(\w*engine|all)|add_(columns?|entity))$/.test(name)
  )
    walk.doubt('likely');
  else if (isInstalledApp(origin, walk.tracer.resolver) ? mayStore(call) : isStoringFunction(callee, call))
    walk.doubt('likely', { what: `a call into ${packageOf(origin)}` });
  else if (/^(exec|execute(many|script)?|callproc)$/.test(name) && isOnObject) doubtSql(call, walk);
  else if (isOnUnknown(callee) && !origin && !NAMES_NO_ROW.test(written)) doubtByKeywords(call, walk);
  else if (callee.kind === 'unknown' && !origin && isChosenAtRunTime(call, walk))
    walk.doubt('likely', { what: 'a call that is chosen at run time' });

  const isNamedSo =
    NAMED_LIKE_WRITE.test(name) ||
    (/^(add|remove)_/.test(name) && /^(self\.)?(db|session|conn)/.test(node.args[0] ? print(node.args[0].value) : ''));
  if (name === 'commit' || handsRowOn || (isOnObject && isNamedSo)) walk.doubt('faint');
  if (isStray(callee, call)) doubtStray(name, walk);
}

const doubtStray = (name: string, walk: Walk): void =>
  walk.doubt('likely', {
    what: 'a call on an object of unknown class',
    tables: () => writtenByNamesakes(name, walk.tracer),
  });

/** A method that a model is not seen to have may be a subclass's, or a manager's that was not found. */
export function doubtNamesakes(name: string, walk: Walk): void {
  if (
    !COMMON_METHOD.test(name) &&
    !/^a?(\w+_or_create|bulk_\w+|create_(super)?user|filter|all|first|exists)$/.test(name)
  )
    doubtStray(name, walk);
}

/** The dotted name of the library's class or function that something comes from; empty when none is known. */
export function originOf(shape: Shape): string {
  if (shape.kind === 'member') return originOf(shape.of);
  if (shape.kind === 'instance')
    return libraryBases(shape.cls).find((base) => STORES.test(base)) ?? unknownBaseOf(shape.cls) ?? '';
  if (shape.kind === 'value') return libraryName(shape.value);
  return ((shape.kind === 'foreign' || shape.kind === 'unknown') && shape.from) || '';
}

const isOnUnknown = (callee: Shape): boolean =>
  callee.kind === 'member' && /^(unknown|member|input)$/.test(callee.of.kind);

/** `thing.save()`. A file's `save` and a cache's `delete` take an argument. */
function isSaveOfUnknown(callee: Shape, { name, args, node }: Invocation): boolean {
  const written = print(node.callee);
  if (callee.kind === 'member' && name === 'save' && /(form|serializer)\w*\.save$/i.test(written)) return true;
  const writes = /^a?(save|delete)$/.test(name)
    ? args.length === 0
    : /^a?(bulk_(create|update)|\w+_or_create)$/.test(name);
  // Flask's proxies, such as `current_user`, stand for rows.
  const isProxy = callee.kind === 'value' && /^(flask|quart|werkzeug)\w*\.(?!session\b)/.test(originOf(callee));
  return writes && (isOnUnknown(callee) || isProxy) && !STORES_NO_ROW.test(written);
}

const mayStore = (call: Invocation): boolean =>
  WRITE_VERB.test(call.name) || (isGivenRecord(call) && /^[a-z]/.test(call.name) && !ONLY_READS.test(call.name));

/** `save_order(order)`, from a package or from a part of the project that was not found. */
const isStoringFunction = (callee: Shape, call: Invocation): boolean =>
  callee.kind === 'value' &&
  callee.value.kind === 'library' &&
  !/^(builtins|django|flask)\./.test(callee.value.name) &&
  NAMED_LIKE_WRITE.test(call.name) &&
  isGivenRecord(call);

/** A row, or the request or the session through which rows are found. */
const isGivenRecord = ({ args, keywords, node }: Invocation): boolean =>
  [...args, ...[...keywords.entries.values()].map(({ shape }) => shape)].some(({ kind }) => kind === 'row') ||
  node.args.some(({ value }) => /\b(request|db|session|conn(ection)?)$/.test(print(value)));

const isParameter = (name: string, { trace }: Walk): boolean =>
  trace.func?.node.parameters.some((one) => one.name === name) ?? false;

/** SQL that a caller passes in was read where it is spelled. */
function doubtSql({ name, args: [sql], node }: Invocation, walk: Walk): void {
  const [argument] = node.args;
  const what = 'computed SQL';
  if (name === 'callproc' || (sql?.kind === 'text' && /^\s*(call|exec)\s/i.test(sql.text)))
    walk.doubt('likely', { what: 'a stored procedure' });
  else if (argument && sql && sql.kind !== 'foreign' && isVague(sql) && !isEither(sql) && !STORES.test(originOf(sql)))
    walk.doubt(isParameter(print(argument.value), walk) ? 'faint' : 'likely', { what });
}

/** `things.create(…)` and `things.update(title=…)`, which may write any table that has such columns. */
function doubtByKeywords({ name, args, keywords, node }: Invocation, walk: Walk): void {
  if (!/^a?(create|update)$/.test(name) || args.length > 0 || node.args.length === 0) return;
  const names = [...keywords.entries.keys()];
  const owners = walk.tracer.schema.entities.filter(({ fields, links }) =>
    names.every((one) => fields.has(one.replace(/_id$/, '')) || fields.has(one) || links.has(one)),
  );
  if (owners.length > 0) walk.doubt('likely', { tables: () => owners.map(({ table }) => table) });
  else if (name.endsWith('create')) walk.doubt('likely');
}

/** `getattr(self, action)()` and `HANDLERS[kind](order)`. A callback was followed where it was passed. */
function isChosenAtRunTime(call: Invocation, walk: Walk): boolean {
  const { callee } = call.node;
  if (print(callee).startsWith('getattr(self,')) return true;
  const isCallback = callee.kind === 'name' && (isParameter(callee.name, walk) || walk.trace.func?.scope.parent);
  return !isCallback && isGivenRecord(call);
}

/** SQLAlchemy's session stores what is set on a row, with no call. */
export function doubtAssignment(name: string | undefined, walk: Walk): void {
  const mayHave = ({ label, source, fields, links }: Entity) =>
    !label && source?.kind === 'class' && (!name || fields.has(name) || links.has(name));
  const owners = walk.tracer.schema.entities.filter(mayHave);
  if (owners.length > 0) walk.doubt('likely', { tables: () => owners.map(({ table }) => table) });
}

/** A method of an unknown object, which may be one of the project's. */
function isStray(callee: Shape, { name, node, args }: Invocation): boolean {
  // `container.orders` and `app.state.orders` are a library's attributes that hold the project's objects.
  const isHeld = callee.kind === 'value' && callee.value.kind === 'member' && callee.value.of.kind !== 'library';
  const isProxy = callee.kind === 'value' && /^flask\w*\.(\w+\.)*current_(user|app\.\w+)\.\w+$/.test(originOf(callee));
  if (!isHeld && !isProxy && !isOnUnknown(callee)) return false;
  const written = print(node.callee);
  const storesRecord =
    !originOf(callee) &&
    /^(row|instance)$/.test(args[0]?.kind ?? '') &&
    /^(save|create|update|delete|execute|run)$/.test(name);
  return !COMMON_METHOD.test(name) || storesRecord || NAMES_SERVICE.test(written.slice(0, -name.length));
}

/** The tables that the project's methods of this name write; `?` when they write, but no table is known. */
function writtenByNamesakes(name: string, tracer: Tracer): string[] {
  const known = namesakeWrites(tracer);
  const read = (alone: Tracer) =>
    classesDefining(name, tracer.resolver).flatMap((cls) => {
      const func = methodOf(cls, name);
      const traces = func ? withCallees([alone.trace(func, alone.selfFor(func, cls))]) : [];
      return traces.flatMap(({ writes, doubts }) => [
        ...writes,
        ...(doubts.some(({ tables }) => !tables) ? ['?'] : []),
      ]);
    });
  const tables = known.get(name) ?? [...new Set(read(tracer.anew()))];
  known.set(name, tables);
  return tables.length > 1 ? tables.filter((table) => table !== '?') : tables;
}

const namesakeWrites = memoize((_: Tracer) => new Map<string, string[]>());
