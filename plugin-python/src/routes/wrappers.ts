import { library, type Made, shortName, type Value } from '../resolve/values.ts';

export interface Unwrapped {
  view?: Value;
  /** The `as_view(…)` call, for a class. */
  asView?: Made;
  /** The decorators that were called around it, outermost first. */
  wrappers: string[];
}

/** Finds the view inside `login_required(cache_page(60)(InvoiceList.as_view()))`. */
export function unwrapView(value: Value | undefined, wrappers: string[] = []): Unwrapped {
  if (value?.kind !== 'made') return { view: value, wrappers };
  if (value.by.kind === 'member' && value.by.name === 'as_view') return { view: value.by.of, asView: value, wrappers };
  if (value.by.kind === 'library' && value.by.name.endsWith('.as_view')) {
    return { view: library(value.by.name.slice(0, -'.as_view'.length)), asView: value, wrappers };
  }
  const [inner] = value.args;
  const isWrapper =
    value.by.kind !== 'class' && inner && ['function', 'made', 'library', 'unknown'].includes(inner.kind);
  return isWrapper ? unwrapView(inner, [...wrappers, shortName(value)]) : { view: value, wrappers };
}
