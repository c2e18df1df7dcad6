export interface Island {
  name: string;
  directive: string;
  hydrated: boolean;
  /** Why it is not due yet. */
  waiting?: string;
  /** Why its code does not load. */
  error?: string;
}

/**
 * Sent to the page as text, so it refers to nothing outside itself.
 * Astro takes `ssr` off an island once it has hydrated, and then fires `astro:hydrate` on it.
 */
export function readIslands(patienceMs: number, load: (url: string) => Promise<unknown>): Promise<Island[]> {
  const optionsOf = (island: Element): { name?: string; value?: string } =>
    JSON.parse(island.getAttribute('opts') || '{}');
  const directiveOf = (island: Element) => island.getAttribute('client') ?? '';
  const isHydrated = (island: Element) => !island.hasAttribute('ssr');

  function isInView(element: Element): boolean {
    const { top, right, bottom, left } = element.getBoundingClientRect();
    return element.getClientRects().length > 0 && bottom >= 0 && top <= innerHeight && right >= 0 && left <= innerWidth;
  }

  function waitOf(island: Element): string | undefined {
    const [directive, { value: query = '' }] = [directiveOf(island), optionsOf(island)];
    if (directive === 'visible' && ![...island.children].some(isInView)) return 'until it is scrolled into view';
    if (directive === 'media' && !matchMedia(query).matches) return `for ${query}`;
    if (!['load', 'idle', 'only', 'visible', 'media'].includes(directive)) return 'for its custom directive';
    const outer = island.parentElement?.closest('astro-island[ssr]');
    return outer && waitOf(outer) ? 'for the island around it' : undefined;
  }

  /** Loading the code of an island that is overdue repeats the browser's own error. */
  const failureOf = (island: Element, url: string) =>
    new Promise<string | undefined>((resolve) => {
      island.addEventListener('astro:hydrate', () => resolve(undefined), { once: true });
      setTimeout(resolve, patienceMs);
      load(new URL(url, document.baseURI).href).catch((cause) => resolve(String(cause)));
    });

  return Promise.all(
    [...document.querySelectorAll('astro-island')].map(async (island) => {
      const url = island.getAttribute('component-url') ?? '';
      const waiting = isHydrated(island) ? undefined : waitOf(island);
      const error = isHydrated(island) || waiting ? undefined : await failureOf(island, url);
      const name = optionsOf(island).name || url;
      return { name, directive: directiveOf(island), hydrated: isHydrated(island), waiting, error };
    }),
  );
}
