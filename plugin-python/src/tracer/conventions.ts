import { adminRegistrations } from '../django/admin.ts';
import { modelOfQuery } from '../django/apps.ts';
import { entityOf } from '../django/relations.ts';
import { indexBy } from '../index-by.ts';
import { inputKindOf } from '../inputs/input.ts';
import { metaModelOf, SAVES_USER } from '../inputs/model-forms.ts';
import { memoize } from '../memoize.ts';
import { declaredIn, inherited, isA, mentions, methodOf, projectLineage } from '../resolve/classes.ts';
import { evaluateIn } from '../resolve/expressions.ts';
import type { Resolver } from '../resolve/resolver.ts';
import { argument, type Class, type Func, shortName, type Value } from '../resolve/values.ts';
import type { Entity, Schema } from '../schema/entity.ts';
import type { Expression, Statement } from '../syntax/nodes.ts';
import { mapping, oneOf, rowOf, rowsOf, type Shape } from './shapes.ts';
import type { Tracer } from './tracer.ts';

const MANAGER = /^django\.db\.models\b.*(Manager|QuerySet|from_queryset)$|^django\.contrib\.auth\b.*UserManager$/;

/** The models that each admin class edits and that each manager class queries. */
export const modelsServedBy = (cls: Class, { resolver, schema }: Tracer): Entity[] => [
  ...(byAdmin(resolver).get(cls) ?? []).flatMap(({ model }) => schema.bySource.get(model) ?? []),
  ...((isManager(cls) && byManager(schema).get(cls)) || []),
];

const byAdmin = memoize((resolver: Resolver) => indexBy(adminRegistrations(resolver), ({ admin }) => [admin]));
const byManager = memoize(({ entities }: Schema) => indexBy(entities, managersOf));

export const isManager = (cls: Class): boolean => isA(cls, MANAGER);

/** The project's manager and query set classes that a model's body names. */
export const managersOf = memoize(({ source }: Entity): Class[] => {
  const managers: Class[] = [];
  const visit = (value: Value): void => {
    if (value.kind === 'made') [value.by, ...value.args].forEach(visit);
    if (value.kind === 'member') visit(value.of);
    if (value.kind !== 'class' || !isManager(value)) return;
    managers.push(value);
    value.bases.filter(({ kind }) => kind === 'made').forEach(visit);
  };
  for (const { scope } of source?.kind === 'class' ? projectLineage(source) : []) {
    for (const name of scope.declarations.keys()) {
      const value = scope.own(name);
      if (value?.kind === 'made') visit(value);
    }
  }
  return managers;
});

/** The forms or serializers that a generic view or an admin class validates with: its own, and those that it may choose. */
export const inputsOfView = memoize((view: Class): Class[] => {
  const returned = (body: Statement[]): Expression[] =>
    body.flatMap((node) => {
      if (node.kind === 'if') return returned([...node.body, ...node.otherwise]);
      if (node.kind !== 'return' || !node.value) return [];
      return node.value.kind === 'conditional' ? [node.value.whenTrue, node.value.whenFalse] : [node.value];
    });
  const chooser = methodOf(view, 'get_form_class') ?? methodOf(view, 'get_serializer_class');
  const chosen = chooser ? returned(chooser.node.body).map((node) => evaluateIn(node, chooser.scope)) : [];
  // `return self.serializers[self.action]`
  const listed = chooser
    ? declaredIn(projectLineage(view)).flatMap(({ name, value }) =>
        value?.kind === 'dict' && mentions(chooser, name) ? [...value.entries.values()] : [],
      )
    : [];
  const declared = ['form_class', 'serializer_class', 'form'].map((name) => inherited(view, name));
  return [...new Set([...declared, ...chosen, ...listed].filter((value) => value?.kind === 'class'))];
});

export const inputOfView = (view: Class): Class | undefined => inputsOfView(view)[0];

function anyInputOf(view: Class, tracer: Tracer): Shape | undefined {
  const inputs = inputsOfView(view);
  if (inputs.length > 0) return oneOf(inputs.map((input) => tracer.instantiate(input)));
  const given = inherited(view, 'form_class');
  return given && builtForm(given, tracer);
}

