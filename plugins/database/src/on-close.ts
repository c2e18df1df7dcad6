/** What the parts that were loaded must release, so that closing the plugin loads none. */
export const onClose = new Set<() => void>();
