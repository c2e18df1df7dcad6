import type { ActionContext, FinishedStep, FormField, SeenRequest } from 'webscope/plugin';
import type { TableRow } from '../changes/watch.ts';
import { fold } from '../names.ts';
import { isAccepted, readAddress, type Write } from './address.ts';
import { findAftermath } from './aftermath.ts';
import type { App } from './app.ts';
import { type Attribution, Authorship } from './authorship.ts';
import { checkDelete } from './check-delete.ts';
import { checkWrite, ELSEWHERE, findOwnRow } from './check-write.ts';
import { type Claim, carries, claimsOfForm, claimsOfRequest, nameOf } from './claims.ts';
import { defect, doubt, type Finding, nameRow } from './finding.ts';
import { refusal } from './reception.ts';
import { holdsMarker, keysOf, type OwnRecord, rowNow } from './records.ts';
import { isRemoved } from './removal.ts';
import { isSubstantial, isTrail } from './roles.ts';
import type { Round } from './round.ts';
import { sentBy } from './sent.ts';
import { isTelling } from './values.ts';

const NO_STEP: FinishedStep = { action: '', args: [], requests: [], complaints: [], fields: [], asks: false };

/** Follows the steps of one action, and checks each that wrote. */
export class Inspection {
  readonly rounds: Round[] = [];
  /** The labels of the fields that a reopened form showed as they were entered. */
  readonly shown = new Set<string>();
  /** Those that one showed otherwise. */
  readonly lost = new Set<string>();
  readonly #records = new Map<string, OwnRecord>();
  readonly #authorship: Authorship;
  #lastMarker?: string;
  /** The last step that sent nothing: it may have saved over a socket, or by a link. */
  #quiet = NO_STEP;

  constructor(
    private readonly context: ActionContext,
    private readonly app: App,
    /** The fields that are not meant to be stored. */
    private readonly accepted: string[],
  ) {
    this.#authorship = new Authorship(context, app);
  }

  keysOf(marker: string): string[] | undefined {
    return keysOf(this.#records.get(marker));
  }

  async afterStep(step: FinishedStep, pageUrl: string): Promise<void> {
    const requests = step.requests.filter(({ isWrite }) => isWrite);
    if (requests.length === 0 && !step.intent) {
      if (step.fields.some(({ isEntered }) => isEntered)) this.#quiet = step;
      return;
    }
    const from = URL.canParse(pageUrl) ? new URL(pageUrl) : undefined;
    const all = await Promise.all(requests.map((request) => this.#toWrite(request)));
    const carrying = all.filter(({ sent }) => step.fields.some((field) => field.isEntered && carries(sent, field)));
    const toApp = all.filter(({ request }) => new URL(request.url).hostname === from?.hostname);
    const changes = await this.#changes(step);
    const writes = carrying.length > 0 && step.intent?.does !== 'delete' ? carrying : toApp.length > 0 ? toApp : all;
    // Any request may touch the session's row.
    if (writes.length > 0 || changes.rows.some(({ table }) => !isTrail(table)))
      await this.#check(step, from?.pathname ?? '', writes, changes);
    this.#quiet = NO_STEP;
  }

  async finish(): Promise<{ rounds: Round[]; shown: string[]; stillChanged?: string }> {
    await this.#checkLateChanges();
    const { findings, stillChanged } = findAftermath(this.app, this.rounds);
    this.rounds.findLast(({ step }) => step.intent)?.findings.push(...findings);
    return { rounds: this.rounds, shown: [...this.shown].filter((label) => !this.lost.has(label)), stillChanged };
  }

  /** A link, a late request or a worker may have written too, perhaps what the last save asked for. */
  async #checkLateChanges(): Promise<void> {
    const last = this.rounds.at(-1);
    const changes = await this.#changes(last?.miss ? last.step : this.#quiet);
    if (last) {
      const others = changes.others.splice(0);
      last.others.push(...others);
      const late = { ...last, step: this.#quiet, writes: [], rows: [], findings: [], miss: undefined, others };
      await this.#doubtOthers(late);
      last.findings.push(...late.findings);
    }
    if (changes.rows.length + changes.others.length + changes.elsewhere.length === 0) return;
    if (!last?.miss || !last.writes.some(isAccepted)) return this.#check(this.#quiet, '', [], changes);
    this.rounds.pop();
    await this.#check(last.step, last.from, last.writes, {
      rows: [...last.rows, ...changes.rows],
      others: last.others,
      lines: new Map([...last.lines, ...changes.lines]),
      elsewhere: [...last.elsewhere, ...changes.elsewhere],
    });
  }

  async #changes({ fields }: FinishedStep): Promise<Attribution> {
    const statements = await this.#authorship.catchUp();
    return this.#authorship.attribute(await this.app.watch.changes(), statements, fields);
  }

