import { quote } from '../../actions/wording.ts';
import { Defect } from '../findings.ts';
import { outcomeOf } from '../form.ts';
import type { Removal } from './row-actions.ts';

/** Why a row is still there. It is a defect only if the app took the whole request, or crashed on it. */
export function stillThere({ told, write, broken, isComplete }: Removal, isUnchanged: boolean): Error {
  const outcome = outcomeOf(write, broken);
  const text = `${told}, but the row is still there`;
  if (outcome === 'broken' || (outcome === 'sent' && isComplete && isUnchanged)) return new Defect(text);
  if (outcome === 'sent' && isComplete) return new Error(`${text}, changed. If that marks it deleted, verify can tell`);
  const isUnfinished = outcome === 'sent' || outcome === 'unsent';
  return new Error(isUnfinished ? `${text}. If the page asks first, name its answer with ${quote('confirm')}` : text);
}
