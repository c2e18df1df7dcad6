import type { Rule } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { memoize } from '../memoize.ts';
import type { PythonContext } from '../options.ts';
import { declaredIn, inherited, projectLineage } from '../resolve/classes.ts';
import { type Class, isAbsent, locationOf, shortName, textOf, type Value } from '../resolve/values.ts';
import type { Entity, Field, Schema } from '../schema/entity.ts';
import { loadGenericWork } from '../tracer/generic-work.ts';
import { type Handler, loadHandlers } from '../tracer/handlers.ts';
import type { Input } from '../tracer/shapes.ts';
import { type Storing, withCallees } from '../tracer/trace.ts';
import { loadTracer } from '../tracer/tracer.ts';
import { inputFields } from './fields.ts';
import type { InputField } from './input.ts';
import { chosenFields, derivedField, isEditable, metaModelOf } from './model-forms.ts';
import { inputsOf, isAdminForm } from './of-handler.ts';

const TAKES_A_BODY = /ANY|POST|PUT|PATCH/;
const CONVERTS = ['process_bind_param', 'get_prep_value', 'pre_save'];
const DEEPEST_NESTING = 3;

/** What a handler and all that it calls do with input. */
interface Effects {
  schema: Schema;
  storings: Storing[];
  filled: Input[];
  measured: Input[];
  written: Entity[];
  assigned: Set<Field>;
  /** The tables that it changes; missing when one of them is not known. */
  writes?: string[];
}

export async function ruleFacts(context: PythonContext): Promise<Rule[]> {
  const { schema } = await context.cached(loadTracer);
  const genericWork = await context.cached(loadGenericWork);
  const rules = new Map<string, Rule>();
  for (const handler of await context.cached(loadHandlers)) {
    const { route } = handler.endpoint;
    if (!TAKES_A_BODY.test(route.method)) continue;
    const reached = withCallees([...handler.own, genericWork(handler)]);
    const effects = {
      schema,
      storings: reached.flatMap(({ storings }) => storings),
      filled: reached.flatMap(({ filled }) => filled),
      measured: reached.flatMap(({ measured }) => measured),
      written: reached.flatMap(({ written }) => [...written]),
      writes: reached.some(({ doubts }) => doubts.some(({ weight }) => weight !== 'faint'))
        ? undefined
        : reached.flatMap(({ writes }) => [...writes]),
      assigned: new Set(reached.flatMap(({ assigned }) => assigned)),
    };
    const declared = inputsOf(handler).flatMap((cls) => fieldsWithin(cls, '', effects, []));
    for (const { attribute, nested, column, ...rule } of declared.length > 0 ? declared : generatedFields(handler)) {
      const key = `${rule.file}:${rule.line} ${rule.field} ${rule.table}`;
      const known = rules.get(key);
      const likelyTables = [...new Set([...(known?.likelyTables ?? []), ...(rule.likelyTables ?? [])])];
      rules.set(key, {
        ...rule,
        column: column === rule.field.split('.').at(-1) ? undefined : column,
        likelyTables: rule.likelyTables && (!known || known.likelyTables) ? likelyTables : undefined,
        handlers: distinct([...(known?.handlers ?? []), locationOf(route)], ({ file, line }) => `${file}:${line}`),
      });
    }
  }
  return [...rules.values()];
}

