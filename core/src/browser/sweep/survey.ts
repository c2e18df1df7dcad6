// Finding the app's screens and opening each, with every write held.
import { messageOf } from '../../api/errors.ts';
import type { Screen } from '../../api/facts/index.ts';
import type { Flow } from '../../host/flow-files/format.ts';
import type { Driver } from '../actions/driver.ts';
import { Guard, type Leaving } from '../actions/guard.ts';
import { pageReplyIn } from '../actions/navigate.ts';
import { inOwnTabs } from '../actions/session/own-tabs.ts';
import type { Role } from '../actions/session/roles.ts';
import { closeDialog } from '../checks/record/looking.ts';
import { readHandler } from '../checks/walk/handler.ts';
import { mayHarm } from '../checks/walk/harm.ts';
import { Itinerary, plainPath, rootOf } from '../checks/walk/itinerary.ts';
import { Refused, TurnedAway, visit } from '../checks/walk/visit.ts';
import { Frontier, type Lead } from './frontier.ts';
import { creatorOn, isSetting } from './lists.ts';
import { Menus, MOST_PRESSES } from './menus.ts';
import { givesOrder, sortLinks } from './navigation.ts';
import { forSweep, judgeOpening, openingFlow } from './opening.ts';
import { pictureOf } from './picture.ts';
import type { SweepResult, Swept } from './result.ts';
import type { ScreenFlows } from './screen-flows.ts';
import { namesIn, screenKey, withoutAnchor, withoutDates } from './screen-key.ts';
import type { Selection } from './selection.ts';
import { cannotDelete } from './way-to-delete.ts';
import { asksForData, offLimits } from './words.ts';

/** Of those that only a link leads to. */
const MOST_LINKED_SCREENS = 150;
/** Many apps have their lists here, and no link to it from their front page. */
const ADMIN = '/admin/';

export interface Opened extends Swept {
  key: string;
  url: string;
  /** Replays the opening, for a screen that is no list and opens the same way each time. */
  opening?: Flow;
}

export class Survey {
  readonly screens: Opened[] = [];
  /** Those that fall to other shards. */
  readonly elsewhere: Opened[] = [];
  readonly skipped: SweepResult['skipped'] = [];
  /** It has left screens out only because there were too many. */
  isCutShort = false;
  readonly #frontier = new Frontier();
  readonly #guard: Guard;
  readonly #menus: Menus;
  /** Where the lists' buttons for a new record lead. */
  readonly #forms = new Map<string, string>();
  #itinerary!: Itinerary;
  #hasBegun = false;

  constructor(
    private readonly driver: Driver,
    private readonly selection: Selection,
    private readonly flows: ScreenFlows,
    private readonly stated: Screen[],
    private readonly role?: Role,
  ) {
    this.#guard = new Guard(driver, (request) => this.#forbids(request));
    this.#menus = new Menus(driver);
  }

