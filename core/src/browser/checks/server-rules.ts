import { at } from '../../api/answers.ts';
import type { Rule } from '../../api/facts/index.ts';
import type { Driver } from '../actions/driver.ts';
import type { Exchange } from '../chrome/traffic.ts';
import type { Field } from '../page/protocol.ts';
import { keyOf } from './matrix/resend.ts';

/** Gives the function that finds what a pack says the write's handler demands of a field. */
export async function serverRules({ call }: Driver, write?: Exchange): Promise<(field: Field) => Rule | undefined> {
  const context = call.contextFor();
  const statesRules = call.host.plugins.some(({ plugin }) => plugin.facts?.rule);
  const route = write && statesRules ? await context.matchRoute(write.method, write.url) : undefined;
  if (!write || !route) return () => undefined;
  const rules = (await context.facts('rule')).filter(({ handlers }) => handlers.some((one) => at(one) === at(route)));
  return (field) => {
    const key = keyOf(field, write);
    const own = rules.filter((rule) => rule.field.split('.').at(-1) === key);
    return own.length === 1 ? own[0] : undefined;
  };
}

/** A rule, with what it leaves open taken from the column that its value goes to. */
export async function withColumn({ call }: Driver, rule?: Rule): Promise<Rule | undefined> {
  if (!rule?.table) return rule;
  const table = (await call.contextFor().facts('table')).find(({ name }) => name === rule.table);
  const column = table?.columns.find(({ name }) => name === (rule.column ?? rule.field.split('.').at(-1)));
  const { type = column?.type, maxLength = column?.length, choices = column?.choices } = rule;
  return { ...rule, type, maxLength, choices };
}
