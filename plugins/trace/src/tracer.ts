import { randomBytes } from 'node:crypto';
import type { Context, ProjectSettings, ReadTrace, Tracer } from 'webscope/plugin';
import { readReceipt } from './probe/receipt.ts';
import { ProbeFiles } from './sources/probe-files.ts';
import { Receiver } from './sources/receiver.ts';

/** A probe says that a request is still running. With an SDK, a wait may be for nothing. */
const WAIT_MS = { probe: 5000, sdk: 1000 };

const probeFiles = new Map<string, ProbeFiles>();
const receivers = new Map<number, Receiver>();

/** The tracer that made a tag. Each call of `test` has its own. */
export const issuers = new WeakMap<ReadTrace, Tracer>();

/** Ties a request to its spans by W3C trace context. A source that cannot be used is named under the answer. */
export async function tracerFor(context: Context): Promise<Tracer> {
  const told = (error: Error) => void context.note(`Not traced: ${error.message}`);
  const probes = await probesOf(context).catch(told);
  const receiver = await receiverOf(context).catch(told);
  const tracer: Tracer = (url) => {
    if (!isTheApps(url, context.project)) return undefined;
    const [traceId, spanId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
    const fromProbe = probes?.files.expect(traceId, spanId);
    const fromSdk = receiver?.expect(traceId, spanId, context.root);
    const trace: ReadTrace = async (ms) => (await fromProbe?.(ms ?? WAIT_MS.probe)) ?? fromSdk?.(ms ?? WAIT_MS.sdk);
    issuers.set(trace, tracer);
    const headers = { traceparent: `00-${traceId}-${spanId}-01`, ...(probes && { 'x-webscope-token': probes.token }) };
    return { headers, trace };
  };
  return tracer;
}

async function probesOf(context: Context): Promise<{ files: ProbeFiles; token: string } | undefined> {
  const receipt = readReceipt(context);
  if (!receipt) return undefined;
  // A debug page prints the request's headers.
  context.mask(receipt.token);
  const files = probeFiles.get(context.root) ?? new ProbeFiles(context.root);
  probeFiles.set(context.root, files);
  files.use(receipt.probes.map(({ dir }) => dir));
  return { files, token: receipt.token };
}

export async function receiverOf({ project }: Context): Promise<Receiver | undefined> {
  const port = project.otlp_port as number | undefined;
  if (port !== undefined && !receivers.has(port)) receivers.set(port, await Receiver.listen(port));
  return port === undefined ? undefined : receivers.get(port);
}

/** This machine, the base URL's host and its subdomains, and origins that are spelled out. The token goes nowhere else. */
export function isTheApps(url: string, { base_url, origins }: Pick<ProjectSettings, 'base_url' | 'origins'>): boolean {
  const { hostname = '', host, origin } = URL.parse(url) ?? {};
  if (/^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) return true;
  if (base_url && `.${hostname}`.endsWith(`.${new URL(base_url).hostname}`)) return true;
  return origins.some((listed) => [origin, host].includes(listed.replace(/\/$/, '')));
}

export async function closeSources(): Promise<void> {
  const sources = [...probeFiles.values(), ...receivers.values()];
  probeFiles.clear();
  receivers.clear();
  await Promise.all(sources.map((source) => source.close()));
}
