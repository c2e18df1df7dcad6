import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../../../core/src/entries/for-browse.ts';
import type { Policy } from './policy.ts';

/** A path that every origin seems to serve as an empty page, with no request made. It gives access to its storage. */
export const BLANK_PATH = '/.webscope-blank';

const HOLD_NEW_TARGETS = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };

/** Checks each request of one browser context before it leaves, and adds the headers that its origin was given. */
export class Gate {
  readonly headers = new Map<string, Record<string, string>>();
  readonly #blocked = new Set<string>();
  onDocument?: (frameId: string, blockedHost?: string) => void;

  constructor(private readonly policy: Policy) {}

  noteBlocked(host: string): void {
    this.#blocked.add(host);
  }

  /** The hosts that were blocked since the last time. */
  takeBlocked(): string[] {
    const hosts = [...this.#blocked];
    this.#blocked.clear();
    return hosts;
  }

  /** Takes over a target that is held at its start, and lets it run. One that cannot be guarded stays held. */
  async guard(session: CdpSession, type: string): Promise<void> {
    session.on('Fetch.requestPaused', (paused) => void this.#decide(session, paused));
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) =>
      this.guard(session.connection.session(sessionId), targetInfo.type).catch(() => {}),
    );
    const isFrame = type === 'page' || type === 'iframe';
    // Whatever a frame starts is held, so it must be attached to in order to run.
    const ofFrame = [{ type: 'service_worker', exclude: true }, {}];
    if (isFrame) session.post('Target.setAutoAttach', { ...HOLD_NEW_TARGETS, filter: ofFrame });
    // A dedicated worker's or a worklet's requests pass through its frame.
    if (isFrame || type === 'service_worker' || type === 'shared_worker')
      await session.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] });
    session.post('Runtime.runIfWaitingForDebugger');
  }

  async #decide(session: CdpSession, paused: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId, request, resourceType, frameId } = paused;
    const isDocument = resourceType === 'Document';
    if (isDocument && request.url.endsWith(BLANK_PATH)) {
      const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
      return session.post('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: '' });
    }
    const verdict = await this.policy.judge(request.url);
    if (isDocument) this.onDocument?.(frameId, verdict.allowed ? undefined : verdict.host);
    if (!verdict.allowed) {
      this.noteBlocked(verdict.host);
      // An aborted navigation leaves the page where it was.
      return session.post('Fetch.failRequest', { requestId, errorReason: isDocument ? 'Aborted' : 'BlockedByClient' });
    }
    session.post('Fetch.continueRequest', { requestId, headers: this.#headersFor(request) });
  }

  /** Chrome applies them to this hop alone, so a redirect does not carry them elsewhere. */
  #headersFor({ url, headers }: Protocol.Network.Request): Protocol.Fetch.HeaderEntry[] | undefined {
    const custom = this.headers.get(new URL(url).origin);
    if (!custom) return undefined;
    const merged = [...Object.entries(headers), ...Object.entries(custom)].map(
      ([name, value]) => [name.toLowerCase(), { name, value }] as const,
    );
    return [...new Map(merged).values()];
  }
}

/** Holds each new page and shared worker at its start, so that a popup's first request is checked too. */
export const holdNewTargets = (browser: CdpSession): Promise<unknown> =>
  browser.send('Target.setAutoAttach', {
    ...HOLD_NEW_TARGETS,
    filter: [{ type: 'page' }, { type: 'service_worker' }, { type: 'shared_worker' }],
  });
