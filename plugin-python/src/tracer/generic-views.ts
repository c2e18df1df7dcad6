import { entityOf } from '../django/relations.ts';
import { chosenLinks, SAVES_USER } from '../inputs/model-forms.ts';
import { inherited, isA, libraryBases, libraryName, mentions, methodOf } from '../resolve/classes.ts';
import { type Class, itemsOf, list, locationOf, type Value } from '../resolve/values.ts';
import { type Endpoint, HTTP_VERBS } from '../routes/endpoint.ts';
import type { Entity } from '../schema/entity.ts';
import { inputsOfView, subjectOf } from './conventions.ts';
import { runChecks } from './library-hooks.ts';
import { type Instance, rowOf } from './shapes.ts';
import { fire } from './signals.ts';
import type { Walk } from './walk.ts';
import { deleteRows, runMethod, saveInput, saveRow, writeLink, writeTable } from './writes.ts';

/** The methods that write, the library classes that supply the write, and the overridable steps on the way to it. */
const WRITES: [RegExp, RegExp, 'create' | 'update' | 'delete', string[]][] = [
  [/POST/, /^django\..*CreateView$/, 'create', ['post', 'form_valid']],
  [/POST/, /^django\..*(UpdateView|ModelFormMixin)$/, 'update', ['post', 'form_valid']],
  [/POST|DELETE/, /^django\..*(DeleteView|DeletionMixin)$/, 'delete', ['post', 'form_valid']],
  [/POST/, /^rest_framework\..*(Create|\.ModelViewSet)/, 'create', ['post', 'create', 'perform_create']],
  [/PUT|PATCH/, /^rest_framework\..*(Update|\.ModelViewSet)/, 'update', ['update', 'perform_update']],
  [/DELETE/, /^rest_framework\..*(Destroy|\.ModelViewSet)/, 'delete', ['delete', 'destroy', 'perform_destroy']],
];
const STANDARD_ACTIONS = [...HTTP_VERBS, 'dispatch', 'create', 'update', 'partial_update', 'destroy'];

/** What Django and its REST framework write for a view, beside the project's own methods. */
export function noteGenericWrites(endpoint: Endpoint, subject: Entity | undefined, walk: Walk): void {
  const { view, viewOptions, route, model, action = 'dispatch' } = endpoint;
  if (model && subject) noteAdminWrites(endpoint, subject, walk);
  if (model || !view || !STANDARD_ACTIONS.includes(action)) return;
  const cls = view.kind === 'class' ? view : undefined;
  const bases = cls ? libraryBases(cls) : [libraryName(view)];
  const { user } = walk.tracer.schema;
  const signsIn = bases.some((base) => /^django\.contrib\.auth\..*LoginView$/.test(base));
  const setsPassword = bases.some((base) => /^django\.contrib\.auth\..*Password(Change|ResetConfirm)View$/.test(base));
  if (route.method.includes('POST') && user && signsIn) signIn(walk);
  if (route.method.includes('POST') && user && setsPassword) saveRow(user, walk);

  const given = viewOptions?.get('form_class') ?? (cls && inherited(cls, 'form_class'));
  const inputs = given?.kind === 'class' && !cls ? [given] : cls ? inputsOfView(cls) : [];
  const checksInput =
    /POST|PUT|PATCH/.test(route.method) && bases.some((base) => /Form|Create|Update|ModelViewSet/.test(base));
  for (const input of checksInput ? inputs : []) runChecks(input, walk);

  for (const [methods, supplier, kind, steps] of WRITES) {
    if (!methods.test(route.method) || !bases.some((base) => supplier.test(base))) continue;
    // The view's own `serializer.save()` is traced with one serializer, where it may choose among several.
    const savesItself = inputs.length > 1 && steps.some((step) => cls && overrideMentions(cls, step, 'save'));
    if (cls && !savesItself && !runsToEnd(cls, steps)) continue;
    const entity = isA(given, SAVES_USER) ? user : subject;
    if (kind !== 'delete' && inputs.length > 0) {
      for (const input of inputs) {
        runMethod(input, 'save', walk.tracer.instantiate(input), walk);
        saveInput(input, kind, walk);
      }
    } else if (!entity) walk.doubt('sure');
    else if (kind === 'delete') deleteRecord(entity, walk);
    else saveFields(entity, (name) => viewOptions?.get(name) ?? (cls && inherited(cls, name)) ?? list([]), walk);
  }
}

