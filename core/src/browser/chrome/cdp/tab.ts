import type { Protocol } from 'devtools-protocol';
import type { Tracer } from '../../../api/trace.ts';
import { withDeadline } from '../../../host/deadline.ts';
import { WAITS } from '../../page/waits.ts';
import { ChromeGone, type Session } from '../connection.ts';
import { Journal } from '../journal.ts';
import { Setback } from '../setback.ts';
import { Traffic } from '../traffic.ts';
import { DialogOpen, type NativeDialog, TabClosed } from '../transport.ts';
import { watchConsole } from './console.ts';
import { type Access, Gatekeeper } from './gatekeeper.ts';
import { Interceptor, type Mock } from './mocks.ts';
import { NetworkWatch } from './network.ts';
import { SocketGate } from './socket-gate.ts';
import { Worlds } from './worlds.ts';

const TINY_CAST = { format: 'jpeg', maxWidth: 1, maxHeight: 1, everyNthFrame: 100_000 } as const;
/** Each is held at its start, or a worker's first request would be missed. */
const CHILDREN = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: [{ type: 'service_worker', exclude: true }, {}],
};

interface Identity {
  id: string;
  targetId: string;
  url: string;
  /** The Chrome is someone else's. */
  guest: boolean;
  /** Whether a page at this address is any business of ours. */
  concerns(url: string): boolean;
  access?: Access;
}

