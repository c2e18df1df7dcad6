import type { Credentials } from '../../../api/context.ts';
import type { RequestHooks } from '../../../api/requests.ts';
import type { Host } from '../../../host/host.ts';
import { Browser, type TabInfo } from '../../chrome/browser.ts';
import type { Tab } from '../../chrome/cdp/tab.ts';
import { Redactor } from '../../chrome/redact.ts';
import { asSeen, type Traffic } from '../../chrome/traffic.ts';
import { clip } from '../../page/wording.ts';
import { nameOfRole, type Role } from './roles.ts';
import { isLoopback, Scope } from './scope.ts';

const MOST_TABS = 5;
/** So many closed tabs' requests are kept for `traffic()`. */
const MOST_LOGS = 20;

interface Session {
  role: Role;
  /** The role's own cookies and storage. */
  context: string;
  /** The app shows its sign-in link even to those who are signed in. */
  keepsLink: boolean;
  /** A page that lets it in, and sends the signed-out to sign in. */
  letInAt?: string;
}

export interface HttpLogin {
  origin: string;
  credentials: Credentials;
  wasAsked?: boolean;
}

export const appTabsOf = (host: Host): AppTabs => new AppTabs(host);

/** The `test` tool's standing in one Chrome: which tabs it may use, and which it opened. */
export class AppTabs {
  readonly scope: Scope;
  readonly requestHooks: RequestHooks[];
  /** Those of the roles that have signed in. */
  readonly sessions = new Map<string, Session>();
  /** By context: a role's credentials, in case the app asks for them through HTTP and not with a form. */
  readonly httpLogins = new Map<string, HttpLogin>();
  #browser?: Promise<Browser>;
  /** Tabs from `newtab`, oldest first. */
  #opened: TabInfo[] = [];
  #opening = 0;
  readonly #logs = new Set<Traffic>();
  readonly #loopbackHosts = new Set<string>();

