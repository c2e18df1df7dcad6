import type { Page } from '../../chrome/page.ts';
import type { Choice, Field } from '../../page/protocol.ts';
import { listOfNames, quote } from '../wording.ts';

/** A value that stands for any real option of a field with choices. `Filled.chosen` tells which it became. */
export const ANY_OPTION = '<any option>';

/** The field cannot take the value. The message goes on from the field's label. */
export class Refused extends Error {}

/** Tells, of the field as it is later, whether it holds what was entered. */
export type Check = (field: Field) => boolean | Promise<boolean>;

export interface Manner {
  /** A first attempt did not last. */
  again: boolean;
  /** The caller gave a list, even if of one. */
  isList: boolean;
}

/** One way of putting values into a field. */
export type Enter = (page: Page, field: Field, values: string[], manner: Manner) => Promise<Check>;

export function noSuchOption(wanted: string, offered: Pick<Choice, 'text'>[]): Refused {
  const texts = [...new Set(offered.map(({ text }) => text).filter(Boolean))];
  return new Refused(
    `no option ${quote(wanted)}. ${texts.length > 0 ? `On offer: ${listOfNames(texts, 30)}` : 'It offers none.'}`,
  );
}

export function usable(choice: Choice): Choice {
  if (choice.disabled) throw new Refused(`the option ${quote(choice.text)} is disabled`);
  return choice;
}

export const asList = ({ value }: Field): string[] => [value].flat().map(String).filter(Boolean);