/** A class's fields and those of the objects inside it, each tied to the column that the code writes it to. */
function fieldsWithin(cls: Class, prefix: string, effects: Effects, above: Class[]): InputField[] {
  if (above.includes(cls) || above.length >= DEEPEST_NESTING) return [];
  const fields = inputFields(cls, effects.schema);
  const storings = effects.storings.filter(({ input }) => input === cls);
  const likely = mostAlike(cls, fields, effects.written);
  return fields.flatMap((rule): InputField[] => {
    const { attribute, nested } = rule;
    const field = prefix + rule.field;
    if (nested) return fieldsWithin(nested.cls, `${field}.${nested.many ? '*.' : ''}`, effects, [...above, cls]);
    const model = rule.table ? metaModelOf(cls, effects.schema) : undefined;
    const own = model?.fields.get(attribute);
    const isThis = (input: Input) => input.cls === cls && input.name === attribute;
    const checked = rule.laterCode ?? (effects.measured.some(isThis) ? 'a check of its length' : undefined);
    const laterCode = checked ?? (model && own && laterChange(model, own, effects));
    if (rule.table) return [{ ...rule, field, ...(laterCode && { laterCode }) }];
    const stored = storings.flatMap(({ only, except, entity, neverNull, creates }) => {
      const target = only
        ? only.attribute === attribute && only.field
        : !except?.includes(attribute) && entity.fields.get(attribute);
      if (!target) return [];
      const isFilled = effects.filled.some(isThis);
      const nullable = rule.nullable && !neverNull && !isFilled && !(creates && !entity.label && fillsItself(target));
      const laterCode = checked ?? (isFilled ? 'an assignment' : laterChange(entity, target, effects));
      return [{ table: target.table, column: target.column.name, nullable, ...(laterCode && { laterCode }) }];
    });
    if (stored.length > 0)
      return distinct(stored, ({ table, column }) => `${table}.${column}`).map((target) => ({
        ...rule,
        ...target,
        field,
      }));
    const guessed = likely?.fields.get(attribute);
    const isData = guessed && attribute !== 'id' && !likely?.links.has(attribute);
    return [
      isData
        ? { ...rule, field, likelyTables: [guessed.table], column: guessed.column.name }
        : { ...rule, field, likelyTables: effects.writes },
    ];
  });
}

/** What may put another value into the column than the one that was validated. */
function laterChange({ source }: Entity, field: Field, { assigned }: Effects): string | undefined {
  if (assigned.has(field)) return 'a later assignment';
  if (source?.kind === 'class' && validatedIn(source).includes(field.name)) return '@validates';
  const types = [field.call, ...(field.call?.args ?? [])].map((one) => (one?.kind === 'made' ? one.by : one));
  const converts = (type?: Value) => type?.kind === 'class' && CONVERTS.some((name) => inherited(type, name));
  return types.some(converts) ? "the column's own type" : undefined;
}

const validatedIn = memoize((model: Class) =>
  declaredIn(projectLineage(model))
    .flatMap(({ value }) => (value?.kind === 'function' ? value.decorators : []))
    .flatMap((one) => (one.kind === 'made' && shortName(one) === 'validates' ? one.args.map(textOf) : [])),
);

/** SQLAlchemy inserts a column's default in place of a None. */
const fillsItself = ({ call }: Field): boolean =>
  ['default', 'server_default', 'primary_key'].some((option) => !isAbsent(call?.kwargs.get(option)));

/** The written table that has the most of these fields, when that is more than half and no accident. */
function mostAlike(cls: Class, fields: InputField[], written: Entity[]): Entity | undefined {
  const shared = (entity: Entity) =>
    fields.filter(({ attribute }) => entity.fields.has(attribute) || entity.links.has(attribute)).length;
  const [best] = [...new Set(written)].sort((a, b) => shared(b) - shared(a));
  const isTelling = best && (shared(best) > 2 || cls.name.includes(shortName(best.source)));
  return isTelling && shared(best) * 2 > fields.length ? best : undefined;
}

/** The form that Django builds for an admin page, or for a generic view with a `fields` option. */
function generatedFields({ endpoint: { view, viewOptions, model, route }, subject }: Handler): InputField[] {
  const option = (name: string) =>
    viewOptions?.get(name) ?? (view?.kind === 'class' ? inherited(view, name) : undefined);
  if (!subject || !(model ? isAdminForm(route.name) : option('fields'))) return [];
  return chosenFields(subject, option)
    .filter((field) => isEditable(field, option))
    .map((field) => derivedField(subject, field, route));
}
