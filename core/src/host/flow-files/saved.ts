import type { Context } from '../../api/context.ts';
import { messageOf } from '../../api/errors.ts';
import type { SavedFlow, SavedFlows } from '../../api/flows.ts';
import { type FlowStep, plainSteps } from './format.ts';
import { partsOf } from './request-line.ts';
import { FlowStore } from './store.ts';

/** The saved flows, as plugins see them. */
export function savedFlows(place: Pick<Context, 'root' | 'storage'>): SavedFlows {
  const store = new FlowStore(place);
  const saved: SavedFlows = { flows: [], gaps: [] };
  for (const name of store.names()) {
    const file = store.shown(store.pathOf(name));
    try {
      saved.flows.push({ name, file, ...reachOf(plainSteps(store.read(name).steps)) });
    } catch (error) {
      saved.gaps.push({ file, line: 1, reason: messageOf(error).replace(file, 'this flow') });
    }
  }
  return saved;
}

function reachOf(steps: FlowStep[]): Pick<SavedFlow, 'screens' | 'requests'> {
  const screens = steps.flatMap((step) => [step, ...(step.moves ?? [])]).flatMap(({ caused }) => caused.url ?? []);
  // A simulated reply says nothing about the server.
  const real = steps.flatMap(({ caused, simulate = [] }) =>
    (caused.requests ?? []).filter((request) => !simulate.some(({ status }) => status === partsOf(request).status)),
  );
  return { screens: [...new Set(screens)], requests: [...new Set(real)].map(partsOf) };
}
