import type { Screen } from '../../api/facts/index.ts';
import { createRouteMatcher } from '../../host/route-matcher.ts';
import type { Driver, Wrapping } from '../actions/driver.ts';
import type { Effect } from '../actions/effect.ts';
import { labelled } from '../actions/wording.ts';
import { ownRequests } from '../flows/caused.ts';
import { placeOf } from '../flows/compare.ts';
import { mentions } from '../page/vocabulary/index.ts';
import type { SweepResult } from './result.ts';

type Request = SweepResult['requests'][number];

/** What the steps of a sweep have reached. */
export class Coverage implements Wrapping {
  readonly #requests = new Map<string, Request>();
  readonly #shown = new Set<string>();
  #shownBySurvey = 0;

  constructor(private readonly driver: Driver) {}

  onEffect = ({ requests, url }: Effect): void => {
    const { scope } = this.driver.tabs;
    if (url && scope.includes(url)) this.#shown.add(placeOf(url));
    for (const { meantMethod, url, name, simulated } of ownRequests(scope, requests)) {
      const request = { method: meantMethod, path: new URL(url).pathname, operation: name };
      if (!simulated) this.#requests.set(JSON.stringify(request), request);
    }
  };

  get reached(): Pick<SweepResult, 'requests' | 'shown'> {
    return { requests: [...this.#requests.values()], shown: [...this.#shown] };
  }

  endSurvey(): void {
    this.#shownBySurvey = this.#shown.size;
  }

  /** A stated form that the survey left out may have been sent by `crud` since. */
  stillUnopened(skipped: SweepResult['skipped'], stated: Screen[]): SweepResult['skipped'] {
    const match = createRouteMatcher(stated.map((screen) => ({ ...screen, method: 'GET', handler: '' })));
    const opened = [...this.#shown].slice(this.#shownBySurvey).map((place) => match('GET', place)?.path);
    return skipped.filter(({ address }) => !opened.includes(address));
  }

  /** A line of the stated routes that no request went to. The report adds the actions of components. */
  async describeMissed(): Promise<string[]> {
    const context = this.driver.call.contextFor();
    const nameOf = (route?: { method: string; path: string }) => `${route?.method} ${route?.path}`;
    const matching = this.reached.requests.map(({ method, path }) => context.matchRoute(method, path));
    const reached = new Set((await Promise.all(matching)).map(nameOf));
    const routes = (await context.facts('route')).filter(({ method }) => method !== 'ACTION');
    // What writes is the likelier to hide a defect, and no sweep signs up or out.
    const rank = ({ method, path }: (typeof routes)[number]) =>
      mentions(path, 'signIn', 'signUp', 'signOut') || /auth|password/.test(path) ? 2 : Number(method === 'GET');
    const missed = routes.filter((route) => !reached.has(nameOf(route))).sort((a, b) => rank(a) - rank(b));
    return labelled(`endpoints not reached, ${missed.length} of ${routes.length}`, missed.map(nameOf), 5);
  }
}
