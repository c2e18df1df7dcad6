import type { Rule } from 'webscope/plugin';
import { memoize } from '../memoize.ts';
import { isA } from '../resolve/classes.ts';
import type { Class } from '../resolve/values.ts';
import { SQLMODEL } from '../schema/sqlalchemy.ts';

/** One field of a form, a serializer or a Pydantic model: a rule that has no handlers yet. */
export interface InputField extends Omit<Rule, 'handlers'> {
  /** Its name in Python, which an alias may hide from the request. */
  attribute: string;
  /** The class of a nested object, whose fields are dotted under this one. */
  nested?: { cls: Class; many: boolean };
}

export type InputKind = 'form' | 'serializer' | 'wtform' | 'pydantic';

const KINDS: [InputKind, RegExp][] = [
  ['form', /^django\..*Form$/],
  ['serializer', /^(rest_framework|drf_)\w*\..*Serializer$/],
  ['wtform', /^(flask_wtf|wtforms)\b.*Form$/],
  ['pydantic', /^(pydantic|ninja\w*)\b.*\.(BaseModel|(Model)?Schema)$/],
  ['pydantic', SQLMODEL],
];

export const inputKindOf = memoize((cls: Class) => KINDS.find(([, bases]) => isA(cls, bases))?.[0]);
