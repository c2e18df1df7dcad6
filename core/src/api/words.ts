/** The meanings that a manifest or a pack can give further words for. */
export const MEANINGS = [
  'create',
  'save',
  'edit',
  'delete',
  'confirm',
  'cancel',
  'more',
  'nextPage',
  'previousPage',
  'loadMore',
  'search',
  'signIn',
  'signOut',
] as const;

/** What an app's controls say, by meaning: `{ save: ['Tallenna'] }`. */
export type Words = Partial<Record<(typeof MEANINGS)[number], string[]>>;
