import type { FlowStep } from '../../host/flow-files/format.ts';
import { clip } from '../page/wording.ts';

/** A step in a few words: `press "Save"`, `fill Name, Price`, `verify press "Save"`. */
export function titleOf({ action, args, steps }: FlowStep): string {
  if (steps) return clip(`${action} ${steps.map(titleOf).join('; ')}`, 80);
  const what = action === 'fill' ? Object.keys(Object(args[0])).join(', ') : JSON.stringify(args).slice(1, -1);
  return clip(`${action} ${what}`.trim(), 80);
}