  async run(): Promise<void> {
    const { driver, role, stated } = this;
    const { filter = '' } = this.selection.options;
    const hasHome = driver.call.host.settings.manifest.project.base_url !== undefined;
    const named = /^(\/|https?:)/.test(filter) ? [driver.tabs.scope.resolve(filter)] : [];
    const starts = [...(hasHome || named.length === 0 ? [driver.tabs.scope.resolve('')] : []), ...named];
    // The tab closes before the guard goes, or a page could send what was held.
    await this.#guard.during(() =>
      inOwnTabs(driver, async (tabs) => {
        const arrival = await tabs.open(role ? [starts[0], { as: role }] : [starts[0]]);
        if (tabs.opened.length === 0) throw new Error(arrival.text);
        const root =
          stated.some(({ hash }) => hash) && !driver.page.url.includes('#') ? `${rootOf(driver)}/#` : rootOf(driver);
        this.#itinerary = new Itinerary(driver, root, stated);
        for (const url of starts) this.#frontier.add({ url, cost: 0, source: 'start' });
        for (const { url } of this.flows.hints.values()) this.#frontier.add({ url, cost: 1 });
        await this.#explore(root);
        const admin = `${new URL(root).origin}${ADMIN}`;
        if (await this.#isWorthGuessing(admin)) {
          this.#frontier.add({ url: admin, cost: 0, source: 'guess' });
          await this.#explore(root);
        }
        // A stated screen has had its own turn.
        for (const { url, reason } of this.#frontier.passedOver)
          if (!this.#itinerary.screenAt(url)) this.#skip(url, reason);
        if (this.#menus.hasPressedMost) this.skipped.push({ address: 'menus', reason: `past ${MOST_PRESSES} buttons` });
      }),
    );
  }

  async #isWorthGuessing(url: string): Promise<boolean> {
    const { filter, changed } = this.selection.options;
    if (changed || !this.driver.tabs.scope.includes(url)) return false;
    if (filter) return this.screens.length === 0;
    const route = await this.driver.call.contextFor().matchRoute('GET', url);
    return this.#forms.size === 0 || `${route?.path}/`.startsWith(ADMIN);
  }

  #forbids(request: Leaving): boolean {
    const { method, url, isPageLoad, name, sent } = request;
    // A GraphQL server may answer at /query, and its mutations say what they are.
    const isPlainPost = method === 'POST' && !isPageLoad && name === undefined && !Object(sent)._method;
    const isQuery = isPlainPost && asksForData(namesIn(new URL(url)));
    if (isPageLoad && this.#hasBegun && this.selection.skips(screenKey(url))) return true;
    return mayHarm(this.driver, isQuery ? { ...request, isWrite: false } : request);
  }

  /** Links first, since they give the stated screens their parameters and show which of those act. */
  async #explore(root: string): Promise<void> {
    const { selection, driver } = this;
    const waiting = this.stated
      .filter(({ path, name }) => selection.covers(path, name))
      .sort((a, b) => Number(!plainPath(a)) - Number(!plainPath(b)));
    while (!driver.call.isStopping) {
      const lead = this.#frontier.next();
      const screen = lead
        ? this.stated.find(({ path }) => path === this.#itinerary.screenAt(lead.url))
        : waiting.shift();
      if (!lead && !screen) break;
      if (lead && (lead.source || !screen || !plainPath(screen))) await this.#follow(lead, screen);
      else if (screen && this.#frontier.claim(screen)) await this.#openStated(screen, root, lead);
    }
  }

  async #follow(lead: Lead, screen?: Screen): Promise<void> {
    const { driver, selection } = this;
    const { url, source } = lead;
    const key = screenKey(url);
    if (this.#hasBegun && selection.skips(key)) return this.#skip(url, 'project.sweep.skip');
    if (!source && !this.#isWorthOpening(key)) return;
    if (!source && this.#frontier.opened >= MOST_LINKED_SCREENS + this.stated.length) {
      this.isCutShort = true;
      return this.#skip(url, `past ${MOST_LINKED_SCREENS} screens`);
    }
    const { pathname } = new URL(url);
    const routeFor = (method: string) => (source ? undefined : driver.call.contextFor().matchRoute(method, pathname));
    const [route, posted] = [await routeFor('GET'), await routeFor('POST')];
    // A script posts to such a link. A visit would end at the route for pages that are not found, if at any.
    if (posted?.path === pathname && route?.path !== pathname) return this.#skip(url, 'its route takes only a POST');
    const { objection } = route
      ? await readHandler(driver, screen ?? { ...route, name: undefined, file: '' }, pathname)
      : {};
    if (objection) return this.#skip(url, objection);
    if (screen && !source) this.#frontier.claim(screen);
    await this.#open(lead, screen);
  }

  /** A screen outside the selection is opened for its links, unless something else says where the wanted ones are. */
  #isWorthOpening(key: string): boolean {
    const { selection, stated } = this;
    const { filter = '', changed } = selection.options;
    const isLocated =
      changed || filter.startsWith('/') || (filter && stated.some(({ path, name }) => selection.covers(path, name)));
    return selection.covers(key) || (!changed && (!isLocated || (filter.startsWith('/') && this.screens.length === 0)));
  }

  async #openStated(screen: Screen, root: string, lead?: Lead): Promise<void> {
    const { selection } = this;
    if (!selection.covers(screen.path, screen.name) && !this.#isWorthOpening(screen.path)) return;
    const reason = selection.skips(screen.path)
      ? 'project.sweep.skip'
      : !lead && givesOrder(screen.path) && 'its address may act';
    const address = reason ? { skipped: reason } : await this.#itinerary.addressOf(screen);
    if ('path' in address) return this.#open(lead ?? { url: root + address.path, cost: 1, source: 'pack' }, screen);
    if (selection.takes(screen.path, screen.name)) this.skipped.push({ address: screen.path, reason: address.skipped });
  }

  #skip(url: string, reason: string): void {
    const key = screenKey(url);
    this.#frontier.drop(url);
    // A link that acts may carry a token in its query.
    const address = this.driver.tabs.scope.shorten(url).replace(/\?.*/, () => /\?.*/.exec(key)?.[0] ?? '');
    if (this.selection.takes(key)) this.skipped.push({ address, reason });
  }

  async #open(lead: Lead, stated?: Screen): Promise<void> {
    const { driver, selection } = this;
    const { page, tabs, call } = driver;
    if (!this.#frontier.enter(lead.url)) return;
    call.progress(`opening screen ${this.#frontier.opened}: ${tabs.scope.shorten(lead.url)}`);
    const started = performance.now();
    const { origin } = new URL(lead.url);
    const seen = await visit(driver, this.#guard, origin, lead.url.slice(origin.length)).catch((error: Error) => error);
    this.#hasBegun = true;
    if (call.isStopping) return;
    const status = seen instanceof Error ? undefined : (pageReplyIn(seen.effect)?.status ?? 200);
    if (lead.source === 'guess' && !(status === 200 && (await this.#linksBelow(lead.url)))) return;
    if (seen instanceof TurnedAway) return this.#skip(lead.url, 'this role may not see it');
    if (seen instanceof Refused && lead.source === 'start') throw new Error(`Nothing was swept: ${seen.message}`);
    if (seen instanceof Refused && lead.source) return this.#skip(lead.url, 'it refuses a plain visit');
    if (status === 404 && lead.source)
      return lead.source === 'pack' ? this.#skip(lead.url, '404, and no menu leads there') : undefined;
    if (!tabs.scope.includes(page.url)) return this.#skip(lead.url, 'it leads out of the app');
    const isShown = status !== undefined && status < 400;
    // Where it has led may be known already, and a list's address may gain a query.
    const url =
      isShown && screenKey(page.url) !== screenKey(lead.url) ? withoutDates(withoutAnchor(page.url)) : lead.url;
    const hints = this.flows.hints.get(screenKey(lead.url));
    // Its record is one of the database on which the flow was recorded.
    if (hints?.url === lead.url && status === 404 && screenKey(url).includes('{id}'))
      return this.#doubt(url, `404, so the flow ${hints.flow} may need another id`);
    const leading = `it leads to ${screenKey(url)}`;
    if (url !== lead.url && hints) this.#doubt(lead.url, `${leading}, so the flow ${hints.flow} was not used`);
    if (url !== lead.url && !this.#frontier.enter(url))
      return hints || lead.cost === 0 ? undefined : this.#skip(lead.url, leading);
    const key = screenKey(url);
    const screen: Opened = {
      ...this.#screenAt(url),
      ...(seen instanceof Error
        ? { verdict: 'UNSURE', lines: [forSweep(seen, this.role)] }
        : {
            ...judgeOpening(seen, stated, !isShown && this.#isMadeUp(lead)),
            opening: openingFlow(driver, seen, url, this.role),
          }),
    };
    const name = `${stated?.path} ${stated?.name}`;
    const isTaken = selection.takes(key, name) && !selection.skips(key);
    if (isTaken && screen.verdict !== 'PASS') screen.picture = await pictureOf(driver);
    if (isShown)
      await this.#study(screen, lead, isTaken).catch((error) => {
        if (screen.verdict === 'PASS') Object.assign(screen, { verdict: 'UNSURE', lines: [messageOf(error)] });
      });
    screen.seconds = (performance.now() - started) / 1000;
    if (isTaken) this.screens.push(screen);
    else if (selection.covers(key, name) && !selection.skips(key)) this.elsewhere.push(screen);
  }

  #screenAt(url: string) {
    const { tabs, page } = this.driver;
    const address = tabs.scope.shorten(page.transport.journal.redactor.url(url));
    return { key: screenKey(url), url, address, isList: false, seconds: 0 };
  }

  #doubt(url: string, line: string): void {
    const screen = this.#screenAt(url);
    if (this.selection.takes(screen.key)) this.screens.push({ ...screen, verdict: 'UNSURE', lines: [line] });
  }

  /** Only a pack has named it, though every link was looked at. */
  #isMadeUp({ source, url }: Lead): boolean {
    const { filter, changed } = this.selection.options;
    return source === 'pack' && !filter && !changed && !this.#frontier.isLinked(url);
  }

  /** A single-page app answers at any address. */
  async #linksBelow(address: string): Promise<boolean> {
    const links = (await this.driver.page.askAll('links')).flat();
    return links.some(({ url }) => withoutAnchor(url).startsWith(address) && withoutAnchor(url) !== address);
  }

  /** Notes where the screen leads, and whether a test record belongs on it. */
  async #study(screen: Opened, lead: Lead, isTaken: boolean): Promise<void> {
    const { driver } = this;
    const { key, url } = screen;
    // A greeting or a tour may cover the list.
    await closeDialog(driver).catch(() => undefined);
    const shown = await driver.page.snapshot(0);
    const creator = creatorOn(shown, url);
    const links = await this.#itinerary.look();
    const isFirst = lead.cost === 0 && !this.selection.options.changed;
    const offered = [...links, ...(isFirst ? await this.#menus.linksBehind() : [])];
    const forbidden =
      offLimits(namesIn(new URL(url)), creator?.name ?? '') ??
      (creator && isSetting(url, creator, shown) ? 'settings' : undefined);
    const { followed, doubted } = sortLinks(
      offered.filter((link) => driver.tabs.scope.includes(link.url)),
      creator !== undefined || (forbidden !== undefined && forbidden !== 'settings'),
    );
    this.#frontier.addLinks(lead, offered, followed, creator !== undefined);
    for (const link of doubted) this.#frontier.passOver(link.url, 'its link may act');
    if (this.flows.hints.has(key)) screen.isList = true;
    if (!creator || screen.isList) return;
    const form = creator.address && !creator.sendsFields ? screenKey(creator.address) : key;
    const twin = this.#forms.get(form);
    if (!twin && !forbidden) this.#forms.set(form, screen.address);
    screen.spared = forbidden ?? (twin && `the same form as ${twin}`);
    if (isTaken && !screen.spared && (await cannotDelete(driver).catch(() => false)))
      screen.spared = 'no way to delete';
    screen.isList = !screen.spared;
  }
}
