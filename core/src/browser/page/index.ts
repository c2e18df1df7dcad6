// Runs in every frame, in a world of its own that the app's scripts cannot see.
import { agent } from './agent.ts';
import { noteListeners } from './layout/marks.ts';
import { startReporting } from './report.ts';

/** The transport supplies `webscopeReport`. */
const world = globalThis as { webscope?: typeof agent; webscopeReport?: (json: string) => void };

if (!world.webscope) {
  world.webscope = agent;
  noteListeners();
  startReporting((event) => world.webscopeReport?.(JSON.stringify(event)));
}
