import type { Call, Gap } from 'webscope/plugin';
import { type App, type Credit, callsOf, creditsOf, spell } from 'webscope/script';

const FEWEST_FRAME_SCREENS = 6;

const keyOf = ({ by, request: { file, line, method, url } }: Credit): string =>
  [by, file, line, method, spell(url)].join(' ');

/**
 * Says of each call whether it is the layout's. A component that makes it on most screens is a part of the layout, such as
 * a bar that each page puts at its top. What a page's own code sends is that page's, however many others send the same.
 */
export function vueCalls(app: App): { facts: Call[]; gaps: Gap[] } {
  const frameSize = Math.max(FEWEST_FRAME_SCREENS, new Set(app.outline.map(({ file }) => file)).size / 2);
  const screens = new Map<string, Set<string>>();
  for (const page of app.pages)
    for (const credit of creditsOf(page, new Set())) {
      const key = credit.by !== page.file && keyOf(credit);
      if (key) screens.set(key, (screens.get(key) ?? new Set<string>()).add(page.file));
    }
  const { facts, gaps } = callsOf(app, (credit) => (screens.get(keyOf(credit))?.size ?? 0) >= frameSize);
  return { facts: facts.map((call) => (call.screens.length > 0 ? { layout: false, ...call } : call)), gaps };
}
