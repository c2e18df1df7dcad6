import type { Host } from '../host/host.ts';
import { useWords } from './page/vocabulary/index.ts';

/** Adds the manifest's words to the vocabulary, and after them those of the packs that are loaded. */
export function useProjectWords({
  settings,
  plugins = [],
}: Pick<Host, 'settings'> & Partial<Pick<Host, 'plugins'>>): void {
  const lists = [settings.manifest.browser.words, ...plugins.map(({ plugin }) => plugin.words ?? {})];
  useWords(lists.filter((words) => Object.keys(words).length > 0));
}
