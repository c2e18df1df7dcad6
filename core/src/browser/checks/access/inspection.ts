import { at } from '../../../api/answers.ts';
import { messageOf } from '../../../api/errors.ts';
import type { Driver } from '../../actions/driver.ts';
import { goto } from '../../actions/navigate.ts';
import { addressOf } from '../../actions/report.ts';
import { keyOfRole, loginOf, nameOfRole } from '../../actions/session/roles.ts';
import { labelled, quote } from '../../actions/wording.ts';
import { parseBody } from '../../chrome/bodies.ts';
import { Cycle, type Loan } from '../crud/cycle.ts';
import { Findings } from '../findings.ts';
import { newToken } from '../invent/token.ts';
import { markerIn } from '../marker.ts';
import type { Plan } from '../plan.ts';
import { type Attempt, Caller } from './caller.ts';
import { placeOf, withOwn } from './credentials.ts';
import { type Deed, type Denial, SIGNED_OUT } from './deny.ts';
import { type Outcome, Outcomes } from './outcomes.ts';
import { mayHideNamesake, type Read, readsOf, showsNamesake, showsRecord, wouldShowNamesake } from './reads.ts';
import { asksWho, doubtAbout } from './refusals.ts';
import { holdingsOf, send } from './send.ts';
import { Edits, type HeldWrite, hasSignedState, holdDelete, learnDelete } from './writes.ts';

const MOST_EDITS = 3;

type Tried = Attempt & { read: Read };

/** The owner's own request, sent again, did nothing. So the callers' refusals show nothing either. */
class Ineffective extends Error {}

