import { basename } from 'node:path';
import { ancestorsOf, type CodeSymbol } from './symbol.ts';

const bare = (name: string): string => name.replace(/^[$#](?=.)/, '');

/** The names in `App\Cart::add()`, `Cart.add`, `Cart#add`, `Cart@add` or `$cart->add`, outermost first. */
export function namesIn(query: string): string[] {
  const heading = /^#+ +(.+)/.exec(query)?.[1];
  const names = (heading ?? query.replace(/\(\)$/, '').replace(/^.*\\(?=.)/, '')).split(/::|->|[.#@]/);
  return names.map(bare).filter(Boolean);
}

/** A file's name up to its first dot, which stands for the component or module that it holds. */
export const stemOf = (file: string): string => basename(file).split('.')[0] ?? '';

/** The symbols of a file that a query names. Owners may be left out. */
export function symbolsNamed(query: string, file: string, symbols: CodeSymbol[], ignoreCase: boolean): CodeSymbol[] {
  const fold = (name: string) => (ignoreCase ? name.toLowerCase() : name);
  const wanted = namesIn(query).map(fold);
  const name = wanted.pop();
  const title = fold(query.replace(/^#+ +/, '').replaceAll('`', ''));
  const matches = symbols.filter((symbol) => {
    if (symbol.kind === 'heading' && fold(symbol.name) === title) return true;
    if (fold(bare(symbol.name)) !== name) return false;
    const owners = [stemOf(file), ...ancestorsOf(symbol).flatMap((owner) => namesIn(owner.name))].map(fold);
    return owners.reduce((found, owner) => found + Number(owner === wanted[found]), 0) === wanted.length;
  });
  // A constructor, or a Rust impl block, bears its type's name without being what was asked for.
  const proper = matches.filter(({ kind }) => kind !== 'constructor' && kind !== 'impl');
  return proper.length > 0 ? proper : matches;
}
