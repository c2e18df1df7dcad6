import { WAITS } from '../waits.ts';

/** What the page shows is not yet what will take the values: a cached preview, or markup whose script is still to be asked for. */
export function isArriving(): boolean {
  if (document.documentElement.ariaBusy === 'true') return true;
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const loadedAt = load?.loadEventEnd || (load?.domContentLoadedEventEnd ?? 0);
  const isYoung = performance.now() - loadedAt < WAITS.lateScript;
  return isYoung && [...document.scripts].some(({ text }) => /\bimport\(/.test(text));
}
