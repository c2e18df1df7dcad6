import type { Answer } from '../../api/answers.ts';
import { messageOf } from '../../api/errors.ts';
import type { Driver } from '../actions/driver.ts';
import { isLoginPage } from '../actions/navigate.ts';
import { addressOf } from '../actions/report.ts';

/** Starts the clock, and gives the function that tells when it is time to wrap up. */
export function startClock({ call }: Driver): () => boolean {
  const stopAt = performance.now() + call.host.settings.manifest.browser.check_ms;
  return () => performance.now() > stopAt;
}

/** What a check has found so far. It passes only if nothing failed and it reached its end. */
export class Verdict {
  readonly #lines: string[] = [];
  #failed = false;
  summary = '';

  constructor(private readonly isLate: () => boolean) {}

  get failed(): boolean {
    return this.#failed;
  }

  get isOutOfTime(): boolean {
    return this.isLate();
  }

  note(line: string): void {
    this.#lines.push(line);
  }

  fail(line: string): void {
    this.#failed = true;
    this.#lines.push(`✗ ${line}`);
  }

  judge(holds: boolean, line: string): void {
    if (holds) this.note(line);
    else this.fail(line);
  }

  /** Runs one part of a check; whatever it throws is a failure under this name. */
  async attempt(driver: Driver, name: string, work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      if (driver.call.signal.aborted) throw error;
      const reason = (await loginNote(driver).catch(() => undefined)) ?? messageOf(error);
      this.fail(name ? `${name}: ${reason}` : reason);
      return false;
    }
  }

  toAnswer(check: string): Answer {
    const headline = [this.#failed ? 'FAIL' : 'PASS', check, this.summary].filter(Boolean).join(' ');
    return { text: [headline, ...this.#lines].join('\n'), isError: this.#failed };
  }
}

export async function runCheck(
  driver: Driver,
  name: string,
  check: (verdict: Verdict) => Promise<void>,
): Promise<Answer> {
  const verdict = new Verdict(startClock(driver));
  await verdict.attempt(driver, '', () => check(verdict));
  return verdict.toAnswer(name);
}

export async function loginNote(driver: Driver): Promise<string | undefined> {
  if (!isLoginPage(await driver.page.snapshot(0))) return undefined;
  return `landed on a login page (${addressOf(driver, driver.page.url)}). Sign in, or use newtab [url, {as: role}].`;
}

export async function refuseLoginPage(driver: Driver): Promise<void> {
  const note = await loginNote(driver);
  if (note) throw new Error(note);
}