  constructor(private readonly host: Host) {
    this.scope = new Scope(host.settings.manifest.project);
    this.requestHooks = host.plugins.flatMap(({ plugin }) => plugin.requests ?? []);
    host.traffic = () =>
      [...this.#logs]
        .flatMap((log) => log.since(0))
        .filter((request) => request.isAppRequest && !request.simulated && !request.isMessage)
        .sort((a, b) => a.startedAt - b.startedAt)
        .map(asSeen);
  }

  /** Connects on first use, and again once Chrome has gone. */
  browser(note: (text: string) => void): Promise<Browser> {
    const earlier = this.#browser?.catch(() => undefined);
    this.#browser = (async () => {
      const last = await earlier;
      if (last?.isOpen) return last;
      await last?.close();
      this.#opened = [];
      this.sessions.clear();
      this.httpLogins.clear();
      const browser = await Browser.connect(this.host.settings.browser);
      if (last) note('Chrome had gone, so this is a new connection; earlier tabs and sign-ins may be lost.');
      return browser;
    })();
    return this.#browser;
  }

  /** The app's tabs, and our own wherever they are now. The others are only counted. */
  async list(browser: Browser): Promise<{ usable: TabInfo[]; others: number }> {
    const all = await browser.list();
    const usable = all.filter(({ url, ours }) => ours || this.scope.includes(url));
    this.#opened = this.#opened.filter(({ targetId }) => all.some((tab) => tab.targetId === targetId));
    return { usable, others: all.length - usable.length };
  }

  async choose(browser: Browser, wanted: string | undefined): Promise<TabInfo> {
    const { usable } = await this.list(browser);
    const byId = usable.filter(({ id }) => id === (wanted ?? this.#opened.at(-1)?.id));
    const fitting =
      byId.length > 0 ? byId : usable.filter(({ url }) => this.scope.includes(url) && url.includes(wanted ?? ''));
    const [only, second] = fitting;
    if (only && !second) return only;
    if (only)
      throw new Error(['Several tabs fit; name one in "tab":', ...fitting.map((tab) => this.describe(tab))].join('\n'));
    const opening = wanted ? `No tab of the app is ${JSON.stringify(clip(wanted, 100))}.` : 'No tab shows the app.';
    const shell = this.host.oneShot && browser.isLaunched;
    const remedy = shell
      ? 'From a shell each call has a new Chrome: use steps, starting with newtab, or --session NAME.'
      : 'Open one with newtab.';
    throw new Error([`${opening} ${remedy}`, ...usable.map((tab) => this.describe(tab))].join('\n'));
  }

  describe({ id, url, title, context }: TabInfo): string {
    if (!this.scope.includes(url)) return `${id} (outside the app)`;
    const role = this.roleIn(context);
    const named = title && !url.includes(title) ? ` ${JSON.stringify(clip(title, 60))}` : '';
    return `${id} ${clip(this.scope.shorten(new Redactor().url(url)), 200)}${named}${role ? ` as ${nameOfRole(role)}` : ''}`;
  }

  roleIn(context: string | undefined): Role | undefined {
    return [...this.sessions.values()].find((session) => session.context === context)?.role;
  }

  async open(browser: Browser, options: { context?: string; window?: boolean }): Promise<TabInfo> {
    await this.list(browser);
    if (this.#opened.length + this.#opening >= MOST_TABS) {
      throw new Error(
        [
          `${MOST_TABS} tabs are open, which is the most. Use goto, or closetab:`,
          ...this.#opened.map(({ id }) => id),
        ].join(' '),
      );
    }
    this.#opening++;
    const tab = await browser.open(options).finally(() => this.#opening--);
    this.#opened.push(tab);
    return tab;
  }

  attach(browser: Browser, info: TabInfo): Promise<Tab> {
    const logins = (): HttpLogin[] =>
      [this.host.settings.httpLogin ?? [], this.httpLogins.get(info.context ?? '') ?? []].flat();
    return browser.attach(info, (url) => this.scope.includes(url), {
      hasCredentials: () => logins().length > 0,
      credentialsFor(origin) {
        const login = logins().find((one) => one.origin === origin);
        if (login) login.wasAsked = true;
        return login?.credentials;
      },
      needsNoCertificate: (hostname) => this.#isLoopback(hostname),
    });
  }

  async closeTab(browser: Browser, tab: TabInfo): Promise<void> {
    await browser.closeTab(tab);
    await this.releaseContext(browser, tab.context);
  }

  /** An isolated context goes with its last tab, unless a role is signed in there. */
  async releaseContext(browser: Browser, context: string | undefined): Promise<void> {
    if (!context || this.roleIn(context)) return;
    if ((await browser.list()).some((tab) => tab.context === context)) return;
    this.httpLogins.delete(context);
    await browser.closeContext(context);
  }

  keepLog(traffic: Traffic): void {
    this.#logs.delete(traffic);
    traffic.packs = this.requestHooks;
    this.#logs.add(traffic);
    if (this.#logs.size > MOST_LOGS) this.#logs.delete([...this.#logs][0] as Traffic);
  }

  async checkRemote(browser: Browser, context: string | undefined, url: string): Promise<void> {
    if (browser.hasUserCookies(context)) await this.checkUserCookies(url, ', or use newtab [url, "isolated"]');
  }

  /** Refuses to use a person's cookies against another machine, unless the manifest allows it. */
  async checkUserCookies(url: string, otherwise = ''): Promise<void> {
    if (this.host.settings.manifest.project.allow_remote) return;
    const { hostname } = new URL(url);
    if (await this.#isLoopback(hostname)) return;
    throw new Error(
      `${hostname} is not this machine, and the tab has your cookies. Set project.allow_remote to true${otherwise}.`,
    );
  }

  async #isLoopback(hostname: string): Promise<boolean> {
    if (!this.#loopbackHosts.has(hostname) && (await isLoopback(hostname))) this.#loopbackHosts.add(hostname);
    return this.#loopbackHosts.has(hostname);
  }

  async close(): Promise<void> {
    await (await this.#browser?.catch(() => undefined))?.close();
  }
}