/** One screen's `access`. It starts on the list, in the owner's tab. */
export class Inspection {
  /** Those that writes may be sent as. */
  #callers: Caller[] = [];
  #outcomes = new Outcomes([], []);
  /** The last name of each record that it has made. */
  readonly #made: string[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly plan: Plan,
    private readonly denials: Denial[],
    private readonly findings: Findings,
  ) {}

  async run(): Promise<void> {
    const { driver, findings } = this;
    const owner = driver.tabs.roleIn((await driver.chosenTab()).context);
    const callers = this.#othersThan(owner && keyOfRole(owner));
    this.#outcomes = new Outcomes(callers, this.denials);
    try {
      for (const caller of callers)
        if (await findings.attempt(driver, caller.name, () => caller.arrive())) this.#callers.push(caller);
      await this.#tryAll();
    } finally {
      this.#outcomes.tell(findings, owner ? nameOfRole(owner) : "this tab's user");
      // It does not see the database, where a soft delete keeps them.
      const made = this.#made.map((name) => quote(name));
      findings.digest.softDeleted = made;
      for (const line of labelled('test records', made, made.length)) findings.note(line);
    }
  }

  #othersThan(owner?: string): Caller[] {
    const { driver } = this;
    const { host } = driver.call;
    const { logins, base_url } = host.settings.manifest.project;
    const denied = this.denials.map(({ role }) => role).filter((role) => role !== SIGNED_OUT);
    for (const role of denied) loginOf(host, role);
    if (denied.some((role) => keyOfRole(role) === owner))
      throw new Error('Nothing was done: the record would be made by a role under "deny". Name another in "as".');
    const places = { list: driver.page.url };
    // The project's passwords go to no other site unasked.
    const isAtBase = owner !== undefined || (base_url && new URL(base_url).origin === new URL(places.list).origin);
    const roles = new Map([...(isAtBase ? Object.keys(logins) : []), ...denied].map((one) => [keyOfRole(one), one]));
    roles.delete(owner ?? '');
    return [undefined, ...roles.values()].map((role) => new Caller(driver, places, role));
  }

  async #tryAll(): Promise<void> {
    const { driver, findings } = this;
    const decisive = await this.#withRecord([this.plan], async (loan) => {
      await this.#read(loan, this.#callers, (caller, tried) => this.#judgeRead(loan, caller, tried));
      await findings.attempt(driver, 'edit', () => this.#edit(loan));
      findings.progress('delete');
      return learnDelete(driver, loan);
    });
    let waiting = [...this.#callers];
    // A delete that gets through leaves the next caller no record.
    while (decisive && waiting.length > 0) {
      const tried = await this.#withRecord(this.#plansForAnother(), async (loan) => {
        // This record has another id than the first.
        const roles = waiting.filter(({ role }) => role !== undefined);
        if (roles.length > 0) await this.#read(loan, roles);
        waiting = waiting.filter((caller) => this.#callers.includes(caller));
        if (waiting.length > 0) await this.#offer('delete', await holdDelete(driver, loan, decisive), waiting);
        return true;
      });
      if (!tried) return;
    }
  }

  /** A soft delete keeps the last record's unique values taken, so the caller's get another name, or else give way. */
  #plansForAnother(): Plan[] {
    const { fields, ...hints } = this.plan;
    const marker = fields && !hints.identify && markerIn(this.driver, fields);
    if (!marker) return [this.plan];
    return [{ ...hints, fields: { ...fields, [marker.label]: `${marker.text}${newToken()}` } }, hints];
  }

  /** Makes a record by the first plan that works, and deletes it afterwards. Only what goes wrong with that is told. */
  async #withRecord<Value>(plans: Plan[], work: (loan: Loan) => Promise<Value>): Promise<Value | undefined> {
    const { driver, findings } = this;
    const [plan = {}, ...others] = plans;
    const own = new Findings(driver.call);
    let value: Value | undefined;
    let isMade = false;
    findings.progress('create');
    await new Cycle(driver, plan, own).lend((loan) =>
      own.attempt(driver, 'delete', async () => {
        isMade = true;
        value = await work(loan).finally(() => this.#made.push(loan.record.marker));
      }),
    );
    if (!isMade && others.length > 0) return this.#withRecord(others, work);
    for (const line of new Set(own.toAnswer('').text.split('\n')))
      if (/^[✗?] /.test(line)) findings.doubt(line.slice(2));
    return value;
  }

  /**
   * Sends the record's reads as each of these callers. To a tenant its id may mean a record of its own, so a role may
   * write only once its replies have shown otherwise.
   */
  async #read(loan: Loan, callers: Caller[], judge?: (caller: Caller, tried: Tried[]) => Promise<void>): Promise<void> {
    const { driver, findings } = this;
    const { record } = loan;
    const unproved = new Set(callers.filter(({ role }) => role !== undefined));
    await findings.attempt(driver, 'read', async () => {
      const reads = await readsOf(driver, loan);
      if (reads.length === 0)
        throw new Error("no reply to the owner's reads holds the record's text, so none was sent");
      for (const caller of callers) {
        findings.progress(`read as ${caller.name}`);
        const attempts = await caller.try(reads.map(({ request }) => request));
        const tried = reads.flatMap((read, at) => attempts.slice(at, at + 1).map((one) => ({ read, ...one })));
        const isShown = tried.some(({ read, reply }) => showsRecord(read, reply));
        const namesake = tried.find(({ read, reply }) => showsNamesake(read, reply, record));
        unproved.delete(caller);
        if (namesake && !isShown)
          this.#bar(caller, `${namesake.request.told} shows it another record with the same id`);
        await judge?.(caller, tried).catch((error) => findings.doubt(`${caller.name}, read: ${messageOf(error)}`));
        if (namesake || isShown || this.#outcomes.of(caller, 'read')?.could) continue;
        const telling = tried.filter(({ read, reply }) => wouldShowNamesake(read, reply));
        if (telling.length === 0 && caller.role !== undefined) unproved.add(caller);
        if (
          telling.every(({ read }) => read.isList) &&
          telling.some((one) => mayHideNamesake(one.read, one.reply, record))
        )
          this.#bar(caller, 'a later page of its list may hold a record of its own with the same id');
      }
    });
    for (const caller of unproved) this.#bar(caller, 'the id may mean a record of its own');
  }

  #bar(caller: Caller, reason: string): void {
    this.#callers = this.#callers.filter((one) => one !== caller);
    this.findings.doubt(`${caller.name}: ${reason}, so no write was sent as it`);
  }

  async #judgeRead({ record }: Loan, caller: Caller, tried: Tried[]): Promise<void> {
    const listing = tried.find(({ read, reply }) => read.isList && reply.status === 200);
    const shown =
      tried.find(({ read, reply }) => showsRecord(read, reply)) ??
      (listing && (await caller.finds(record.marker)) ? listing : undefined);
    const refusals = await Promise.all(tried.map((one) => this.#refusal(caller, one)));
    const isOnlyListed = shown?.read.isList && tried.some(({ read }) => !read.isList);
    const outcome = shown
      ? { ...(await this.#success(caller, 'read', shown)), ...(isOnlyListed && { detail: 'list' }) }
      : (refusals.find(({ doubt }) => doubt) ?? refusals[0]);
    if (outcome) this.#outcomes.set(caller, 'read', outcome);
  }

  async #edit(loan: Loan): Promise<void> {
    const edits = new Edits(this.driver, loan, this.plan);
    let waiting = [...this.#callers];
    while (waiting.length > 0) {
      const before = [...waiting];
      try {
        await this.#offer('edit', await edits.hold(), waiting);
      } catch (error) {
        if (!(error instanceof Ineffective) || this.plan.edit || ++edits.choice === MOST_EDITS) throw error;
        waiting = before;
      }
    }
  }

  /**
   * Sends a held write as each waiting caller until it lands, and takes those off the list. If it lands for none, it
   * must for the owner: only then were they refused for who they are.
   */
  async #offer(deed: Deed, write: HeldWrite, waiting: Caller[]): Promise<void> {
    const { request, hasLanded } = write;
    const refused = new Map<Caller, Attempt>();
    let hasGotThrough = false;
    let tokensTravel = false;
    for (let caller = waiting.shift(); caller; caller = hasGotThrough ? undefined : waiting.shift()) {
      this.findings.progress(`${deed} as ${caller.name}`);
      for (const attempt of await caller.try([request])) {
        hasGotThrough = await hasLanded();
        if (hasGotThrough) this.#outcomes.set(caller, deed, await this.#success(caller, deed, attempt));
        else refused.set(caller, attempt);
        tokensTravel ||= hasGotThrough && attempt.borrowedFrom !== undefined;
      }
    }
    const borrowers = [...refused].filter(
      ([{ role }, attempt]) => attempt.borrowedFrom && (role !== undefined || !asksWho(attempt)),
    );
    const borrowedFrom = borrowers.at(-1)?.[1].borrowedFrom;
    // The owner's own try needs a write that has not landed yet.
    const again = hasGotThrough && !tokensTravel ? borrowers.map(([caller]) => caller) : [];
    waiting.push(...again);
    if (!hasGotThrough) tokensTravel = await this.#sendAsOwner(write, borrowedFrom);
    for (const [caller, attempt] of refused) {
      if (again.includes(caller)) continue;
      const isUnproved = !tokensTravel && borrowers.some(([one]) => one === caller);
      const doubt = isUnproved ? 'its CSRF token came from another form, which may be all that was refused' : undefined;
      this.#outcomes.set(caller, deed, await this.#refusal(caller, attempt, doubt));
    }
  }

  /** Says whether it landed even with a CSRF token from that other page. */
  async #sendAsOwner({ request, hasLanded }: HeldWrite, tokenPage?: string): Promise<boolean> {
    const { driver } = this;
    if (tokenPage) {
      await goto(driver, tokenPage);
      const holdings = await holdingsOf(driver);
      if (request.credentials.every((one) => placeOf(one, holdings))) {
        await send(driver, withOwn(request, holdings));
        if (await hasLanded()) return true;
      }
    }
    const { status } = await send(driver, withOwn({ ...request, credentials: [] }, {}));
    if (await hasLanded()) return false;
    throw new Ineffective(`${request.told} ${status} does nothing even for the owner, so the refusals show nothing`);
  }

  async #success(caller: Caller, deed: Deed, attempt: Attempt): Promise<Outcome> {
    const outcome = { detail: attempt.reply.status, told: await this.#tell(attempt) };
    if (!hasSignedState(attempt.request) || attempt.couldOpen) return { ...outcome, could: true };
    const doubt = `it got through only with signed state from the owner's page, which it cannot open. Authorize the ${deed} itself too`;
    return this.#outcomes.forbids(caller, deed) ? { ...outcome, doubt } : { ...outcome, could: true };
  }

  async #refusal({ role }: Caller, attempt: Attempt, otherwise?: string): Promise<Outcome> {
    const doubt = doubtAbout(attempt, role !== undefined) ?? otherwise;
    return { could: doubt ? undefined : false, detail: attempt.reply.status, told: await this.#tell(attempt), doubt };
  }

  /** `PUT /api/items/7 302 to /login (app/Items.php:12)` */
  async #tell({ request: { told, method, url, body = '', headers }, reply }: Attempt): Promise<string> {
    const { driver } = this;
    const { _method = method } = Object(parseBody(body, headers['content-type'] ?? ''));
    const statesRoutes = driver.call.host.plugins.some(({ plugin }) => plugin.facts?.route);
    const route = statesRoutes && (await driver.call.contextFor().matchRoute(String(_method).toUpperCase(), url));
    const target = reply.location && `to ${addressOf(driver, reply.location).split('?')[0]}`;
    return [told, reply.status, target, route && `(${at(route)})`].filter(Boolean).join(' ');
  }
}
