import { setFlagsFromString } from 'node:v8';

/** V8's own is 67,584 bytes of code run. */
const BUDGET = 300_000;

/**
 * Analysis makes hundreds of functions warm for a moment. The V8 of Node 20 optimises them all, which takes over half as
 * much time as the analysis and competes with it for a core. Later versions have other rules, and no such flag.
 */
export function optimiseOnlyHotCode(): void {
  // Loaded now, since Node compiles its modules anew once a flag has changed.
  process.getBuiltinModule('node:crypto');
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString(`--interrupt-budget=${BUDGET}`);
}
