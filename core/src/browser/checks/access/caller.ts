// Someone other than the record's owner. Each request goes from a tab of its own, so its tokens are fresh.
import type { Driver } from '../../actions/driver.ts';
import { Guard } from '../../actions/guard.ts';
import { goto, pageReplyIn } from '../../actions/navigate.ts';
import { openTab } from '../../actions/session/open.ts';
import { keyOfRole, loginOf, nameOfRole, type Role } from '../../actions/session/roles.ts';
import { asksToSignIn } from '../../actions/session/sign-in.ts';
import { isSignInPath, signInLinkOn } from '../../actions/session/sign-in-form.ts';
import { RecordList } from '../record/list.ts';
import { type Captured, type Credential, type Holdings, placeOf, withOwn } from './credentials.ts';
import { SIGNED_OUT } from './deny.ts';
import { holdingsOf, type Reply, send } from './send.ts';

const BLANK = '/webscope-blank';

export interface Attempt {
  request: Captured;
  reply: Reply;
  /** The owner's credentials for which the caller had none of its own. */
  lacking: Credential[];
  /** The other page whose form gave its CSRF token. An app may tie a token to one form. */
  borrowedFrom?: string;
  /** It was shown the page that the request comes from. */
  couldOpen: boolean;
}

export interface Places {
  list: string;
  /** The sign-in page that the list leads to, or links to, for someone who is signed out. */
  signIn?: string;
  /** It leads there. */
  isGuarded?: boolean;
}

export class Caller {
  readonly name: string;
  #context?: string;
  #holdings: Holdings = {};

  constructor(
    private readonly driver: Driver,
    private readonly places: Places,
    readonly role?: Role,
  ) {
    this.name = role === undefined ? SIGNED_OUT : nameOfRole(role);
  }

  /** Signs in; or, for the one who is signed out, learns where the others can. It writes nothing else. */
  arrive(): Promise<void> {
    const { driver, places, role } = this;
    return this.#awayFromOwner(async () => {
      if (role !== undefined) return this.#signIn(role);
      await this.#openBlank();
      if (!(await this.#visit(places.list))) return;
      const { page } = driver;
      places.isGuarded = await asksToSignIn(driver, places.list);
      const found = places.isGuarded ? page.url : (await signInLinkOn(page))?.address;
      if (found && isSignInPath(found) && driver.tabs.scope.includes(found)) places.signIn = found.split('?')[0];
    });
  }

  try(requests: Captured[]): Promise<Attempt[]> {
    return this.#awayFromOwner(async () => {
      const attempts: Attempt[] = [];
      await this.#openBlank();
      if (this.role === undefined) this.#holdings = {};
      for (const request of requests) {
        const found = await this.#gatherFor(request);
        const lacking = request.credentials.filter((one) => !placeOf(one, this.#holdings));
        if (!this.driver.page.url.endsWith(BLANK))
          await this.#onBlank(request.referrer, (address) => goto(this.driver, address));
        const reply = await send(this.driver, withOwn(request, this.#holdings));
        attempts.push({ request, reply, lacking, ...found });
      }
      return attempts;
    });
  }

  /** Whether any page of its list shows the text. Its list may be sorted or paged unlike the owner's. */
  finds(text: string): Promise<boolean> {
    const { driver, places } = this;
    return this.#awayFromOwner(async () => {
      await this.#openBlank();
      await this.#visit(places.list);
      return (await new RecordList(driver).rows(text, { roughly: true })).length > 0;
    });
  }

