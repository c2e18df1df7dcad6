import type { Intent, Step, StepHooks } from '../../api/actions.ts';
import type { Answer } from '../../api/answers.ts';
import type { Call } from '../../host/call.ts';
import type { Browser, TabInfo } from '../chrome/browser.ts';
import type { Mock } from '../chrome/cdp/mocks.ts';
import { CdpTransport } from '../chrome/cdp/transport.ts';
import { Page } from '../chrome/page.ts';
import type { Transport } from '../chrome/transport.ts';
import type { Control } from '../page/protocol.ts';
import { HANG_FACTOR } from '../page/waits.ts';
import type { Catalogue } from './action.ts';
import type { Effect } from './effect.ts';
import { type AppTabs, appTabsOf } from './session/app-tabs.ts';
import { tracerOf } from './tracing.ts';

/** Throws for an action that may not run. */
export type Admit = (action: string) => void;

type Intercepting = Transport & { intercept(mocks: Mock[]): Promise<void> };

interface Held {
  /** A document that is reached through a snippet is in no tab that Webscope knows. */
  info?: TabInfo;
  page: Page;
  transport: Intercepting;
  release?(): Promise<void>;
}

/** What may be wrapped around the steps of an action. */
export interface Wrapping {
  hooks?: StepHooks;
  mock?: Mock;
  intent?: Intent;
  byCheck?: boolean;
  /** A page is in use from now on. */
  onPage?(page: Page): void;
  onEffect?(effect: Effect, step: Step): void;
  /** A check is about to press a control that it chose itself. */
  beforePress?(control: Control): Promise<void>;
  /** A check has seen that something holds, such as a field's value. */
  onProof?(proof: Step): void;
  /** May answer for an action, which then does not run. */
  instead?(step: Step): Promise<Answer> | undefined;
}

/** The part of a `Driver` that one step needs. */
export interface Stepper extends Pick<Driver, 'page' | 'wrappings'> {
  readonly tabs: Pick<AppTabs, 'scope'>;
}

/** What puts a step's requests into words. Only a call of `test` has a project to look them up in. */
export type Reporter = Stepper & Partial<Pick<Driver, 'call'>>;

/** One call of the `test` tool: the tab that it holds, and what is wrapped around its steps. */
export class Driver {
  /** Outermost first. */
  readonly wrappings: Wrapping[] = [];
  /** The only `env:` names that it may fill in, when its steps come from a page. */
  variables?: string[];
  /** When it last began an action or turned to its page. */
  activeAt = performance.now();
  #held?: Held;
  #admit?: Admit;
  #browser?: Promise<Browser>;

  constructor(
    readonly call: Call,
    readonly catalogue: Catalogue,
    /** The call's `tab` argument. */
    private wantedTab?: string,
  ) {}

  get tabs(): AppTabs {
    return this.call.host.service(appTabsOf);
  }

