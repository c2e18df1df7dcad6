import { type ActionContext, type Answer, count } from 'webscope/plugin';

const PATIENCE_MS = 10_000;

interface Island {
  name: string;
  directive: string;
  hydrated: boolean;
  /** Why it is not due yet. */
  waiting?: string;
  /** Why its code does not load. */
  error?: string;
}

/**
 * Runs in the page. Astro takes `ssr` off an island once it has hydrated, and then fires `astro:hydrate` on it.
 * Importing the code of one that is overdue repeats the browser's own error.
 */
const READ_ISLANDS = `Promise.all([...document.querySelectorAll('astro-island')].map(async (island) => {
  const optionsOf = (each) => JSON.parse(each.getAttribute('opts') || '{}');
  const inView = (element) => {
    const box = element.getBoundingClientRect();
    return element.getClientRects().length > 0 && box.bottom >= 0 && box.top <= innerHeight && box.right >= 0 && box.left <= innerWidth;
  };
  const waitOf = (each) => {
    if (!each) return undefined;
    const directive = each.getAttribute('client');
    if (directive === 'visible' && ![...each.children].some(inView)) return 'until it is scrolled into view';
    if (directive === 'media' && !matchMedia(optionsOf(each).value).matches) return 'for ' + optionsOf(each).value;
    if (!['load', 'idle', 'only', 'visible', 'media'].includes(directive)) return 'for its custom directive';
    return waitOf(each.parentElement.closest('astro-island[ssr]')) && 'for the island around it';
  };
  const isHydrated = () => !island.hasAttribute('ssr');
  const url = island.getAttribute('component-url');
  const waiting = isHydrated() ? undefined : waitOf(island);
  let error;
  if (!isHydrated() && !waiting) {
    await new Promise((resolve) => {
      island.addEventListener('astro:hydrate', resolve, { once: true });
      setTimeout(resolve, ${PATIENCE_MS});
      import(new URL(url, document.baseURI).href).catch((cause) => resolve((error = String(cause))));
    });
  }
  return { name: optionsOf(island).name || url, directive: island.getAttribute('client'), hydrated: isHydrated(), waiting, error };
}))`;

export async function islands({ page }: ActionContext): Promise<Answer> {
  const found = await page.evaluate<Island[]>(READ_ISLANDS);
  if (found.length === 0) return { text: '0 islands on this page' };
  const hydrated = found.filter((island) => island.hydrated).length;
  const waiting = found.filter((island) => island.waiting).length;
  const failed = found.length - hydrated - waiting;
  const totals = [`${hydrated} hydrated`, waiting > 0 && `${waiting} waiting`, failed > 0 && `${failed} failed`];

  const repeats = new Map<string, number>();
  for (const line of found.map(islandLine)) repeats.set(line, (repeats.get(line) ?? 0) + 1);
  const lines = [
    `${failed > 0 ? 'FAIL ' : ''}${count(found.length, 'island')}: ${totals.filter(Boolean).join(', ')}`,
    ...[...repeats].map(([line, times]) => (times > 1 ? `${line} ×${times}` : line)),
  ];
  return { text: lines.join('\n'), isError: failed > 0 };
}

function islandLine({ name, directive, hydrated, waiting, error }: Island): string {
  const cause = waiting ? `waiting ${waiting}` : (error ?? `still not after ${PATIENCE_MS / 1000} s; see the console`);
  return `${name} client:${directive} ${hydrated ? 'hydrated' : `not hydrated: ${cause}`}`;
}
