import { at } from '../../api/answers.ts';
import type { Tracer } from '../../api/trace.ts';
import type { Call } from '../../host/call.ts';
import type { Exchange } from '../chrome/traffic.ts';
import { clip } from '../page/wording.ts';

const tracers = new WeakMap<Call, Promise<Tracer | undefined>>();

/** The tracer of the first plugin that has one for this call. */
export function tracerOf(call: Call): Promise<Tracer | undefined> {
  if (!tracers.has(call)) tracers.set(call, findTracer(call));
  return tracers.get(call) as Promise<Tracer | undefined>;
}

async function findTracer(call: Call): Promise<Tracer | undefined> {
  for (const owner of call.host.plugins) {
    const tracer = await owner.plugin.tracer?.(call.contextFor(owner));
    if (tracer) return tracer;
  }
  return undefined;
}

/** The exception behind a server error, and its line. */
export async function crashOf({ status = 0, trace }: Exchange): Promise<string | undefined> {
  const thrown = status >= 500 ? (await trace?.())?.exceptions.at(-1) : undefined;
  if (!thrown) return undefined;
  const [frame] = thrown.frames;
  return `${thrown.type}: ${clip(thrown.message, 120)}${frame ? ` ${at(frame)}` : ''}`;
}
