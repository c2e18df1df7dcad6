import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // Analysis makes hundreds of functions warm for a moment. With V8's own 67,584 bytes of code run it optimises them all,
  // which takes over half as much time as the analysis and competes with it for a core.
  '--interrupt-budget=300000',
  // The young heap takes its full size in one step, and not after a dozen collections.
  '--semi-space-growth-factor=16',
];

/** For the V8 of Node 20. Later versions have other rules and flags. */
export function tuneForAnalysis(): void {
  // Loaded now, since Node compiles its modules anew once a flag has changed.
  for (const name of ['node:crypto', 'node:child_process']) process.getBuiltinModule(name);
  if (process.versions.v8.startsWith('11.3.')) for (const flag of FLAGS) setFlagsFromString(flag);
}
