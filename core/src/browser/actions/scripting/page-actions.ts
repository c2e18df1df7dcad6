/** The built-in actions that need nothing but the document at hand. */
export const PAGE_ACTIONS = [
  ...['state', 'inventory', 'read', 'view', 'fill', 'press', 'key', 'hover', 'scroll', 'menu', 'row'],
  ...['wait', 'expect', 'steps', 'evaluate', 'request', 'network', 'payloads', 'observe', 'simulate'],
  ...['audit', 'emptySubmit', 'testRequired', 'matrix', 'crud', 'purge'],
];

/** The calls that `steps`, `observe` and `simulate` hold, once their arguments have been read. */
export function innerCalls(action: string, args: unknown[]): unknown[][] {
  if (action === 'steps') return args as unknown[][];
  return action === 'observe' ? [args] : action === 'simulate' ? [args.slice(2)] : [];
}

export const usesActions = (script: string): boolean => /\b__(f|e2e)\b/.test(script);
