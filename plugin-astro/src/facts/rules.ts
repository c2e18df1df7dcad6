import type { Context, Rule } from 'webscope/plugin';
import { literalOf } from '../code/evaluator.ts';
import { readActions } from '../site/actions.ts';
import { describeSteps, fieldsOf } from '../site/schema.ts';
import { loadSite } from '../site/site.ts';

const TYPES: Record<string, Rule['type']> = {
  string: 'string',
  email: 'string',
  number: 'float',
  boolean: 'boolean',
  date: 'date',
};

/** The input schemas of actions. Astro knows no tables, so none is named. */
export async function rules(context: Context): Promise<Rule[]> {
  const site = await loadSite(context);
  const { evaluator } = site;
  const { actions } = await readActions(context, site);
  return actions.flatMap(({ input, file, line }) =>
    (fieldsOf(evaluator, input) ?? []).map(({ name, steps, ...place }): Rule => {
      const has = (pattern: RegExp) => steps.some((step) => pattern.test(step.name));
      const limit = (wanted: string) => {
        const given = steps.findLast((step) => step.name === wanted)?.args[0];
        const value = given && literalOf(evaluator.evaluate(given));
        return typeof value === 'number' ? value : undefined;
      };
      const type = has(/^int$/) ? 'integer' : (TYPES[steps[0]?.name ?? ''] ?? 'other');
      return {
        ...place,
        field: name,
        text: describeSteps(evaluator, steps),
        handlers: [{ file, line }],
        likelyTables: [],
        type,
        required: !has(/^(optional|nullish|default)$/),
        nullable: has(/^null(able|ish)$/),
        ...(type === 'string'
          ? { maxLength: limit('max') }
          : type !== 'other' && { min: limit('min'), max: limit('max') }),
      };
    }),
  );
}
