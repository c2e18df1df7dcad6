import type { Rule } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { inputOfView } from '../flow/conventions.ts';
import { entitiesOf, type Handler, loadHandlers } from '../flow/handlers.ts';
import { loadInspector } from '../flow/inspector.ts';
import { type Flow, withCallees } from '../flow/summary.ts';
import type { PythonContext } from '../options.ts';
import { readAnnotation } from '../resolve/annotations.ts';
import { inherited } from '../resolve/classes.ts';
import { type Class, locationOf, shortName } from '../resolve/values.ts';
import { fieldOf, type Schema } from '../schema/entity.ts';
import { print } from '../syntax/print.ts';
import { inputFields } from './fields.ts';
import { type InputField, inputKindOf } from './input.ts';
import { chosenFields, derivedField, isEditable } from './model-forms.ts';

const TAKES_A_BODY = /ANY|POST|PUT|PATCH/;
const INJECTED = /^(Depends|Security|Query|Header|Cookie)\b/;

export async function ruleFacts(context: PythonContext): Promise<Rule[]> {
  const { schema } = await context.cached(loadInspector);
  const rules = new Map<string, Rule>();
  for (const handler of await context.cached(loadHandlers)) {
    const { route } = handler.endpoint;
    if (!TAKES_A_BODY.test(route.method)) continue;
    const flows = withCallees(handler.own).flatMap((summary) => summary.flows);
    const declared = inputsOf(handler).flatMap((cls) => fieldsWithin(cls, '', flows, schema, []));
    const touched = entitiesOf(handler);
    for (const { attribute, nested, ...rule } of declared.length > 0 ? declared : generatedFields(handler)) {
      const likely = rule.table ? [] : touched.filter((entity) => fieldOf(entity, attribute));
      const stored = (rule.table ? schema.entities.filter(({ table }) => table === rule.table) : likely).flatMap(
        (entity) => fieldOf(entity, attribute) ?? [],
      )[0];
      const column = rule.column ?? stored?.column.name;
      const key = `${rule.file}:${rule.line} ${rule.field} ${rule.table}`;
      const known = rules.get(key);
      const likelyTables = [...new Set([...(known?.likelyTables ?? []), ...likely.map(({ table }) => table)])];
      rules.set(key, {
        ...rule,
        column: column === rule.field.split('.').at(-1) ? undefined : column,
        likelyTables: likelyTables.length > 0 ? likelyTables : undefined,
        handlers: distinct([...(known?.handlers ?? []), locationOf(route)], ({ file, line }) => `${file}:${line}`),
      });
    }
  }
  return [...rules.values()];
}

/** The classes that a handler checks its request with: its body parameters, its view's form, and those that it builds. */
function inputsOf({ endpoint: { view, viewOptions, functions, model, route }, own }: Handler): Class[] {
  const bodies = functions.flatMap(({ node, scope }) =>
    node.parameters.flatMap(({ annotation, fallback }) => {
      const hint = annotation && readAnnotation(annotation, scope);
      const isInjected =
        (fallback && INJECTED.test(print(fallback))) || hint?.metadata.some((one) => INJECTED.test(shortName(one)));
      return hint?.type.kind === 'class' && !isInjected && inputKindOf(hint.type) === 'pydantic' ? [hint.type] : [];
    }),
  );
  const built = withCallees(own).flatMap(({ inputs }) => inputs);
  const given = viewOptions?.get('form_class') ?? viewOptions?.get('serializer_class');
  const ofView = given?.kind === 'class' ? given : view?.kind === 'class' ? inputOfView(view) : undefined;
  const usesViewForm = model
    ? isAdminForm(route.name)
    : !functions[0]?.decorators.some((one) => shortName(one) === 'action');
  return [...new Set([...bodies, ...built, ...(ofView && usesViewForm ? [ofView] : [])])];
}

const isAdminForm = (routeName = '') => /_(add|change)$/.test(routeName);

/** A class's fields and those of the objects inside it, each tied to the column that the code writes it to. */
function fieldsWithin(cls: Class, prefix: string, flows: Flow[], schema: Schema, above: Class[]): InputField[] {
  if (above.includes(cls) || above.length > 2) return [];
  const own = flows.filter(({ input }) => input === cls);
  return inputFields(cls, schema).flatMap((rule) => {
    const { attribute, nested } = rule;
    const field = prefix + rule.field;
    if (nested) return fieldsWithin(nested.cls, `${field}.${nested.many ? '*.' : ''}`, flows, schema, [...above, cls]);
    const stored = own.flatMap(({ only, entity }) =>
      only ? (only.attribute === attribute ? only.field : []) : (fieldOf(entity, attribute) ?? []),
    );
    if (rule.table || stored.length === 0) return [{ ...rule, field }];
    return distinct(stored, (one) => one).map(({ table, column }) => ({ ...rule, field, table, column: column.name }));
  });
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
