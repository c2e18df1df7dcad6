import type { Protocol } from 'devtools-protocol';
import {
  type Browser,
  type CdpSession,
  CdpTransport,
  ChromeGone,
  HANG_FACTOR,
  Page,
  type Tab,
} from '../../../../core/src/entries/for-browse.ts';
import type { Device } from '../devices.ts';
import { BrowseError } from '../errors.ts';
import { Gate } from '../policy/gate.ts';
import type { Policy } from '../policy/policy.ts';
import type { LoopbackProxy } from '../policy/proxy.ts';
import type { Chrome } from './chrome.ts';

export interface IsolateOptions {
  policy: Policy;
  device: Device;
  proxy?: string;
  timeoutMs: number;
  settleMs: number;
  /** Called for each page as it starts. */
  onPage?(session: CdpSession): void;
}

interface Opened {
  session: CdpSession;
  guarded: Promise<unknown>;
  hasDocument: boolean;
  tab?: Promise<Tab>;
}

/** A browser context: cookies, storage and tabs of its own, under the URL policy. */
export class Isolate {
  /** The host at which the last navigation of a tab was stopped. */
  stoppedAt?: string;
  /** By target id, oldest first. */
  readonly #pages = new Map<string, Opened>();
  #device: Device;

  private constructor(
    private readonly chrome: Chrome,
    readonly browser: Browser,
    readonly context: string,
    readonly gate: Gate,
    private readonly options: IsolateOptions,
    readonly proxy?: LoopbackProxy,
  ) {
    this.#device = options.device;
    chrome.keepers.set(context, (session, target) => this.#keep(session, target));
    gate.onDocument = (frameId, blockedHost) => this.#noteDocument(frameId, blockedHost);
  }

  static async open(chrome: Chrome, options: IsolateOptions): Promise<Isolate> {
    const { policy } = options;
    const browser = await chrome.browser();
    const gate = new Gate(policy);
    // Another Chrome may run where this machine's loopback is out of reach.
    const proxy =
      browser.isLaunched && (options.proxy || !policy.allowsAll)
        ? await (await import('../policy/proxy.ts')).startProxy(policy, options.proxy, (host) => gate.noteBlocked(host))
        : undefined;
    const proxyServer = proxy?.url ?? options.proxy;
    try {
      if (proxyServer && new URL(proxyServer).username)
        throw new BrowseError('INVALID_PARAM', 'A proxy with a password needs a Chrome that Webscope starts itself.');
      const context = await browser.newContext(
        proxyServer ? { proxyServer, proxyBypassList: '<-loopback>' } : undefined,
      );
      return new Isolate(chrome, browser, context, gate, options, proxy);
    } catch (error) {
      await proxy?.close();
      throw error;
    }
  }

  /** The newest tab, as a person would be looking at it; a blank one if there is none. */
  async front(signal: AbortSignal): Promise<{ tab: Tab; page: Page }> {
    if (!this.browser.isOpen) throw new ChromeGone();
    const open = (await this.browser.list()).map(({ targetId }) => targetId);
    const newest = [...this.#pages.keys()].findLast((targetId) => open.includes(targetId));
    return this.#enter(newest ?? (await this.browser.open({ context: this.context })).targetId, signal);
  }

  /** Closes the newest tab, unless it is the only one. */
  async closeFront(): Promise<boolean> {
    const open = await this.browser.list();
    const own = [...this.#pages.keys()].flatMap((id) => open.filter(({ targetId }) => targetId === id));
    const [newest] = own.slice(1).reverse();
    if (!newest) return false;
    this.#pages.delete(newest.targetId);
    await this.browser.closeTab(newest);
    return true;
  }

  /** Works in a tab that nobody else sees. */
  async aside<Value>(signal: AbortSignal, work: (page: Page, tab: Tab) => Promise<Value>): Promise<Value> {
    const info = await this.browser.open({ context: this.context });
    try {
      const { page, tab } = await this.#enter(info.targetId, signal);
      return await work(page, tab);
    } finally {
      this.#pages.delete(info.targetId);
      await this.browser.closeTab(info);
    }
  }

  async emulate(device: Device): Promise<void> {
    this.#device = device;
    await Promise.allSettled(
      [...this.#pages.values()].map(async ({ session, tab }) => {
        await identify(session, device);
        if (tab) await resize((await tab).session, device);
      }),
    );
  }

  stopLoading(): void {
    for (const { session } of this.#pages.values()) session.post('Page.stopLoading');
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.browser.closeContext(this.context), this.proxy?.close()]);
    this.chrome.keepers.delete(this.context);
  }

  async #enter(targetId: string, signal: AbortSignal): Promise<{ tab: Tab; page: Page }> {
    const opened = this.#pages.get(targetId);
    if (!opened) throw new Error('This Chrome does not report new tabs, so their requests cannot be checked.');
    opened.tab ??= opened.guarded.then(() => this.#attach(targetId));
    const tab = await opened.tab;
    const { timeoutMs: navigationMs, settleMs } = this.options;
    const answerMs = Math.max(navigationMs, settleMs * HANG_FACTOR);
    const transport = new CdpTransport(tab, signal, { answerMs, navigationMs });
    await transport.ready();
    return { tab, page: new Page(transport, { settleMs, navigationMs }) };
  }

  async #attach(targetId: string): Promise<Tab> {
    const info = (await this.browser.list()).find((one) => one.targetId === targetId);
    if (!info) throw new Error('The tab closed itself as it opened. Take a snapshot.');
    const tab = await this.browser.attach(info);
    // Nobody else uses this tab, so it is never handed back.
    await tab.hold();
    // A screenshot undoes the screen that another session has set, so this goes through the tab's own.
    await Promise.race([resize(tab.session, this.#device), untilBlocked(tab)]);
    return tab;
  }

  #keep(session: CdpSession, { targetId, type, openerId }: Protocol.Target.TargetInfo): void {
    // The engine's own attachment is announced too.
    if (this.#pages.has(targetId)) return;
    if (type === 'page') this.options.onPage?.(session);
    const identified = type === 'page' ? identify(session, this.#device) : undefined;
    const guarded = Promise.all([this.gate.guard(session, type), identified]);
    guarded.catch(() => {});
    if (type === 'page') this.#pages.set(targetId, { session, guarded, hasDocument: openerId === undefined });
  }

  #noteDocument(frameId: string, blockedHost: string | undefined): void {
    const opened = this.#pages.get(frameId);
    if (!opened) return;
    this.stoppedAt = blockedHost;
    if (blockedHost === undefined) opened.hasDocument = true;
    else if (!opened.hasDocument) {
      // A popup that may not load would stay in front, blank.
      this.#pages.delete(frameId);
      this.browser.connection.browser.post('Target.closeTarget', { targetId: frameId });
    }
  }
}

/** A page that opens with a `confirm` answers nothing until that is answered. */
const untilBlocked = (tab: Tab) => new Promise<void>((resolve) => tab.subscribe(() => tab.obstacle && resolve()));

const identify = (session: CdpSession, { userAgent = '' }: Device) =>
  session.send('Emulation.setUserAgentOverride', { userAgent });

const resize = (session: CdpSession, { viewport, deviceScaleFactor, isMobile }: Device) =>
  Promise.all([
    session.send('Emulation.setDeviceMetricsOverride', { ...viewport, deviceScaleFactor, mobile: isMobile }),
    session.send('Emulation.setScrollbarsHidden', { hidden: true }),
    session.send('Emulation.setTouchEmulationEnabled', { enabled: isMobile }),
  ]);