/** `Edit.as_view()(request)`: one view hands the request on to another. */
export function runView(view: Class, walk: Walk): void {
  const self = walk.tracer.instantiate(view);
  const isGet = walk.trace.func?.name === 'get';
  const steps = isGet ? ['get'] : ['get', 'post', 'put', 'patch', 'delete', 'form_valid'];
  for (const step of ['dispatch', ...steps]) runMethod(view, step, self, walk);
  const route = { ...locationOf(view), method: isGet ? 'GET' : 'POST', path: '', handler: view.name };
  noteGenericWrites({ view, route, functions: [] }, subjectOf(view, walk.tracer), walk);
}

/** A generic view's own `create`, `update`, `destroy` or `delete`, when another action calls it. */
export function runGenericStep(view: Instance, name: string, walk: Walk): void {
  const isDeletion = name === 'delete' && isA(view.cls, /^django\..*(DeleteView|DeletionMixin)$/);
  const kind = isDeletion ? 'destroy' : /^(partial_)?(create|update|destroy)$/.exec(name)?.[2];
  const caller = walk.trace.func?.name ?? '';
  if (!kind || caller.endsWith(kind) || !(isDeletion || isA(view.cls, /^rest_framework\.(generics|viewsets|mixins)\./)))
    return;
  if (runMethod(view.cls, `perform_${kind}`, view, walk)) return;
  const subject = subjectOf(view.cls, walk.tracer);
  const inputs = inputsOfView(view.cls);
  if (kind === 'destroy' ? !subject : inputs.length === 0) walk.doubt('sure');
  else if (kind === 'destroy' && subject) deleteRecord(subject, walk);
  else for (const input of inputs) saveInput(input, kind, walk);
}

function overrideMentions(view: Class, step: string, word: string): boolean {
  const own = methodOf(view, step);
  return own !== undefined && mentions(own, word);
}

/** An override ends the library's work, unless it calls up or calls a later step. */
const runsToEnd = (view: Class, steps: string[]): boolean =>
  steps.every(
    (step, index) =>
      !methodOf(view, step) || ['super', ...steps.slice(index)].some((word) => overrideMentions(view, step, word)),
  );

function deleteRecord(entity: Entity, walk: Walk): void {
  runMethod(entity.source, 'delete', rowOf(entity), walk);
  deleteRows(entity, walk);
}

function saveFields(entity: Entity, option: (name: string) => Value | undefined, walk: Walk): void {
  saveRow(entity, walk);
  for (const link of chosenLinks(entity, option)) writeLink(link, walk);
}

/** Signing in sets `last_login`. */
export function signIn(walk: Walk): void {
  const { user } = walk.tracer.schema;
  if (!user) return;
  saveRow(user, walk);
  fire('login', user, walk);
}

function noteAdminWrites({ view, action }: Endpoint, subject: Entity, walk: Walk): void {
  if (action === 'history') return;
  const option = (name: string) => (view?.kind === 'class' ? inherited(view, name) : undefined);
  const isForm = action === 'add' || action === 'change';
  if (isForm || option('list_editable')) saveFields(subject, isForm ? option : () => list([]), walk);
  if (!isForm) deleteRecord(subject, walk);
  const form = isForm ? option('form') : undefined;
  if (form?.kind === 'class') runMethod(form, 'save', walk.tracer.instantiate(form), walk);
  for (const inline of isForm ? itemsOf(option('inlines')) : []) {
    const entity = inline.kind === 'class' ? entityOf(inherited(inline, 'model'), walk.tracer.schema) : undefined;
    if (entity) saveRow(entity, walk);
  }
  if (walk.tracer.schema.first.label.has('admin.logentry')) writeTable('django_admin_log', walk);
}
