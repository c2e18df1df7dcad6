import type { Protocol } from 'devtools-protocol';
import { Browser, type BrowserSettings, type CdpSession } from '../../../../core/src/entries/for-browse.ts';
import { holdNewTargets } from '../policy/gate.ts';

type Keeper = (session: CdpSession, target: Protocol.Target.TargetInfo) => void;

/** The one browser behind all sessions. It is reached on first use, and again after it has gone. */
export class Chrome {
  /** Who is told of each new target, by browser context. */
  readonly keepers = new Map<string, Keeper>();
  #browser?: Promise<Browser>;

  constructor(
    private readonly settings: BrowserSettings,
    /** `starts` is for a Chrome of its own unless one is configured; otherwise `launch` decides. */
    private readonly options: { starts: boolean; headless?: boolean },
  ) {}

  async browser(): Promise<Browser> {
    const known = this.#browser;
    const browser = await known?.catch(() => undefined);
    if (browser?.isOpen) return browser;
    if (this.#browser === known) {
      void browser?.close();
      this.#browser = this.#connect();
    }
    return this.#browser ?? this.browser();
  }

  async close(): Promise<void> {
    const known = this.#browser;
    this.#browser = undefined;
    await (await known?.catch(() => undefined))?.close();
  }

  async #connect(): Promise<Browser> {
    const { settings, options } = this;
    const isOwn = options.starts && !settings.cdpChosen && !settings.profile;
    const browser = await (isOwn ? Browser.launch(settings.executable, options) : Browser.connect(settings));
    const { connection } = browser;
    connection.browser.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      const session = connection.session(sessionId);
      const keeper = this.keepers.get(targetInfo.browserContextId ?? '');
      if (keeper) return keeper(session, targetInfo);
      // Someone else's.
      session.post('Runtime.runIfWaitingForDebugger');
      connection.browser.post('Target.detachFromTarget', { sessionId });
    });
    await holdNewTargets(connection.browser);
    return browser;
  }
}
