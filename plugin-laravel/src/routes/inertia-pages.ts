import type { Location, Route } from 'webscope/plugin';
import type { Call, Fn, Node, PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { argument, callsIn, childrenOf, isThis, returnedBy, stringOf } from '../php/walk.ts';

/** Inertia itself and Jetstream share these with every page. */
const ALWAYS_SHARED = ['errors', 'auth', 'jetstream', 'errorBags'];

/**
 * The Inertia pages that a handler renders, itself or through its controller's other methods.
 * `shared` is missing when the props that all pages get are not all known.
 */
export function pagesOf(
  codebase: Codebase,
  handler: Fn,
  controller: PhpClass | undefined,
  shared: string[] | undefined,
): Pick<Route, 'pages' | 'pageProps'> {
  const renders: (Location & { page: string; names?: string[] })[] = [];
  const visited = new Set([handler]);
  for (const fn of visited) {
    const calls = callsIn(fn.body);
    for (const call of calls) {
      const component = pageArgument(call);
      const given = component && argument(call.args, call.args.indexOf(component) + 1, 'props');
      // `->with()` or a macro may add more, also through a variable.
      const mayGrow = component && (calls.some(({ receiver }) => receiver === call) || isKept(fn.body, call));
      const isPlain = component && !mayGrow && call.args.includes(component) && call.receiver?.kind !== 'call';
      const names = isPlain ? (given ? keysOf(given) : []) : undefined;
      for (const page of namesIn(component)) renders.push({ file: fn.file, line: call.line, page, names });
      const helper = controller && isThis(call.receiver) ? codebase.method(controller, call.name) : undefined;
      if (helper) visited.add(helper.declaration);
    }
  }
  const pages = [...new Set(renders.map(({ page }) => page))];
  const pageProps = pages.flatMap((page) => {
    const [first, ...others] = renders.filter((render) => render.page === page);
    const all = [shared, first?.names, ...others.map(({ names }) => names)];
    return first && all.every((names) => names !== undefined) ? { ...first, names: [...new Set(all.flat())] } : [];
  });
  return { ...(pages.length > 0 && { pages }), ...(pageProps.length > 0 && { pageProps }) };
}

const isKept = (node: Node | undefined, call: Call): boolean =>
  node !== undefined &&
  (node.kind === 'assign' ? callsIn(node.value).includes(call) : childrenOf(node).some((child) => isKept(child, call)));

/** The props that middleware and providers give to every page; undefined when some are computed. */
export function sharedProps(codebase: Codebase): string[] | undefined {
  const files = codebase.files(codebase.filesWith('sharedProps'));
  const classes = files.flatMap((file) => file.classes);
  const inMiddleware = classes
    .filter(({ parent }) => /Inertia/.test(parent ?? ''))
    .flatMap(({ methods }) => methods.get('share') ?? [])
    .map((share) => keysOf(returnedBy(share)));
  const bodies = [
    ...files.map(({ body }) => body),
    ...classes.flatMap(({ methods }) => [...methods.values()].map(({ body }) => body)),
  ];
  const inCalls = bodies
    .flatMap((body) => callsIn(body))
    .filter(
      ({ name, receiver }) =>
        name.startsWith('share') && receiver && 'name' in receiver && /^inertia$/i.test(shortName(receiver.name)),
    )
    .map(({ args: [first] }) => propNamed(first) ?? keysOf(first));
  const all = [ALWAYS_SHARED, ...inMiddleware, ...inCalls];
  return all.every((names) => names !== undefined) ? all.flat() : undefined;
}

/** The props in an array, when all of its keys are written out. A key with dots makes a nested one. */
function keysOf(node: Node | undefined): string[] | undefined {
  let parts: (string[] | undefined)[] = [undefined];
  if (node?.kind === 'array') parts = node.items.map(({ key, value }) => (key ? propNamed(key) : keysOf(value)));
  else if (node?.kind === 'spread') parts = [keysOf(node.value)];
  else if (node?.kind === 'call' && node.name === 'compact') parts = node.args.map(propNamed);
  else if (node?.kind === 'call' && node.name === 'array_merge') parts = node.args.map(keysOf);
  else if (node?.kind === 'call' && node.name === 'share' && node.receiver?.kind === 'class') parts = [];
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

const propNamed = (node: Node | undefined): string[] | undefined => stringOf(node)?.split('.').slice(0, 1);

function pageArgument({ receiver, name, args }: Call): Node | undefined {
  const isFacade = receiver?.kind === 'class' && shortName(receiver.name) === 'Inertia';
  const isFactory = receiver?.kind === 'call' && receiver.name === 'inertia';
  if (receiver ? !((isFacade || isFactory) && (name === 'render' || name === 'modal')) : name !== 'inertia')
    return undefined;
  // Jetstream::inertia()->render() takes the request first.
  return argument(args, isFactory && receiver.receiver ? 1 : 0, 'component');
}

function namesIn(node: Node | undefined): string[] {
  if (node?.kind === 'branch') return [...namesIn(node.whenTrue), ...namesIn(node.whenFalse)];
  const name = stringOf(node);
  return name ? [name] : [];
}
