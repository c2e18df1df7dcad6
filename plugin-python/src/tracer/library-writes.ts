import { entityOf } from '../django/relations.ts';
import { SAVES_USER } from '../inputs/model-forms.ts';
import { libraryName } from '../resolve/classes.ts';
import { hookImplementations } from '../resolve/hooks.ts';
import { argument, shortName, type Value } from '../resolve/values.ts';
import type { Entity } from '../schema/entity.ts';
import { print } from '../syntax/print.ts';
import type { Invocation } from './calls.ts';
import { signIn } from './generic-views.ts';
import { entityIn, itemOf, type Shape } from './shapes.ts';
import { notify } from './signals.ts';
import type { Walk } from './walk.ts';
import { deleteRows, saveRow, writeRows } from './writes.ts';

const SESSION_WRITE = /(session|\b_?db)(\(\))?\.(add|add_all|merge|delete|bulk_save_objects)$/i;
/** Dictionaries, files, sessions and clients have these too. */
const COMMON_METHOD =
  /^(get|post|put|patch|set|pop|add|append|update|insert|remove|clear|copy|save|delete|create|merge|commit|flush|refresh|execute|send|run|start|read|write|close|validate|__\w+)$/;
const NAMED_LIKE_WRITE =
  /^(create|insert|upsert|update|delete|save)_(?!.*(cookie|task|token|response|context|file|url))/;
const NAMES_SERVICE = /service|repo|crud|manager|handler|dao|store|uow|use_?case|interactor/i;
const QUERY_WRITE = /(\bobjects|\bquery|_set|\bfilter(_by)?)\b.*\.a?(create|update|delete)$/;

/** What a call to a library changes in the database. */
export function noteLibraryWrites(callee: Shape, call: Invocation, walk: Walk): void {
  const {
    name,
    args: [first],
  } = call;
  const value = callee.kind === 'value' ? callee.value : undefined;
  const isOnObject = callee.kind === 'member' || value?.kind === 'member';
  const handsRowOn =
    value?.kind === 'library' && /^(row|unknown)$/.test(first?.kind ?? '') && /(^|_)(delete|save)(_|$)/.test(name);
  if (name === 'commit' || handsRowOn || (isOnObject && NAMED_LIKE_WRITE.test(name))) walk.trace.seemsToWrite = true;
  if (value && /^django\.contrib\.auth\.a?login$/.test(libraryName(value))) signIn(walk);
  if (value?.kind === 'member' && /^a?send(_robust)?$/.test(name))
    notify(({ signal }) => signal === value.of, call, walk);
  for (const func of value ? hookImplementations(value, walk.tracer.resolver) : [])
    walk.trace.calls.add(walk.tracer.trace(func, undefined, call));
  if (isStray(callee, call)) walk.trace.strayCalls.push({ site: call.site, name });

  const entity = first && (entityIn(first) ?? entityIn(itemOf(first)));
  if (!entity || entity.label) walk.trace.writesBlindly ||= isBlindWrite(callee, call);
  else if (name === 'delete') deleteRows(entity, walk);
  else if (first.kind === 'model' && /^((\w+_)?insert|update|bulk_\w+_mappings)$/.test(name)) writeRows(entity, walk);
  else if (/^(add|add_all|merge|bulk_save_objects)$/.test(name)) saveRow(entity, walk);
}

/** A method of an unknown object, which may be one of the project's. */
function isStray(callee: Shape, { name, node }: Invocation): boolean {
  const owner = callee.kind === 'member' ? callee.of : undefined;
  // `container.orders` and `app.state.orders` are a library's attributes that hold the project's objects.
  const isHeld = callee.kind === 'value' && callee.value.kind === 'member' && callee.value.of.kind !== 'library';
  if (!isHeld && owner?.kind !== 'unknown' && owner?.kind !== 'member') return false;
  return !COMMON_METHOD.test(name) || NAMES_SERVICE.test(print(node.callee).slice(0, -name.length));
}

/** `thing.save()` and `session.add(thing)`. A file's `save` and a cache's `delete` take an argument. */
function isBlindWrite(callee: Shape, { name, args, node }: Invocation): boolean {
  const isUnknown = (shape?: Shape) => shape?.kind === 'unknown' || shape?.kind === 'member';
  const written = print(node.callee);
  if (SESSION_WRITE.test(written)) return args[0]?.kind !== 'text' && args.length > 0;
  const writes = /^a?(save|delete)$/.test(name) ? args.length === 0 : /^(bulk_create|\w+_or_create)$/.test(name);
  if (callee.kind === 'value') return QUERY_WRITE.test(written);
  const isOnForeignForm = name === 'save' && /form|serializer/i.test(written);
  return (writes || QUERY_WRITE.test(written)) && callee.kind === 'member' && (isUnknown(callee.of) || isOnForeignForm);
}

/** The model of a form or formset class that Django builds or ships. */
export function modelOfFactory(value: Value, { tracer: { schema } }: Walk): Entity | undefined {
  if (value.kind === 'library') return SAVES_USER.test(value.name) ? schema.user : undefined;
  if (value.kind !== 'made' || !/^(inlineformset|modelform(set)?)_factory$/.test(shortName(value))) return undefined;
  return entityOf(argument(value, 'model', Number(shortName(value).startsWith('inline'))), schema);
}
