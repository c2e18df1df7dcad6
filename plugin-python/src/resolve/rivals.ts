import type { Frame } from './frame.ts';
import type { Dict, Value } from './values.ts';

/** Sets an entry, unless the branch is skipped. Under an `if`, the value that lost is kept as a rival. */
export function setEntry(dict: Dict, key: string, value: Value, line: number, frame: Frame): void {
  const lost = frame.unlikely ? value : frame.undecided ? dict.entries.get(key) : undefined;
  if (lost) addRival(dict, key, lost, line, frame);
  else if (!frame.condition) dict.rivals &&= dict.rivals.filter((rival) => rival.key !== key);
  if (!frame.unlikely) dict.entries.set(key, value);
}

export function addRival(dict: Dict, key: string, value: Value, line: number, frame: Frame): void {
  dict.rivals ??= [];
  dict.rivals.push({ key, value, file: frame.scope.file, line, isUndecided: !frame.unlikely });
}