/** An attached tab: what it is doing, and what a call changes in it and must put back. */
export class Tab {
  readonly id: string;
  readonly mainFrameId: string;
  readonly journal = new Journal();
  readonly traffic = new Traffic();
  readonly worlds = new Worlds(
    (event) => this.journal.add(event),
    () => this.#changed(),
  );
  url: string;
  loading = false;
  crashed = false;
  dialog: NativeDialog | undefined;
  isHeld = false;
  onFileChooser?: (session: Session, input: Protocol.DOM.BackendNodeId | undefined) => void;
  readonly gatekeeper?: Gatekeeper;
  readonly #access?: Access;
  readonly #guest: boolean;
  readonly #concerns: Identity['concerns'];
  readonly #network = new NetworkWatch(this.traffic, this.journal.redactor, {
    onChange: () => this.#changed(),
    url: () => this.url,
    wants: (url) => this.#concerns(this.url) || this.#concerns(url),
  });
  readonly #interceptor = new Interceptor(this.#network);
  readonly #socketGate = new SocketGate(this.worlds, (url, text) => this.#interceptor.holdsMessage(url, text));
  readonly #sessions = new Set<Session>();
  readonly #listeners = new Set<() => void>();
  #closed = false;
  #unansweredAlert?: string;
  #turn: Promise<void> = Promise.resolve();
  /** Settles when the tab has answered the first commands. */
  readonly ready: Promise<unknown>;

  constructor(
    readonly session: Session,
    { id, targetId, url, guest, concerns, access }: Identity,
  ) {
    this.id = id;
    this.mainFrameId = targetId;
    this.url = url;
    this.#guest = guest;
    this.#concerns = concerns;
    this.#access = access;
    this.gatekeeper = access && new Gatekeeper(access);
    this.#interceptor.use([], access?.hasCredentials() ?? false);
    this.#followMainFrame();
    this.ready = Promise.all([this.#adopt(session), this.gatekeeper?.watchCertificates(session)]);
    this.ready.catch(() => {});
  }

  /** Why the page cannot answer now. */
  get obstacle(): Error | undefined {
    if (!this.session.connection.isOpen) return new ChromeGone();
    if (this.#closed) return new TabClosed();
    if (this.crashed) return new Setback(`Tab ${this.id} crashed.`, 'loadAgain');
    return this.dialog && new DialogOpen(this.dialog);
  }

  /** Calls back on every event until the returned function is called. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Waits for the calls before it, and prepares the tab. The returned function puts everything back. */
  async hold(tracer?: Tracer): Promise<() => Promise<void>> {
    const earlier = this.#turn;
    let passOn = () => {};
    this.#turn = new Promise((resolve) => {
      passOn = resolve;
    });
    await earlier;
    this.isHeld = true;
    if (this.#unansweredAlert !== undefined) this.#accept(this.#unansweredAlert);
    void this.#emulate();
    const tagging = this.#reconfigure(() => this.#interceptor.tags.use(tracer));
    // A page that is busy or shows a dialog answers late.
    if (tracer) await withDeadline(tagging, this.obstacle ? 0 : WAITS.tagging, 'Tagging').catch(() => {});
    return async () => {
      this.isHeld = false;
      const untagged = this.#reconfigure(() => this.#interceptor.tags.use(undefined));
      const restored = Promise.allSettled([this.#emulate(), untagged, this.intercept([])]);
      // A page that cannot answer now runs these commands as soon as it can.
      if (!this.obstacle && !this.loading) await withDeadline(restored, WAITS.restoring, 'Restoring').catch(() => {});
      this.#detachIfElsewhere();
      passOn();
    };
  }

  intercept(mocks: Mock[]): Promise<void> {
    return this.#reconfigure(() => this.#interceptor.use(mocks, this.#access?.hasCredentials() ?? false));
  }

  async #reconfigure(change: () => void): Promise<void> {
    const before = this.#interceptor.mode;
    change();
    const { mode, isGuarding } = this.#interceptor;
    await Promise.all(
      [...this.#sessions].flatMap((one) => [
        before !== mode && this.#interceptor.apply(one),
        this.#socketGate.apply(one, isGuarding),
      ]),
    );
  }

  /** Stops the page script, which would otherwise outlive the connection. */
  async leave(): Promise<void> {
    const stops = this.worlds
      .all()
      .map(({ session, uniqueContextId }) =>
        session.send('Runtime.evaluate', { expression: 'webscope.call("","stop",[])', uniqueContextId }),
      );
    await withDeadline(Promise.allSettled(stops), WAITS.leavingTab, 'Leaving');
  }

  /** A page has opened a tab, which may lie over this one. */
  markCovered(): void {
    if (this.isHeld && !this.#guest) this.#capture().catch(() => {});
  }

  markClosed(): void {
    this.#closed = true;
    this.#changed();
  }

  /** A tab that has gone on to another site is the user's own affair again. */
  #detachIfElsewhere(): void {
    if (!this.#guest || this.isHeld || !/^https?:/.test(this.url) || this.#concerns(this.url)) return;
    const detach = () =>
      this.session.connection.browser.post('Target.detachFromTarget', { sessionId: this.session.id });
    this.leave().then(detach, detach);
  }

  #changed(): void {
    for (const listener of [...this.#listeners]) listener();
  }

  /** A tab whose frames are captured draws them, even behind another. */
  #capture(): Promise<unknown> {
    return this.session.send('Page.startScreencast', TINY_CAST);
  }

  #emulate(): Promise<unknown> {
    return Promise.allSettled([
      // A background tab draws no frames unless it believes that it has the focus.
      this.session.send('Emulation.setFocusEmulationEnabled', { enabled: this.isHeld || !this.#guest }),
      // Even then it draws about one a second. Capturing doubles the cost of a frame, so our own tabs go to the front.
      this.isHeld && (this.#guest ? this.#capture() : this.session.send('Page.bringToFront')),
      !this.isHeld && this.session.send('Page.stopScreencast'),
      // A step must not leave the system's file dialog on the user's screen.
      ...[...this.#sessions].map((one) => one.send('Page.setInterceptFileChooserDialog', { enabled: this.isHeld })),
    ]);
  }

  /** Follows the tab's own session, or that of a frame in another process. */
  #adopt(session: Session): Promise<unknown> {
    this.#sessions.add(session);
    session.on('Target.detachedFromTarget', ({ sessionId }) => {
      for (const gone of this.#sessions) if (gone.id === sessionId) this.#sessions.delete(gone);
      this.worlds.remove((world) => world.session.id === sessionId);
    });
    session.on('Page.downloadWillBegin', ({ suggestedFilename }) =>
      this.journal.add({ kind: 'download', text: suggestedFilename }),
    );
    session.on('Page.windowOpen', ({ url }) => this.journal.add({ kind: 'window', text: url }));
    session.on('Page.fileChooserOpened', ({ backendNodeId }) => {
      if (this.onFileChooser) this.onFileChooser(session, backendNodeId);
      else this.journal.add({ kind: 'chooser', text: '' });
      this.#changed();
    });
    const watching = [this.#network.watch(session), watchConsole(session, this.journal), this.worlds.install(session)];
    this.#interceptor.watch(session);
    this.gatekeeper?.watchChallenges(session);
    this.#socketGate.watch(session);
    return Promise.all([
      ...watching,
      this.#adoptChildrenOf(session),
      this.#interceptor.isOn && this.#interceptor.apply(session),
      this.#socketGate.apply(session, this.#interceptor.isGuarding),
    ]);
  }

  #adoptChildrenOf(parent: Session): Promise<unknown> {
    parent.on('Target.attachedToTarget', ({ sessionId, targetInfo: { type } }) => {
      const child = parent.connection.session(sessionId);
      if (type === 'iframe') this.#adopt(child).catch(() => {});
      if (type === 'worker')
        void Promise.allSettled([this.#network.watch(child, { byWorker: true }), this.#adoptChildrenOf(child)]);
      child.post('Runtime.runIfWaitingForDebugger');
    });
    return parent.send('Target.setAutoAttach', CHILDREN);
  }

  #followMainFrame(): void {
    const { session } = this;
    const set = (change: Partial<Pick<Tab, 'url' | 'loading' | 'crashed' | 'dialog'>>, frameId = this.mainFrameId) => {
      if (frameId !== this.mainFrameId) return;
      Object.assign(this, change);
      this.#changed();
    };
    session.on('Page.frameStartedLoading', ({ frameId }) => set({ loading: true }, frameId));
    session.on('Page.frameStoppedLoading', ({ frameId }) => set({ loading: false }, frameId));
    session.on('Page.domContentEventFired', () => set({ loading: false }));
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => set({ url }, frameId));
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return;
      this.#network.abandonAllBut(frame.loaderId);
      this.journal.add({ kind: 'document', text: frame.url });
      set({ url: frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ''), crashed: false });
      this.#detachIfElsewhere();
    });
    session.on('Inspector.targetCrashed', () => set({ crashed: true, loading: false, dialog: undefined }));
    session.on('Inspector.targetReloadedAfterCrash', () => set({ crashed: false }));
    session.on('Page.javascriptDialogOpening', ({ type, message, defaultPrompt }) => {
      const text = type === 'beforeunload' ? 'Leave the page?' : message;
      if (type === 'confirm' || type === 'prompt') set({ dialog: { type, message, reply: defaultPrompt } });
      else if (this.isHeld) this.#accept(text);
      // Between calls it is the user's to answer.
      else this.#unansweredAlert = text;
    });
    session.on('Page.javascriptDialogClosed', () => {
      this.#unansweredAlert = undefined;
      set({ dialog: undefined });
    });
    session.post('Inspector.enable');
  }

  #accept(text: string): void {
    this.journal.add({ kind: 'alert', text });
    this.session.post('Page.handleJavaScriptDialog', { accept: true });
  }
}
