// Settings often name one database in each branch of an `if`.
import type { Gap } from 'webscope/plugin';
import { locationOf, type Rival, type Value } from '../resolve/values.ts';

function isSame(one?: Value, other?: Value): boolean {
  if (one === other) return true;
  if (one?.kind === 'constant' && other?.kind === 'constant') return one.value === other.value;
  if (one?.kind !== 'dict' || other?.kind !== 'dict' || one.entries.size !== other.entries.size) return false;
  return [...one.entries].every(([key, value]) => isSame(value, other.entries.get(key)));
}

/** The other values that these entries may have. */
export const rivalsOf = (settings: Value | undefined, keys: string[]): Rival[] =>
  settings?.kind === 'dict'
    ? (settings.rivals ?? []).filter(
        ({ key, value }) => keys.includes(key) && !isSame(value, settings.entries.get(key)),
      )
    : [];

export function rivalGap(rival: Rival, setting: string): Gap {
  const cause = rival.isUndecided ? 'what only running the app would tell' : 'a variable which is not set here';
  return { ...locationOf(rival), reason: `sets another ${setting}, in a branch that depends on ${cause}` };
}
