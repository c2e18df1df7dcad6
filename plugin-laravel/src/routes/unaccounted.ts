import { at, type Gap } from 'webscope/plugin';
import type { Call, Node, PhpFile } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { callsIn } from '../php/walk.ts';

const DECLARES = /^(get|post|put|patch|delete|any|match|view|inertia|livewire|(api)?(resource|singleton)s?)$/i;
const WEB_ROUTE_FILE = /(^|\/)routes\/(?!(console|channels|breadcrumbs)\.php)/i;
/** The framework's classes, by their full names or their aliases. */
const FRAMEWORK = /^Illuminate\\|^(Auth|App|Artisan|Config|DB|Event|Gate|Log|RateLimiter|Redirect|Schedule|URL|View)$/;

export const isFacade = (className: string): boolean =>
  shortName(className) === 'Route' && !className.endsWith('Routing\\Route');

/** The calls in a loaded file that may register routes, and that the router never `heard` of. */
export function unaccountedRegistrations(codebase: Codebase, source: PhpFile, heard: Set<string>): Gap[] {
  const { file, body, classes } = source;
  const inMethods = classes.flatMap(({ methods }) => [...methods.values()].flatMap((method) => callsIn(method.body)));
  const statements = new Set(WEB_ROUTE_FILE.test(file) ? statementsIn(body).map(firstCallOf) : []);
  const atTop = new Set(callsIn(body));
  return [...atTop, ...inMethods].flatMap((call) => {
    const { receiver, name, line } = call;
    if (receiver?.kind !== 'class') return [];
    const gap = { file, line, reason: `${shortName(receiver.name)}::${name}()`, unread: true };
    // A method or a macro that nothing calls declares nothing.
    if (isFacade(receiver.name))
      return atTop.has(call) && DECLARES.test(name) && !heard.has(at(gap)) && !isInMacro(atTop, call) ? gap : [];
    if (codebase.find(receiver.name) || /^(Auth|Volt)$/.test(shortName(receiver.name))) return [];
    return name === 'routes' || (statements.has(call) && !FRAMEWORK.test(receiver.name)) ? gap : [];
  });
}

const isInMacro = (calls: Set<Call>, inner: Call): boolean =>
  [...calls].some((call) => call.name === 'macro' && callsIn(call).includes(inner));

/** The calls that stand alone, and so are made for their effect: at the top, under conditions, and in groups. */
function statementsIn(node: Node | undefined): Call[] {
  if (node?.kind === 'block') return node.body.flatMap(statementsIn);
  if (node?.kind === 'branch') return [node.whenTrue, node.whenFalse].flatMap(statementsIn);
  if (node?.kind === 'foreach') return statementsIn(node.body);
  if (node?.kind !== 'call') return [];
  const group = node.name === 'group' ? node.args.at(-1) : undefined;
  return [node, ...(group?.kind === 'closure' ? statementsIn(group.fn.body) : [])];
}

const firstCallOf = (call: Call): Call => (call.receiver?.kind === 'call' ? firstCallOf(call.receiver) : call);
