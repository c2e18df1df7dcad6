import { inputFields } from '../inputs/fields.ts';
import type { Scope } from '../resolve/scope.ts';
import type { Class } from '../resolve/values.ts';
import { type Entity, fieldOf } from '../schema/entity.ts';
import type { Inspector } from './inspector.ts';
import type { Mapping, Shape, Site } from './shapes.ts';
import type { Summary, Use } from './summary.ts';

/** The state of reading one function, and the notes taken on the way. */
export class Walk {
  locals = new Map<string, Shape>();
  readonly results: Shape[] = [];

  constructor(
    readonly inspector: Inspector,
    readonly scope: Scope,
    readonly summary: Summary,
    readonly self?: Shape,
  ) {}

  at(node: { line: number }): Site {
    return { file: this.scope.file, node };
  }

  /** Notes a use of `name` on a row of `entity`, or on something unknown. */
  use(entity: Entity | undefined, name: string, access: Use['access'], site: Site): void {
    if (!this.inspector.fieldNames.has(name)) return;
    const field = entity && fieldOf(entity, name);
    if (entity) this.inspector.settled.add(site.node);
    if (field || !entity) this.summary.uses.push({ site, name, field, access });
  }

  write(entity: Entity | undefined, name: string, value: Shape, site: Site): void {
    this.use(entity, name, 'write', site);
    const field = entity && fieldOf(entity, name);
    if (!field) return;
    this.summary.entities.add(entity);
    if (value.kind === 'input')
      this.summary.flows.push({ input: value.cls, entity, only: { attribute: value.name, field } });
  }

  writeAll(entity: Entity | undefined, { entries, input }: Mapping, site: Site): void {
    for (const [name, entry] of entries) this.write(entity, name, entry.shape, entry.site);
    if (entity && input) this.writeInput(entity, input, site);
  }

  writeInput(entity: Entity, input: Class, site: Site): void {
    this.summary.flows.push({ input, entity });
    this.summary.entities.add(entity);
    for (const { attribute } of inputFields(input, this.inspector.schema)) this.use(entity, attribute, 'write', site);
  }
}