  /** At the sign-in page where that is known, since the list may send this role back there even once it is signed in. */
  async #signIn(role: Role): Promise<void> {
    const { driver, places } = this;
    const { sessions } = driver.tabs;
    const key = keyOfRole(role);
    const known = sessions.get(key);
    if (!known || !(await this.#isLetIn(known.context, places.list))) {
      await this.#closeTab();
      sessions.delete(key);
      const hasSteps = Array.isArray(loginOf(driver.call.host, role));
      try {
        await openTab(driver, (!hasSteps && places.signIn) || places.list, { as: role });
      } catch (error) {
        // A part of the app may have a sign-in of its own, for staff alone. The role then asks as who it is elsewhere.
        if (!known?.letInAt || !(await this.#isLetIn(known.context, known.letInAt))) throw error;
        sessions.set(key, known);
      } finally {
        await driver.tabs.releaseContext(await driver.browser(), known?.context);
      }
    }
    const session = sessions.get(key);
    this.#context = session?.context;
    // A token in sessionStorage is in this tab alone.
    this.#holdings = await holdingsOf(driver);
    if (session && !session.letInAt && places.isGuarded && (await this.#isLetIn(session.context, places.list)))
      session.letInAt = places.list;
  }

  async #isLetIn(context: string, address: string): Promise<boolean> {
    const { driver } = this;
    if (!driver.tabId || (await driver.chosenTab()).context !== context) await this.#openBlank(context);
    const isShown = (await this.#visit(address)) > 0;
    return isShown && !(await asksToSignIn(driver, address)) && !(await signInLinkOn(driver.page));
  }

  /** Visits pages until it has a credential of its own for each of the owner's. */
  async #gatherFor({ credentials, referrer, method }: Captured): Promise<Pick<Attempt, 'borrowedFrom' | 'couldOpen'>> {
    const { driver, places, role } = this;
    const wanted = credentials.filter(({ isCsrf }) => isCsrf || role !== undefined);
    const pages = new Set(
      [referrer, places.list, places.signIn ?? [], driver.tabs.scope.resolve('/', referrer)].flat(),
    );
    let couldOpen = false;
    for (const address of wanted.length > 0 || method !== 'GET' ? pages : []) {
      const status = await this.#visit(address);
      if (!status) continue;
      couldOpen ||= status < 400 && driver.page.url === referrer;
      const fresh = await holdingsOf(driver);
      Object.assign(this.#holdings, fresh);
      if (!wanted.every((one) => placeOf(one, one.isCsrf ? fresh : this.#holdings))) continue;
      const isFromForm = wanted.some((one) => placeOf(one, this.#holdings)?.startsWith('field:'));
      return { couldOpen, borrowedFrom: isFromForm && !couldOpen ? driver.page.url : undefined };
    }
    return { couldOpen };
  }

  /** Gives the status, or 0 where it ends on no page of the app, as when it is sent to another site to sign in. */
  async #visit(address: string): Promise<number> {
    const { driver } = this;
    const guard = new Guard(driver, ({ isPageLoad, url }) => isPageLoad && !driver.tabs.scope.includes(url));
    try {
      const { status = 200 } = pageReplyIn(await guard.during(() => goto(driver, address))) ?? {};
      return (await driver.page.evaluate('origin')) === 'null' ? 0 : status;
    } catch (error) {
      if (driver.call.signal.aborted) throw error;
      return 0;
    }
  }

  #openBlank(context = this.#context): Promise<unknown> {
    const opening = context ? { context } : { isolated: true };
    return this.#onBlank(this.places.list, (address) => openTab(this.driver, address, opening));
  }

  /** An empty page at the app's origin, which the server never hears of. The app may show this caller none of its own. */
  #onBlank(beside: string, load: (address: string) => Promise<unknown>): Promise<unknown> {
    const address = this.driver.tabs.scope.resolve(BLANK, beside);
    const body = '<!doctype html><link rel="icon" href="data:,">';
    const matches = (_: string, url: string) => url === address;
    return this.driver.wrapped({ mock: { matches, status: 200, body, contentType: 'text/html', hits: 0 } }, () =>
      load(address),
    );
  }

  async #awayFromOwner<Value>(work: () => Promise<Value>): Promise<Value> {
    const { driver } = this;
    const owners = await driver.chosenTab();
    await driver.release();
    try {
      return await work();
    } finally {
      await this.#closeTab();
      await driver.use(owners);
    }
  }

  async #closeTab(): Promise<void> {
    const { driver } = this;
    if (!driver.tabId) return;
    const tab = await driver.chosenTab();
    await driver.release();
    // The app may have closed it itself.
    await driver.tabs.closeTab(await driver.browser(), tab).catch(() => {});
  }
}
