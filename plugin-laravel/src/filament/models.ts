import type { Tracer } from '../tracer/tracer.ts';
import { relationNamedBy } from './forms.ts';
import type { Part } from './parts.ts';
import type { Surface } from './surfaces.ts';

/** The model of the records that a surface lists or edits. */
export function modelAround(
  { knowledge }: Tracer,
  { kind, model, relation, table, models }: Surface,
): string | undefined {
  if (relation) return knowledge.relation(model, relation)?.model;
  if (kind === 'Register' || kind === 'EditProfile') return knowledge.users.get('');
  return (table && models.get(table)) ?? model;
}

const known = new WeakMap<Surface, Map<Part, string | undefined>>();

/** The model that each part is about: below a `relationship()`, the related one. */
export function modelsIn(tracer: Tracer, surface: Surface): Map<Part, string | undefined> {
  const models = known.get(surface) ?? new Map<Part, string | undefined>();
  if (known.has(surface)) return models;
  known.set(surface, models);
  const visit = (part: Part, outer: string | undefined): void => {
    const model = surface.models.get(part) ?? outer;
    models.set(part, model);
    const relation =
      part.type === 'Table'
        ? undefined
        : (relationNamedBy(part) ?? (part.type === 'RepeatableEntry' ? part.name : undefined));
    const related = relation === undefined ? undefined : tracer.knowledge.relation(model, relation)?.model;
    // The fields of a repeater with no relation are keys of one JSON column.
    const inner = relation !== undefined || (part.role === 'field' && part.type !== 'Select') ? related : model;
    for (const child of part.children) visit(child, child.role === 'action' ? model : inner);
    for (const child of [...part.optionForms.values()].flat()) visit(child, related);
  };
  const around = modelAround(tracer, surface);
  for (const part of [surface.table ?? [], ...surface.forms.values()].flat()) visit(part, around);
  visit(surface.rest, surface.kind === 'ManageRelatedRecords' && !surface.table ? surface.model : around);
  return models;
}