/** A form or a formset of a class that Django builds or ships. It saves as its row does, and a formset iterates as rows do. */
export function builtForm(value: Value, tracer: Tracer): Shape | undefined {
  const { schema } = tracer;
  if (value.kind === 'library') return SAVES_USER.test(value.name) && schema.user ? rowOf(schema.user) : undefined;
  const name = shortName(value);
  if (value.kind !== 'made' || !/^(inlineformset|modelform(set)?|formset)_factory$/.test(name)) return undefined;
  const form = argument(value, 'form', 0);
  if (form?.kind === 'class' && name === 'formset_factory') return { kind: 'list', items: [tracer.instantiate(form)] };
  const entity = entityOf(argument(value, 'model', Number(name.startsWith('inline'))), schema);
  return entity && (name.includes('formset') ? rowsOf(entity) : rowOf(entity));
}

/** The model that a view, a form, a serializer or an admin class is about. */
export function subjectOf(cls: Class, tracer: Tracer): Entity | undefined {
  const { schema } = tracer;
  if (!isA(cls, /^(django|rest_framework|drf_|ninja)/)) return undefined;
  const input = inputOfView(cls);
  const [only, another] = modelsServedBy(cls, tracer);
  const declared =
    entityOf(inherited(cls, 'model'), schema) ?? entityOf(modelOfQuery(inherited(cls, 'queryset')), schema);
  return declared ?? metaModelOf(cls, schema) ?? (another ? undefined : only) ?? (input && metaModelOf(input, schema));
}

/** The one model that a repository's class names, as in `Repository[Invoice]` or `model_type = Invoice`. */
export function heldModelOf(cls: Class, { schema }: Tracer): Entity | undefined {
  const parameters = projectLineage(cls).flatMap(({ node, scope }) =>
    node.args.flatMap(({ value }) => (value.kind === 'index' ? value.index.map((one) => evaluateIn(one, scope)) : [])),
  );
  const named = [inherited(cls, 'model'), inherited(cls, 'model_type'), ...parameters];
  const [only, another] = new Set(named.flatMap((value) => (value && schema.bySource.get(value)) ?? []));
  return another ? undefined : only;
}

/** What Django passes to a hook whose parameter has its usual name. */
export function conventionalParameter(
  name: string,
  func: Func,
  self: Shape | undefined,
  tracer: Tracer,
): Shape | undefined {
  if (name === 'instance' && !self) {
    const senders = func.decorators.flatMap((one) =>
      one.kind === 'made' && shortName(one) === 'receiver' ? (one.kwargs.get('sender') ?? []) : [],
    );
    const entity = senders.length === 1 ? entityOf(senders[0], tracer.schema) : undefined;
    return entity && rowOf(entity);
  }
  if (self?.kind !== 'instance') return undefined;
  if (name === 'form' || name === 'serializer') {
    return anyInputOf(self.cls, tracer) ?? (subjectOf(self.cls, tracer) && self);
  }
  if (name === 'validated_data' && inputKindOf(self.cls)) return mapping(self.cls);
  const subject = /^(obj|instance|queryset|qs)$/.test(name) ? subjectOf(self.cls, tracer) : undefined;
  return subject && (name.startsWith('q') ? rowsOf(subject) : rowOf(subject));
}

/** An attribute that Django's or Pydantic's base classes give an instance. */
export function conventionalAttribute(cls: Class, name: string, tracer: Tracer): Shape | undefined {
  if (name === 'cleaned_data' || name === 'validated_data' || (name === 'data' && inputKindOf(cls) === 'wtform'))
    return mapping(cls);
  const subject = /^(object|instance|object_list)$/.test(name) ? subjectOf(cls, tracer) : undefined;
  return subject && (name === 'object_list' ? rowsOf(subject) : rowOf(subject));
}

/** What a method of those base classes returns. */
export function conventionalResult(cls: Class, name: string, tracer: Tracer): Shape | undefined {
  if (name === 'get_context_data') return mapping();
  if (inputKindOf(cls) && name === 'clean') return mapping(cls);
  if (/^get_(form|serializer)$/.test(name)) return anyInputOf(cls, tracer) ?? rowOf(subjectOf(cls, tracer));
  if (/^get_(form|serializer)_class$/.test(name)) return oneOf(inputsOfView(cls).map((one) => tracer.shapeOf(one)));
  if (name === 'get_user' && isA(cls, /AuthenticationForm$/)) return rowOf(tracer.schema.user);
  const subject = /^(get_object|save|create|update|(get|filter|paginate)_queryset)$/.test(name)
    ? subjectOf(cls, tracer)
    : undefined;
  return subject && (name.endsWith('queryset') ? rowsOf(subject) : rowOf(subject));
}
