import type { Column, Gap, Location, Relation, Table } from 'webscope/plugin';
import type { Class, Made, Value } from '../resolve/values.ts';

/** A table as the code sees it, in either ORM. */
export interface Entity extends Location {
  /** With its module. */
  name: string;
  table: string;
  /** Django's `app.model`, in lower case. Missing in SQLAlchemy. */
  label?: string;
  /** The model class, or the `Table(…)` call. Missing for Django's own models, and for a table of versions. */
  source?: Class | Made;
  /** By attribute name, inherited ones included. */
  fields: Map<string, Field>;
  links: Map<string, Link>;
  indexes: Table['indexes'];
  /** The model that it extends with a table of its own. */
  parent?: Entity;
  /** A proxy, or a subclass that lives in its parent's table. */
  sharesTable?: boolean;
  /** The table in which a library keeps each earlier state of its rows. */
  history?: Entity;
}

export interface Field {
  name: string;
  /** An inherited field may live in its parent's table. */
  table: string;
  column: Column;
  /** The field's class, in the framework's words. */
  kind: string;
  call?: Made;
}

export interface Link extends Omit<Relation, 'model'> {
  target?: Entity;
  many: boolean;
  /** How Django's lookups spell a reverse relation. */
  queryName?: string;
  /** The ORM deletes the other side's rows along with this one. */
  cascades?: boolean;
  /** It has a link table, whose name was not worked out. */
  isThroughUnknown?: boolean;
}

export interface Schema {
  /** Only `register` adds to them. */
  entities: Entity[];
  bySource: Map<Value, Entity>;
  /** The first entity of each name, label and table. */
  first: Record<(typeof KEYS)[number], Map<string | undefined, Entity>>;
  /** What `request.user` or `current_user` is. */
  user?: Entity;
  gaps: Gap[];
}

const KEYS = ['name', 'label', 'table'] as const;

export function register({ entities, first }: Schema, entity: Entity): void {
  entities.push(entity);
  for (const key of KEYS) if (!first[key].has(entity[key])) first[key].set(entity[key], entity);
}

/** The field behind an attribute: itself, Django's `owner_id` or `pk`, or a relation's own foreign key. */
export function fieldOf(entity: Entity, name: string): Field | undefined {
  const { fields, links } = entity;
  if (name === 'pk') return primaryKeyOf(entity);
  const link = links.get(name);
  const key = link && !link.many ? link.foreignKey : undefined;
  const byKey = name.endsWith('_id') && links.has(name.slice(0, -3)) ? fields.get(name.slice(0, -3)) : undefined;
  return (
    fields.get(name) ??
    byKey ??
    (key ? [...fields.values()].find(({ column }) => column.name === key && column.references) : undefined)
  );
}

export function primaryKeyOf({ fields, indexes }: Entity): Field | undefined {
  const [name] = indexes.find(({ primary }) => primary)?.columns ?? [];
  return [...fields.values()].find(({ column }) => column.name === name);
}
