import type { Step } from '../../api/actions.ts';
import { clip } from '../page/wording.ts';

/** A step in a few words: `press "Save"`, `fill Name, Price`. */
export function titleOf({ action, args }: Step): string {
  const what = action === 'fill' ? Object.keys(Object(args[0])).join(', ') : JSON.stringify(args).slice(1, -1);
  return clip(`${action} ${what}`.trim(), 80);
}
