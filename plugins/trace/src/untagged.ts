// The requests that carried no tag, and so have no trace.
import { count, type ProjectSettings, type SeenRequest } from 'webscope/plugin';
import { isTheApps } from './tracer.ts';

const MOST_LISTED = 6;

/** Only a tag tells a request from its twins, so the others are counted off. */
export function addedSince(earlier: SeenRequest[], now: SeenRequest[]): SeenRequest[] {
  const keyOf = ({ trace, method, url }: SeenRequest) => trace ?? `${method} ${url}`;
  const known = new Map<unknown, number>();
  for (const key of earlier.map(keyOf)) known.set(key, (known.get(key) ?? 0) + 1);
  return now.filter((request) => {
    const left = known.get(keyOf(request)) ?? 0;
    known.set(keyOf(request), left - 1);
    return left <= 0;
  });
}

/** Writes come first. */
export function describeUntagged(requests: SeenRequest[], project: ProjectSettings): string[] {
  const untagged = requests
    .filter(({ trace, method, url }) => !trace && method !== 'OPTIONS' && /^(http|ws)/.test(url))
    .sort((a, b) => Number(b.isWrite) - Number(a.isWrite));
  const lines = [...new Set(untagged.map((request) => `${nameOf(request)} not traced: ${why(request, project)}`))];
  const more = lines.length - MOST_LISTED;
  return [...lines.slice(0, MOST_LISTED), ...(more > 0 ? [`and ${count(more, 'more untraced request')}`] : [])];
}

function nameOf({ method, url, status }: SeenRequest): string {
  const { origin, pathname } = new URL(url);
  return `${method} ${origin}${pathname} ${status === 0 ? 'failed' : (status ?? 'pending')}`;
}

function why({ method, url }: SeenRequest, project: ProjectSettings): string {
  if (method === 'WS') return "a socket's message carries no tag";
  return isTheApps(url, project)
    ? "only a page's loads, fetch and XMLHttpRequest are tagged, during a call of test"
    : "if that origin is the app's, add it to project.origins";
}
