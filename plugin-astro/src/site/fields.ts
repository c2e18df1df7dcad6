import { type Evaluator, literalOf, type Value } from '../code/evaluator.ts';
import { exactText } from '../code/text.ts';
import type { FormField } from './page.ts';

export function fieldOf(evaluator: Evaluator, tag: string, props: Value): FormField[] {
  const text = (name: string) => exactText(evaluator, evaluator.member(props, name));
  const type = tag === 'input' ? (text('type') ?? 'text') : tag;
  if (/^(submit|reset|button)$/.test(type)) return [];
  const required = literalOf(evaluator.member(props, 'required'));
  return [{ name: text('name') || text('id') || undefined, type, required: required === '' || Boolean(required) }];
}
