// What a plain visit shows of a screen.
import { at } from '../../api/answers.ts';
import type { Screen } from '../../api/facts/index.ts';
import type { Flow } from '../../host/flow-files/format.ts';
import type { Driver } from '../actions/driver.ts';
import type { Role } from '../actions/session/roles.ts';
import { listOf } from '../actions/wording.ts';
import { describeFaults, type Fault, type Visit } from '../checks/walk/visit.ts';
import { Setback } from '../chrome/setback.ts';
import { causedBy } from '../flows/caused.ts';
import { withoutPlainReads } from '../flows/compare.ts';
import type { Swept } from './result.ts';
import { screenKey } from './screen-key.ts';

export function judgeOpening(
  visit: Visit,
  stated: Screen | undefined,
  isMadeUp: boolean,
): Pick<Swept, 'verdict' | 'lines' | 'flaws'> {
  const { crashes, unprovedCrashes, faults, unproved, held } = visit;
  const isFlaw = (fault: Fault) =>
    typeof fault !== 'string' || !(crashes.includes(fault) || fault.startsWith('now at '));
  const flaws = describeFaults([...faults, ...unproved].filter(isFlaw)) || undefined;
  const crashed = `${crashes.join('; ')}${stated ? ` (${at(stated)})` : ''}`;
  if (isMadeUp) return { verdict: 'UNSURE', lines: [`${crashed}, but no link leads there, so it may need parameters`] };
  const lacking = missingLibrary(visit);
  if (crashes.length > 0 && lacking)
    return { verdict: 'UNSURE', lines: [`${crashed}, after a script of ${lacking} did not load`] };
  if (crashes.length > 0) return { verdict: 'FAIL', lines: [crashed], flaws };
  const doubt = `${unprovedCrashes.join('; ')}, with ${listOf(held, 2)} held. goto shows it whole`;
  if (unprovedCrashes.length > 0) return { verdict: 'UNSURE', lines: [doubt] };
  return { verdict: 'PASS', lines: [], flaws };
}

/** The other site whose script got no answer, as on a machine with no network, while the app's own server was sound. */
function missingLibrary({ effect: { requests } }: Visit): string | undefined {
  const page = requests.findLast(({ type }) => type === 'Document');
  if (!page || Number(page.status) >= 400 || requests.some(({ status }) => Number(status) >= 500)) return undefined;
  return requests
    .filter(({ type, failure, status }) => type === 'Script' && failure && !status)
    .map(({ url }) => new URL(url).host)
    .find((host) => host !== new URL(page.url).host);
}

/** A sweep opens its own tabs, so nobody can sign in to them by hand. */
export const forSweep = (error: Error, role?: Role): string =>
  error instanceof Setback
    ? error.messageWith({ signIn: role ? 'The role is not let in there.' : 'Add a role to project.logins.' })
    : error.message;

/** A flow that only opens the screen. There is none where a replay would send what was held, or needs an id or a secret. */
export function openingFlow(
  { tabs, page }: Driver,
  { held, effect }: Visit,
  url: string,
  role?: Role,
): Flow | undefined {
  const hasSecret = typeof role === 'object' || page.transport.journal.redactor.url(url) !== url;
  if (held.length > 0 || hasSecret || screenKey(url).includes('{id}')) return undefined;
  const { requests = [], notices, url: place } = withoutPlainReads(causedBy(tabs.scope, [effect], url));
  // With an empty list, a request that fails later is a difference.
  const isQuiet = requests.length === 0 && !notices && effect.loaded;
  const args = [tabs.scope.shorten(url), ...(role ? [{ as: role }] : [])];
  return {
    format: 1,
    env: [],
    steps: [{ action: 'newtab', args, caused: { url: place, ...(isQuiet && { requests: [] }) } }],
  };
}
