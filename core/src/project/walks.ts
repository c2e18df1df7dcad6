import type { SearchOptions } from '../api/context.ts';
import { type Listing, listingOf } from './survey.ts';
import { type Walked, walk } from './walk.ts';

/** The runs of ripgrep over a whole project. They take and give plain data, so another thread can make them. */
export interface Walks {
  list(): Promise<Listing>;
  search(query: string, options: SearchOptions): Promise<Walked>;
}

export const walksOf = (root: string, signal?: AbortSignal): Walks => ({
  list: () => listingOf(root),
  search: (query, options) => walk(root, query, options, signal),
});