  get page(): Page {
    if (!this.#held) throw new Error('No tab is in use. Open one with newtab.');
    this.activeAt = performance.now();
    return this.#held.page;
  }

  get tabId(): string | undefined {
    return this.#held?.info?.id;
  }

  holds(page: Page): boolean {
    return this.#held?.page === page;
  }

  /** It runs inside another action, and keeps to one document. */
  get isConfined(): boolean {
    return this.#admit !== undefined;
  }

  /** A driver for a script's steps in this page. Simulations hold for them; the script's own step reports them. */
  confined(admit: Admit, variables: string[]): Driver {
    const inner = new Driver(this.call, this.catalogue);
    inner.#held = this.#held && { ...this.#held, release: undefined };
    inner.#browser = this.#browser;
    inner.#admit = admit;
    inner.variables = variables;
    inner.wrappings.push(...this.wrappings.map(({ mock }) => ({ mock })));
    return inner;
  }

  /** A driver for a later call, in a document that another transport reaches. */
  inDocument(call: Call, transport: Intercepting, admit: Admit): Driver {
    const later = new Driver(call, this.catalogue);
    const { settle_ms: settleMs, navigation_ms: navigationMs } = call.host.settings.manifest.browser;
    const page = new Page(transport, { settleMs, navigationMs }, (url) => later.checkAddress(url));
    later.#held = { page, transport };
    later.#admit = admit;
    this.tabs.keepLog(transport.traffic);
    return later;
  }

  browser(): Promise<Browser> {
    this.#browser ??= this.tabs.browser((note) => this.call.notes.add(note));
    return this.#browser;
  }

  /** Runs any action by name. A failure is thrown, or is an answer with `isError`. */
  async run(action: string, args: unknown[] = []): Promise<Answer> {
    this.#admit?.(action);
    this.activeAt = performance.now();
    for (const { instead } of this.wrappings) {
      const answer = instead?.({ action, args });
      if (answer) return answer;
    }
    return this.catalogue.run(this, action, args);
  }

  async wrapped<Value>(wrapping: Wrapping, work: () => Promise<Value>): Promise<Value> {
    this.wrappings.push(wrapping);
    try {
      if (this.#held) wrapping.onPage?.(this.#held.page);
      if (wrapping.mock) await this.#applyMocks();
      return await work();
    } finally {
      this.wrappings.splice(this.wrappings.indexOf(wrapping), 1);
      if (wrapping.mock) await this.#applyMocks().catch(() => {});
    }
  }

  proved(proof: Step): void {
    for (const { onProof } of this.wrappings) onProof?.(proof);
  }

  async unwrapped<Value>(work: () => Promise<Value>): Promise<Value> {
    const wrappings = this.wrappings.splice(0);
    try {
      await this.#applyMocks();
      return await work();
    } finally {
      this.wrappings.push(...wrappings);
      for (const { onPage } of wrappings) if (this.#held) onPage?.(this.#held.page);
      await this.#applyMocks().catch(() => {});
    }
  }

  /** The tab that the call is about, without touching it. */
  async chosenTab(): Promise<TabInfo> {
    return this.#held?.info ?? this.tabs.choose(await this.browser(), this.wantedTab);
  }

  async enter(): Promise<void> {
    if (!this.#held) await this.use(await this.chosenTab());
  }

  /** Takes hold of a tab, once other calls are done with it, and lets go of the one before. */
  async use(info: TabInfo): Promise<void> {
    await this.release();
    if (this.call.signal.aborted) throw new Error('Cancelled.');
    const browser = await this.browser();
    if (!info.ours) await this.checkAddress(info.url, info);
    const tab = await this.tabs.attach(browser, info);
    const { settle_ms: settleMs, navigation_ms: navigationMs } = this.call.host.settings.manifest.browser;
    const transport = new CdpTransport(tab, this.call.signal, { answerMs: settleMs * HANG_FACTOR, navigationMs });
    const page = new Page(transport, { settleMs, navigationMs }, (url) => this.checkAddress(url, info));
    this.#held = { info, page, transport, release: await tab.hold(await tracerOf(this.call)) };
    this.wantedTab = undefined;
    this.tabs.keepLog(tab.traffic);
    await transport.ready();
    for (const { onPage } of this.wrappings) onPage?.(page);
    if (this.wrappings.some(({ mock }) => mock)) await this.#applyMocks();
  }

  async release(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    await held?.release?.();
  }

  /** Throws unless `test` may act at this address, in that tab. */
  async checkAddress(url: string, tab: Pick<TabInfo, 'context'> | undefined = this.#held?.info): Promise<void> {
    if (!this.tabs.scope.includes(url)) throw new Error(this.tabs.scope.refusal(url));
    await this.checkRemote(url, tab);
  }

  async checkRemote(url: string, tab: Pick<TabInfo, 'context'> | undefined = this.#held?.info): Promise<void> {
    if (this.isConfined && !tab) await this.tabs.checkUserCookies(url);
    else await this.tabs.checkRemote(await this.browser(), tab?.context, url);
  }

  /** The last that fits answers. A simulated request reaches no server, so no guard needs to hold it. */
  get #mocks(): Mock[] {
    const mocks = this.wrappings.flatMap(({ mock }) => mock ?? []);
    return mocks.toSorted((a, b) => Number(b.isGuard ?? 0) - Number(a.isGuard ?? 0));
  }

  async #applyMocks(): Promise<void> {
    await this.#held?.transport.intercept(this.#mocks);
  }
}