  async #toWrite(request: SeenRequest): Promise<Write> {
    const route = request.method === 'WS' ? undefined : await this.context.matchRoute(request.meantMethod, request.url);
    return { request, sent: sentBy(request), route };
  }

  async #check(step: FinishedStep, from: string, writes: Write[], changes: Attribution): Promise<void> {
    const { rows } = changes;
    const aims = writes.map(({ request }) => `${request.meantMethod} ${request.url} ${request.operation ?? ''}`);
    const last = writes.at(-1);
    const round: Round = {
      step,
      from,
      writes,
      tracedAt: last?.route ? undefined : (await last?.request.trace?.(0))?.at,
      ...changes,
      aims,
      findings: failures(step, writes, rows),
      valuesCompared: 0,
      hasEvidence: false,
    };
    this.rounds.push(round);
    // Finding what to check must not fail the step: the action still has to clean up after itself.
    try {
      const remember = await this.#checkRecord(round);
      await this.#doubtOthers(round);
      remember();
    } catch (error) {
      round.findings.push(doubt('verify', `not checked: ${(error as Error).message}`));
    }
    if (round.elsewhere.length > 0 && !round.hasEvidence && (!round.miss || round.miss.subject === 'no row'))
      round.miss = doubt('elsewhere', `the write went to a database that was not compared. ${ELSEWHERE}`);
    if (writes.some(({ request }) => request.status === undefined))
      round.miss = doubt('pending', 'a request had not finished');
    else if (!writes.every(isAccepted)) round.miss ??= refusal(round);
    if (step.intent?.does === 'trial') round.miss = undefined;
    for (const record of this.#records.values()) {
      const now = record.row && !rows.includes(record.row) ? rowNow(record, rows) : undefined;
      if (now) record.row = now.after && now;
    }
  }

  /** A row that no traced query wrote may still be the step's, through a trigger or a worker. No verdict may rest on its being another's. */
  async #doubtOthers(round: Round): Promise<void> {
    if (round.others.length === 0) return;
    const rows = [...round.rows, ...round.others];
    const ifOwn: Round = { ...round, rows, findings: [], hasEvidence: false, miss: undefined };
    await this.#checkRecord(ifOwn);
    const isKnown = ({ text }: Finding) => round.findings.some((finding) => finding.text === text);
    for (const { subject, text } of ifOwn.findings.filter((one) => one.level !== 'note' && !isKnown(one)))
      round.findings.push(doubt(subject, `if the step wrote that past the probe, ${text}`));
    if (round.miss && ifOwn.hasEvidence && !ifOwn.miss)
      round.miss = doubt(round.miss.subject, 'the record changed, but by no query that the probe saw');
  }

  /** Gives what keeps the record for later steps. */
  async #checkRecord(round: Round): Promise<() => void> {
    const { app } = this;
    const { step, writes, rows } = round;
    const { does, marker } = step.intent ?? {};
    const taken = writes.some(isAccepted) ? writes.filter(isAccepted) : writes;
    const addresses = await Promise.all(taken.map((write) => readAddress(app, write, rows)));
    const address = addresses.find((one) => one.does || one.table) ?? {};
    // An edit may give the record a new marker.
    const key = marker && does === 'edit' && !this.#records.has(marker) ? this.#lastMarker : marker;
    const record = key && does !== 'create' ? this.#records.get(key) : undefined;
    const wasAdded = (row: TableRow) =>
      this.rounds.some((earlier) => earlier.rows.some((other) => !other.before && nameRow(other) === nameRow(row)));
    const subject = { claims: this.#claimsOf(round), address, record, wasAdded };
    const isDelete = does
      ? does === 'delete'
      : address.does === 'delete' ||
        (rows.some((row) => isRemoved(app, row) && !isTrail(row.table)) && !findOwnRow(app, round, subject));
    const now = await (isDelete ? checkDelete(app, round, address, record) : checkWrite(app, round, subject));
    return () => {
      if (!marker || !now) return;
      this.#records.set(marker, Object.assign(record ?? now, { row: now.row, columns: now.columns, added: now.added }));
      this.#lastMarker = marker;
    };
  }

  /** From the forms that this step saved; with none, from the request. */
  #claimsOf({ step, writes, rows }: Round): Claim[] {
    const sent = writes.flatMap((write) => write.sent);
    const isWritten = ({ value, isEntered }: FormField) =>
      isEntered &&
      isTelling(value) &&
      rows.some((row) => isSubstantial(row) && holdsMarker({ ...row, before: row.after }, String(value)));
    const isOwnRequest = step.action === 'request';
    const saved = step.fields.filter(
      (field) => !isOwnRequest && field.purpose !== 'search' && (carries(sent, field) || isWritten(field)),
    );
    const entered = step.fields.filter(({ isEntered }) => isEntered);
    const forms = (saved.length === 0 && step.intent ? entered : saved).map(({ form }) => form);
    const fields = step.fields.filter(({ form }) => forms.includes(form));
    // What a page posts while a check only moves about in it, such as a poll, is nobody's record.
    if (fields.length === 0 && step.byCheck && !step.intent) return [];
    const claims =
      fields.length > 0
        ? claimsOfForm(fields, sent)
        : claimsOfRequest(sent, isOwnRequest ? 'given' : 'sent', this.app.normal.fields);
    const accepted = this.accepted.map(fold);
    return claims
      .filter((claim) => ![claim.label, nameOf(claim)].some((name) => accepted.includes(fold(name))))
      .map((claim) => ({ ...claim, isGuess: step.intent?.guessed?.includes(claim.label) }));
  }
}

/** A server error in the write, or in what the page loaded because of it. */
function failures({ requests }: FinishedStep, writes: Write[], rows: TableRow[]): Finding[] {
  const first = writes[0] ? requests.indexOf(writes[0].request) : requests.length;
  const hosts = writes.map(({ request }) => new URL(request.url).hostname);
  return requests.slice(first).flatMap(({ method, url, status = 0, isPage, isWrite }) => {
    const { pathname, search, hostname } = new URL(url);
    const isRead = !isWrite;
    if (!hosts.includes(hostname) || (status < 500 && !(isRead && isPage && status === 404))) return [];
    const stayed = !isRead && rows.some(isSubstantial) ? ', and its changes stayed' : '';
    return defect(
      url,
      `${isRead ? 'error page after the save' : 'server error'}: ${method} ${pathname}${isWrite ? search : ''} ${status}${stayed}`,
    );
  });
}
