import { type Answer, conclude, type Digest, type Verdict, worstOf } from '../../api/answers.ts';
import { messageOf } from '../../api/errors.ts';
import type { Call } from '../../host/call.ts';
import type { Driver } from '../actions/driver.ts';
import { showsDefect } from '../actions/error-page.ts';
import { isLoginPage } from '../actions/navigate.ts';
import { addressOf, describeRequest } from '../actions/report.ts';
import { Setback } from '../chrome/setback.ts';
import type { Exchange } from '../chrome/traffic.ts';
import { Ledger } from './ledger.ts';

/** Thrown with evidence that the app is at fault. Any other error only shows that a check could not go on. */
export class Defect extends Error {}

const faultsByCall = new WeakMap<Call, number>();

/** How many defects and doubts the checks of a call have found. */
export const faultsFoundIn = (call: Call): number => faultsByCall.get(call) ?? 0;

export const isUnderVerify = ({ wrappings }: Driver): boolean => wrappings.some(({ hooks }) => hooks?.keysOf);

/** What a check has found so far. */
export class Findings {
  readonly #lines: string[] = [];
  readonly #defects: string[] = [];
  readonly #doubts: string[] = [];
  readonly digest: Omit<Digest, 'faults'> = {};
  verdict: Verdict = 'PASS';
  summary = '';

  constructor(private readonly call: Call) {}

  /** Says what comes next, such as `2 of 5: /orders`. It throws once the check is cancelled, so clean-up does not call it. */
  progress(next: string): void {
    if (this.call.isStopping) throw new Error('Cancelled.');
    this.call.progress(next);
  }

  note(line: string): void {
    this.#lines.push(line);
    this.call.progress(line);
  }

  fail(line: string): void {
    this.verdict = 'FAIL';
    this.#defects.push(line);
    this.#noteFault(`✗ ${line}`);
  }

  /** Says what could not be driven or seen, and what would settle it. */
  doubt(line: string): void {
    this.#doubts.push(line);
    this.#noteUnsure(line);
  }

  /** It is not among the digest's faults, since a summary has it from the ledger. */
  leftBehind(line: string): void {
    this.#noteUnsure(line);
  }

  #noteUnsure(line: string): void {
    this.verdict = worstOf([this.verdict, 'UNSURE']);
    this.#noteFault(`? ${line}`);
  }

  #noteFault(line: string): void {
    faultsByCall.set(this.call, faultsFoundIn(this.call) + 1);
    this.note(line);
  }

  judge(holds: boolean, line: string): void {
    if (holds) this.note(line);
    else this.fail(line);
  }

  /** Runs one part of a check, and says whether it reached its end. What it throws is told under this name. */
  async attempt(driver: Driver, name: string, work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      if (driver.call.signal.aborted) throw error;
      const named = (reason: string) => (name ? `${name}: ${reason}` : reason);
      if (error instanceof Defect) this.fail(named(error.message));
      else this.doubt(named(messageOf((await loginSetback(driver).catch(() => undefined)) ?? error)));
      return false;
    }
  }

  toAnswer(check: string): Answer {
    const text = [[check, this.summary].filter(Boolean).join(' '), ...this.#lines].join('\n');
    return { ...conclude(this.verdict, text), digest: { ...this.digest, faults: [...this.#defects, ...this.#doubts] } };
  }
}

export async function runCheck(
  driver: Driver,
  name: string,
  check: (findings: Findings) => Promise<void>,
): Promise<Answer> {
  const findings = new Findings(driver.call);
  const ledger = new Ledger(driver);
  await findings.attempt(driver, '', () => check(findings));
  const { own, earlier } = driver.catalogue.builtIn.get(name)?.writes ? ledger.close() : {};
  if (own) findings.leftBehind(own);
  if (earlier) findings.note(earlier);
  return findings.toAnswer(name);
}

/** An error page where `expected` should be is a defect, unless it only turns this role away. */
export async function refuseErrorPage(driver: Driver, failed: Exchange | undefined, expected: string): Promise<void> {
  if (!failed) return;
  const told = `${await describeRequest(driver, failed)} in place of ${expected}`;
  throw showsDefect(failed) ? new Defect(told) : new Error(told);
}

async function loginSetback(driver: Driver): Promise<Setback | undefined> {
  if (!isLoginPage(await driver.page.snapshot(0))) return undefined;
  return new Setback(`landed on a login page (${addressOf(driver, driver.page.url)}).`, 'signIn');
}

export async function refuseLoginPage(driver: Driver): Promise<void> {
  const setback = await loginSetback(driver);
  if (setback) throw setback;
}
