import type { Submission } from '../submit.ts';
import type { Draft } from './draft.ts';

const MOST_TRIES = 7;

/** The app did not take the values. */
export class Refused extends Error {
  /** Nothing was stored. Otherwise the list may only be hiding the record. */
  readonly isSure: boolean;

  constructor(
    readonly submission: Submission,
    { isSure = true, reason = `${submission.told}. Give values that the form accepts` } = {},
  ) {
    super(reason);
    this.isSure = isSure;
  }
}

/** Saves a draft, and mends it for as long as a refusal shows how. `save` is told whether it is trying again. */
export async function untilAccepted<Value>(draft: Draft, save: (isRetry: boolean) => Promise<Value>): Promise<Value> {
  for (let tries = 1; ; tries++) {
    try {
      return await save(tries > 1);
    } catch (error) {
      if (!(error instanceof Refused) || tries === MOST_TRIES || !(await draft.mend(error))) throw error;
    }
  }
}
