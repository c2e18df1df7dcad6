import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { at } from '../api/answers.ts';
import type { FactKind, Gap } from '../api/facts/index.ts';
import { unknownName } from '../api/nearest.ts';
import { packageFile } from '../config/package.ts';
import { validate } from '../config/validate.ts';
import type { LoadedPlugin } from './load-plugins.ts';
import { misspeltFields } from './misspelt-fields.ts';
import { isBuiltIn } from './plugin-source.ts';

let shapes: Record<string, z.core.JSONSchema.JSONSchema> | undefined;
const schemas = new Map<string, z.ZodType>();

/** The build derives these from the types in `api/facts`. */
function allShapes(): NonNullable<typeof shapes> {
  shapes ??= JSON.parse(readFileSync(packageFile('dist/fact-shapes.json'), 'utf8'));
  return shapes ?? {};
}

/** What ships with the host was compiled against the same types, so it pays for no check. */
export const isForeign = ({ source }: LoadedPlugin): boolean => !isBuiltIn(source);

/** What a provider returned, as facts and gaps. It throws on the first of them that has the wrong shape. */
export function checkedFacts<Fact>(
  owner: LoadedPlugin,
  kind: FactKind,
  stated: Fact[] | { facts: Fact[]; gaps?: Gap[] },
): { facts: Fact[]; gaps: Gap[] } {
  const { facts, gaps = [] } = Array.isArray(stated) ? { facts: stated } : { ...stated };
  if (!Array.isArray(facts) || !Array.isArray(gaps)) throw new Error('it returned neither a list nor { facts, gaps }.');
  if (!isForeign(owner)) return { facts, gaps };
  check(kind, facts);
  check('gap', gaps);
  const misspelt = new Map([
    ...misspeltFields({ items: allShapes()[kind] }, facts),
    ...misspeltFields({ items: allShapes().gap }, gaps),
  ]);
  const ofFields = [...misspelt].map(([given, meant]): Gap => {
    const reason = `"${given}" in the ${kind} facts of plugin ${owner.plugin.name} (did you mean "${meant}"?)`;
    return { file: owner.dir, line: 0, reason, unread: true, within: '.' };
  });
  return { facts, gaps: gaps.concat(ofFields) };
}

function check(shape: FactKind | 'gap', values: unknown[]): void {
  if (values.length === 0) return;
  const schema = schemas.get(shape) ?? z.fromJSONSchema(allShapes()[shape] ?? {});
  schemas.set(shape, schema);
  const index = values.findIndex((value) => !schema.safeParse(value).success);
  if (index < 0) return;
  const { file, line = 0 } = Object(values[index]);
  const which = typeof file === 'string' ? `at ${at({ file, line })}` : `number ${index + 1}`;
  validate(schema, values[index], `its ${shape} ${which} is not as docs/facts.md has it`, ({ code }) =>
    code === 'invalid_format' ? "expected a path relative to the project's root" : undefined,
  );
}

/** A provider that nothing will ever ask. The rest of its plugin still works. */
export function unknownKinds(owner: LoadedPlugin): string[] {
  if (!isForeign(owner) || !owner.plugin.facts) return [];
  const kinds = Object.keys(allShapes()).filter((shape) => shape !== 'gap');
  return Object.keys(owner.plugin.facts)
    .filter((kind) => !kinds.includes(kind))
    .map((kind) => `Plugin ${owner.plugin.name} states facts that nothing reads. ${unknownName('kind', kind, kinds)}`);
}
