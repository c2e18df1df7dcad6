// A check that is given addresses: it opens each list in a tab of its own, and runs there as it would in the caller's.
import { z } from 'zod';
import { type Answer, conclude, count, type Verdict, worstOf } from '../../api/answers.ts';
import { validate } from '../../config/validate.ts';
import type { Screen } from '../actions/action.ts';
import { parseIfJson } from '../actions/arguments.ts';
import { attempt } from '../actions/basic/steps.ts';
import type { Driver } from '../actions/driver.ts';
import { inOwnTabs, type OwnTabs } from '../actions/session/own-tabs.ts';
import { loginOf, roleSchema } from '../actions/session/roles.ts';
import { Ledger } from './ledger.ts';

const MOST_SCREENS = 100;

type Given = Record<string, unknown>;

const isObject = (value: unknown): value is Given => typeof value === 'object' && value !== null;

/**
 * Reads `["/a", "/b"]`, `[{url, as, …}, …]` and `["/a", "/b", {as, …}]`, where the object with no `url` holds for all.
 * It gives nothing for a call that names no address, which is about the caller's own tab.
 */
export function screensIn(given: unknown[], isAddress: (text: string) => boolean = () => true): Screen[] | undefined {
  const parts = given
    .flatMap(parseIfJson)
    .map((part) => (typeof part === 'string' && isAddress(part) ? { url: part } : part));
  const hasUrl = (part: unknown): part is Given => isObject(part) && 'url' in part;
  const shared = parts.filter((part) => !hasUrl(part));
  if (shared.length === parts.length) {
    if (parts.some((part) => isObject(part) && 'as' in part)) throw new Error('"as" needs a "url" to open.');
    return undefined;
  }
  if (!shared.every(isObject)) throw new Error('Give addresses, and objects with a "url" or for all the addresses.');
  if (parts.length - shared.length > MOST_SCREENS) throw new Error(`At most ${MOST_SCREENS} addresses at a time.`);
  return parts.filter(hasUrl).map((own) => {
    const { url, as, ...plan } = Object.assign({}, ...shared, own);
    return { url: z.string({ error: 'expected text for "url"' }).parse(url), as, plan };
  });
}

export async function onScreens(driver: Driver, name: string, screens: Screen[]): Promise<Answer> {
  for (const { url, as } of screens) {
    driver.tabs.scope.resolve(url);
    if (as !== undefined) loginOf(driver.call.host, validate(roleSchema, as, 'Wrong "as"'));
  }
  const answers: Answer[] = [];
  await inOwnTabs(driver, async (tabs) => {
    const tour = new Tour(driver, tabs, name);
    for (const [index, screen] of screens.entries()) {
      if (driver.call.isStopping && index > 0) break;
      if (screens.length > 1) driver.call.progress(`${index + 1} of ${screens.length}: ${screen.url}`);
      answers.push(await tour.check(screen));
    }
  });
  for (const { url } of screens.slice(answers.length)) answers.push(conclude('UNSURE', `${name} ${url}: not reached`));
  const [only, second] = answers;
  if (only && !second) return only;
  const sound = answers.filter(({ verdict }) => verdict === 'PASS').length;
  const lines = answers.map(({ text, verdict }) =>
    verdict === 'PASS' ? text.split('\n', 1)[0] : text.replaceAll('\n', '\n  '),
  );
  const { earlier: left } = new Ledger(driver).close();
  if (left) lines.push(left);
  const summary = `${name} ${sound} of ${count(answers.length, 'screen')} sound`;
  return conclude(worstOf(answers.map(({ verdict }) => verdict)), [summary, ...lines].join('\n'));
}

/** Keeps one tab for as long as the role stays the same. */
class Tour {
  #roleKey?: string;

  constructor(
    private readonly driver: Driver,
    private readonly tabs: OwnTabs,
    private readonly name: string,
  ) {}

  async check({ url, as, plan }: Screen): Promise<Answer> {
    const { driver, name } = this;
    const address = driver.tabs.scope.shorten(url);
    const told = (verdict: Verdict, text: string) => conclude(verdict, `${name} ${address}${text}`);
    const arrival = await this.#open(url, as ?? this.#roleAt(url, plan));
    if (arrival.isError) return told(arrival.verdict ?? 'UNSURE', ` did not open\n${arrival.text}`);
    const check = async (): Promise<Answer> => {
      const { text, verdict = 'UNSURE', digest } = await attempt(driver, name, [plan]);
      const heading = `${verdict} ${name}`;
      return { ...told(verdict, text.startsWith(heading) ? text.slice(heading.length) : `\n${text}`), digest };
    };
    return driver.wrappings.reduceRight(
      (inner, { hooks }) =>
        () =>
          hooks?.aroundScreen?.(address, inner) ?? inner(),
      check,
    )();
  }

  async #open(url: string, as: unknown): Promise<Answer> {
    const { driver } = this;
    const whole = driver.tabs.scope.resolve(url);
    const key = JSON.stringify([as, new URL(whole).origin]);
    // An address that differs only after its # would not be loaded.
    if (this.tabs.opened.length > 0 && this.#roleKey === key && !whole.includes('#'))
      return attempt(driver, 'goto', [whole]);
    await this.tabs.closeAll();
    this.#roleKey = key;
    return this.tabs.open(as === undefined ? [whole] : [whole, { as }]);
  }

  /** Its password goes to no other site unasked. */
  #roleAt(url: string, plan: Given): string | undefined {
    const { call, tabs, catalogue } = this.driver;
    const { logins, base_url } = call.host.settings.manifest.project;
    if (!base_url || new URL(base_url).origin !== new URL(tabs.scope.resolve(url)).origin) return undefined;
    const roles = Object.keys(logins);
    return catalogue.builtIn.get(this.name)?.roleAmong?.(roles, plan) ?? (roles.length === 1 ? roles[0] : undefined);
  }
}
