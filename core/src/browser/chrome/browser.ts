import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { BrowserSettings } from '../../config/settings.ts';
import { withDeadline } from '../../host/deadline.ts';
import { WAITS } from '../page/waits.ts';
import type { Access } from './cdp/gatekeeper.ts';
import { Tab } from './cdp/tab.ts';
import { Connection, type Method, type Params, type Result } from './connection.ts';
import { findSocket, howToGetChrome, noChromeAt } from './endpoint.ts';
import type { LaunchedChrome } from './launch.ts';

export interface TabInfo {
  /** The start of Chrome's own id, so that it means the same to every process and nothing after a restart. */
  id: string;
  targetId: string;
  url: string;
  title: string;
  context?: string;
  /** This server opened it, or a step of this server's did. */
  ours: boolean;
}

/** One connection to one Chrome. It attaches only to the tabs that it is asked for. */
export class Browser {
  readonly #tabs = new Map<string, Tab>();
  readonly #opened = new Set<string>();
  readonly #contexts = new Set<string>();

  private constructor(
    readonly connection: Connection,
    private readonly launched?: LaunchedChrome,
  ) {
    const { browser } = connection;
    browser.on('Target.targetCreated', ({ targetInfo }) => this.#noteOpener(targetInfo));
    browser.on('Target.targetDestroyed', ({ targetId }) => this.#forget(targetId));
    browser.on('Target.detachedFromTarget', ({ targetId }) => targetId && this.#detach(targetId));
    browser.post('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
    this.#keepDownloads();
  }

  static async connect(settings: BrowserSettings): Promise<Browser> {
    const socketUrl = await findSocket(settings);
    const connection = socketUrl && (await open(socketUrl).catch(() => undefined));
    if (connection) return new Browser(connection);
    if (!settings.launch) throw new Error(`${noChromeAt(settings)} ${howToGetChrome(settings)}`);
    return Browser.launch(settings.executable);
  }

  static async launch(executable: string | undefined, options?: { headless?: boolean }): Promise<Browser> {
    const launched = await (await import('./launch.ts')).launchChrome(executable, options);
    return new Browser(await open(launched.socketUrl), launched);
  }

  get isOpen(): boolean {
    return this.connection.isOpen;
  }

  get isLaunched(): boolean {
    return this.launched !== undefined;
  }

  /** Whether pages in this context carry the cookies of a person's profile. */
  hasUserCookies(context: string | undefined): boolean {
    return !this.launched && !(context && this.#contexts.has(context));
  }

  async list(): Promise<TabInfo[]> {
    const { targetInfos } = await this.#send('Target.getTargets', { filter: [{ type: 'page' }] });
    return targetInfos
      .filter(({ subtype }) => !subtype)
      .map(({ targetId, url, title, browserContextId: context }) => {
        return { id: shortId(targetId), targetId, url, title, context, ours: this.#opened.has(targetId) };
      });
  }

  /** Cookies and storage of its own. Chrome discards it when this connection ends. */
  async newContext(proxy?: { proxyServer: string; proxyBypassList: string }): Promise<string> {
    const { browserContextId } = await this.#send('Target.createBrowserContext', { disposeOnDetach: true, ...proxy });
    this.#contexts.add(browserContextId);
    this.#keepDownloads(browserContextId);
    return browserContextId;
  }

  async closeContext(browserContextId: string): Promise<void> {
    if (this.#contexts.delete(browserContextId)) await this.#send('Target.disposeBrowserContext', { browserContextId });
  }

  /** A blank tab, behind the one that the user is looking at. */
  async open({ context, window }: { context?: string; window?: boolean }): Promise<TabInfo> {
    const { targetId } = await this.#send('Target.createTarget', {
      url: 'about:blank',
      background: true,
      browserContextId: context,
      newWindow: window || undefined,
    });
    this.#opened.add(targetId);
    return { id: shortId(targetId), targetId, url: 'about:blank', title: '', context, ours: true };
  }

  /** Nothing is recorded on pages that are not `concerns`, and a user's tab that goes there is let go. */
  async attach({ id, targetId, url }: TabInfo, concerns = (_url: string) => true, access?: Access): Promise<Tab> {
    const known = this.#tabs.get(targetId);
    if (known) return known;
    const { sessionId } = await this.#send('Target.attachToTarget', { targetId, flatten: true });
    const tab =
      this.#tabs.get(targetId) ??
      new Tab(this.connection.session(sessionId), { id, targetId, url, guest: !this.launched, concerns, access });
    this.#tabs.set(targetId, tab);
    return tab;
  }

  async closeTab({ targetId }: TabInfo): Promise<void> {
    await this.#send('Target.closeTarget', { targetId });
    for (let waited = 0; waited < WAITS.tabGone && this.#opened.has(targetId); waited += WAITS.tabGonePoll) {
      await new Promise((resolve) => setTimeout(resolve, WAITS.tabGonePoll));
    }
  }

  attachedTabs(): Tab[] {
    return [...this.#tabs.values()];
  }

  async close(): Promise<void> {
    if (!this.launched) await Promise.allSettled(this.attachedTabs().map((tab) => tab.leave()));
    await Promise.allSettled([
      withDeadline(this.connection.close(), WAITS.disconnection, 'Disconnecting'),
      this.launched?.close(),
    ]);
  }

  #send<Name extends Method>(method: Name, params?: Params<Name>): Promise<Result<Name>> {
    return withDeadline(this.connection.browser.send(method, params), WAITS.command, "Chrome's answer");
  }

  #noteOpener({ targetId, openerId }: Protocol.Target.TargetInfo): void {
    if (openerId) for (const tab of this.#tabs.values()) tab.markCovered();
    const opener = this.#tabs.get(openerId ?? '');
    if (!opener?.isHeld) return;
    this.#opened.add(targetId);
    opener.journal.add({ kind: 'tab', text: shortId(targetId) });
  }

  #forget(targetId: string): void {
    this.#opened.delete(targetId);
    this.#detach(targetId);
  }

  #detach(targetId: string): void {
    this.#tabs.get(targetId)?.markClosed();
    this.#tabs.delete(targetId);
  }

  /** In a Chrome of our own, downloads go with the profile. A user's settings are left alone. */
  #keepDownloads(browserContextId?: string): void {
    if (!this.launched) return;
    const downloadPath = join(this.launched.profile, 'Downloads');
    this.connection.browser.post('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath, browserContextId });
  }
}

const open = (url: string) => withDeadline(Connection.open(url), WAITS.connection, 'Connecting to Chrome');

const shortId = (targetId: string) => targetId.slice(0, 5).toLowerCase();
