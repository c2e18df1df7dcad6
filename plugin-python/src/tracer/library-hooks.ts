import { inputKindOf } from '../inputs/input.ts';
import { metaModelOf } from '../inputs/model-forms.ts';
import { memoize } from '../memoize.ts';
import { declaredIn, methodOf, projectLineage } from '../resolve/classes.ts';
import type { Class, Func, Value } from '../resolve/values.ts';
import type { Entity } from '../schema/entity.ts';
import { rowOf, type Shape } from './shapes.ts';
import { mayWrite } from './trace.ts';
import type { Walk } from './walk.ts';

const CHECKS =
  /^(_?(full_|post_)?clean|(pre_|post_)?validate|run_validation|to_internal_value|to_python|process_formdata)(_|$)/;

const membersOf = memoize((form: Class) => declaredIn(projectLineage(form)));

/** What a library runs of the project's as it checks a form: its methods, its fields', their validators and its model's. */
export function runChecks(
  form: Class,
  walk: Walk,
  self = walk.tracer.instantiate(form),
  seen = new Set<Shape>(),
): void {
  if (seen.has(self)) return;
  seen.add(self);
  const visit = (value: Value): void => {
    if (value.kind === 'function') followIfWriting(value, undefined, walk);
    if (value.kind === 'list') value.items.forEach(visit);
    if (value.kind !== 'made') return;
    if (value.by.kind === 'class') runChecks(value.by, walk, walk.tracer.shapeOf(value), seen);
    [...value.args, ...value.kwargs.values()].forEach(visit);
  };
  for (const { name, value } of membersOf(form)) {
    if (value?.kind === 'made') visit(value);
    if (value?.kind === 'function' && CHECKS.test(name)) followIfWriting(value, self, walk);
  }
  const entity = metaModelOf(form, walk.tracer.schema);
  const clean = entity?.source?.kind === 'class' ? methodOf(entity.source, 'clean') : undefined;
  if (clean && inputKindOf(form) === 'form') followIfWriting(clean, rowOf(entity), walk);
}

/** What Django runs of the project's as it saves a row: its fields' `pre_save`, and the functions that give defaults. */
export function runFieldHooks({ fields }: Entity, walk: Walk): void {
  for (const { call } of fields.values()) {
    const cls = call?.by.kind === 'class' ? call.by : undefined;
    const hook = cls && methodOf(cls, 'pre_save');
    if (hook) followIfWriting(hook, walk.tracer.instantiate(cls), walk);
    const fallback = call?.kwargs.get('default');
    if (fallback?.kind === 'function')
      followIfWriting(fallback, fallback.self && walk.tracer.shapeOf(fallback.self), walk);
  }
}

/** Most only read, and would bury the functions that matter. */
function followIfWriting(func: Func, self: Shape | undefined, { tracer, trace }: Walk): void {
  const hook = tracer.trace(func, self);
  if (mayWrite(hook)) trace.calls.add(hook);
}
