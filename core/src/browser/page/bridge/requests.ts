// Follows the page's fetch and XMLHttpRequest calls, and sends those that are simulated to Node in place of the app.
import { ask, caveat, plainFetch, plainOpen, plainSend, tell } from './outbox.ts';
import type { Sent } from './protocol.ts';

const LONGEST_SENT = 256 * 1024;
const LONGEST_REPLY = 1024 * 1024;
const MOST_REPLIES = 50;

const replies = new Map<number, string>();
const followed = new Set<string>();
let issued = 0;
let isIntercepting = false;

export function intercept(isOn: boolean): void {
  isIntercepting = isOn;
}

export const replyOf = (request: number): string | undefined => replies.get(request);

export function captureRequests(): void {
  captureFetch();
  captureXhr();
}

/** A script that took its own copy of `fetch` earlier gets past the capture, and so does a beacon. */
export function watchForUnfollowed(server: string, signal: AbortSignal): void {
  const since = performance.now();
  const observer = new PerformanceObserver((list) => {
    for (const { name, initiatorType, startTime } of list.getEntries() as PerformanceResourceTiming[]) {
      const isCall = ['fetch', 'xmlhttprequest', 'beacon'].includes(initiatorType);
      if (isCall && startTime >= since && !name.startsWith(server) && !followed.has(withoutFragment(name)))
        caveat(`The page also called ${pathOf(name)}, in a way that a snippet cannot follow.`);
    }
  });
  observer.observe({ type: 'resource' });
  followed.clear();
  signal.addEventListener('abort', () => observer.disconnect());
}

export const pathOf = (address: string): string => address.replace(`${location.origin}/`, '/').split(/[?#]/)[0] ?? '';

export const isWeb = (address: string): boolean => /^https?:/.test(address);

const withoutFragment = (address: string) => address.split('#')[0] ?? '';

/** A body as text. Files are named and not read. */
export function describeBody(body: unknown, headers: Record<string, string>): Pick<Sent, 'headers' | 'body'> {
  if (body instanceof FormData || body instanceof URLSearchParams) {
    const fields = [...body].map(([name, value]) => [name, value instanceof File ? `(file ${value.name})` : value]);
    const form = String(new URLSearchParams(fields));
    return describeBody(form, { ...headers, 'content-type': 'application/x-www-form-urlencoded' });
  }
  const isBinary = body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  const text = body === undefined || body === null || isBinary || body instanceof ReadableStream ? '' : String(body);
  return { headers, body: text.length <= LONGEST_SENT ? text : undefined };
}

/** Gives the request's number, and the address to call in its place if it is simulated. */
function begin(type: 'Fetch' | 'XHR', sent: Sent): { id: number; simulatedAt?: string } {
  const id = ++issued;
  const address = withoutFragment(sent.address);
  followed.add(address);
  tell({ kind: 'request', id, type, ...sent, address });
  return { id, simulatedAt: isIntercepting ? ask({ kind: 'mock', id })?.address : undefined };
}

function keepReply(id: number, text: string | undefined): void {
  if (text !== undefined && text.length <= LONGEST_REPLY) replies.set(id, text);
  for (const old of replies.keys()) if (replies.size > MOST_REPLIES) replies.delete(old);
}

const isStream = (contentType: string | null) => contentType?.startsWith('text/event-stream') ?? false;

function captureFetch(): void {
  window.fetch = async (input, init) => {
    const given = input instanceof Request ? input : undefined;
    const address = new URL(given?.url ?? String(input), document.baseURI).href;
    if (!isWeb(address)) return plainFetch(input, init);
    const method = (init?.method ?? given?.method ?? 'GET').toUpperCase();
    const headers = Object.fromEntries(new Headers(init?.headers ?? given?.headers));
    const isText = /json|text|urlencoded/.test(headers['content-type'] ?? '');
    const body = init?.body ?? (given?.body && isText ? await given.clone().text() : undefined);
    const { id, simulatedAt } = begin('Fetch', { method, address, ...describeBody(body, headers) });
    const signal = init?.signal ?? given?.signal;
    try {
      const response = await (simulatedAt ? plainFetch(simulatedAt, { signal }) : plainFetch(input, init));
      const streams = isStream(response.headers.get('content-type'));
      tell({ kind: 'response', id, status: response.status, streams });
      if (!streams) void followReply(id, response.clone());
      return response;
    } catch (error) {
      tell({ kind: 'end', id, failure: signal?.aborted ? 'cancelled' : 'no connection' });
      throw error;
    }
  };
}

async function followReply(id: number, { body }: Response): Promise<void> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  try {
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      text += part.value;
      if (text.length > LONGEST_REPLY) void reader?.cancel();
    }
    keepReply(id, text);
  } catch {
    // The page gave the request up.
  }
  tell({ kind: 'end', id });
}

function captureXhr(): void {
  const { prototype } = XMLHttpRequest;
  const { setRequestHeader } = prototype;
  const opened = new WeakMap<XMLHttpRequest, Sent & { isAsync: boolean }>();
  prototype.open = function (this: XMLHttpRequest, ...args: [string, string | URL, boolean?]) {
    Reflect.apply(plainOpen, this, args);
    const address = new URL(args[1], document.baseURI).href;
    opened.set(this, { method: args[0].toUpperCase(), address, headers: {}, isAsync: args[2] !== false });
  };
  prototype.setRequestHeader = function (name, value) {
    setRequestHeader.call(this, name, value);
    Object.assign(opened.get(this)?.headers ?? {}, { [name.toLowerCase()]: String(value) });
  };
  prototype.send = function (body) {
    const sent = opened.get(this);
    if (!sent || !isWeb(sent.address)) return plainSend.call(this, body);
    const { method, address, headers, isAsync } = sent;
    const { id, simulatedAt } = begin('XHR', { method, address, ...describeBody(body, headers) });
    followXhr(id, this);
    if (simulatedAt) plainOpen.call(this, 'GET', simulatedAt, isAsync);
    plainSend.call(this, body);
  };
}

function followXhr(id: number, request: XMLHttpRequest): void {
  const over = new AbortController();
  const on = (type: string, listener: () => void) => request.addEventListener(type, listener, { signal: over.signal });
  const respond = () => {
    const streams = isStream(request.getResponseHeader('content-type'));
    tell({ kind: 'response', id, status: request.status, streams });
  };
  const end = (failure?: string) => {
    over.abort();
    tell({ kind: 'end', id, failure });
  };
  on('readystatechange', () => request.readyState === request.HEADERS_RECEIVED && respond());
  on('load', () => {
    // A synchronous request skips the earlier states.
    respond();
    const { response, responseType } = request;
    keepReply(
      id,
      responseType === 'json' ? JSON.stringify(response) : typeof response === 'string' ? response : undefined,
    );
    end();
  });
  on('error', () => end('no connection'));
  on('timeout', () => end('timed out'));
  on('abort', () => end('cancelled'));
}
