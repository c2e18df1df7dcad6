import type { Call, Node, PhpFile } from '../php/ast.ts';
import { firstArgumentOf } from '../php/files-naming.ts';
import { BINDS, BY_INDEX, TAKES_LIST } from '../php/leads.ts';
import { shortName } from '../php/names.ts';
import { argument, childrenOf, classNamedBy, stringOf } from '../php/walk.ts';

export interface Binding {
  /** The class or the key that the container gives instead. */
  target?: string;
  /** It may give another, by a condition, by who asks, or through a decorator. */
  varies?: boolean;
}

const IN_LIST = String.raw`(\$(bindings|singletons)\s*=|${TAKES_LIST}\()[^]*?[\])]\s*;(?=\s*($|\}|//))`;
const UNDER_ALIAS = String.raw`\buse\s[\s\w\\{},]*\sas\s[\s\w\\{},]*`;
const AFTER_FIRST_ARGUMENT = String.raw`\balias\([^;]*|\babstract\s*:[^,;]*`;

/** The passages of such a file in which the names that it binds may stand. */
export const KEYS = new RegExp(
  [firstArgumentOf(`${BINDS}|instance|extend|needs`), AFTER_FIRST_ARGUMENT, BY_INDEX, IN_LIST, UNDER_ALIAS].join('|'),
  'gim',
);

const RUNS_AT_START = /Provider\.php$|(^|\/)bootstrap\//;
const [IS_BIND, IS_LIST] = [new RegExp(`^${BINDS}$`), new RegExp(`^${TAKES_LIST}$`)];

export function bindingsIn(file: PhpFile | undefined): Map<string, Binding> {
  const bindings = new Map<string, Binding>();

  function add(name: string | undefined, { target, varies }: Binding): void {
    if (!name || !(target || varies)) return;
    const known = bindings.get(name);
    const differs = Boolean(target && known?.target && target !== known.target);
    bindings.set(name, { target: target ?? known?.target, varies: varies || known?.varies || differs });
  }

  function bind(key: Node | undefined, value: Node | undefined): void {
    // `bind(fn (): Billing => new Cards)`
    if (key?.kind === 'closure') add(key.fn.returns?.name, madeBy(key, false));
    else add(nameIn(key), madeBy(value, stringOf(key) !== undefined));
  }

  /** A command or a middleware swaps in an object for its own run. */
  function setObject(key: Node | undefined, value: Node | undefined): void {
    if (!file || RUNS_AT_START.test(file.file)) bind(key, value);
    else add(nameIn(key), { varies: (madeBy(value, false).target ?? nameIn(key)) !== nameIn(key) });
  }

  function bindAll(list: Node | undefined): void {
    for (const { key, value } of list?.kind === 'array' ? list.items : []) bind(key ?? value, value);
  }

  function readCall({ name, receiver, args }: Call): void {
    const key = argument(args, 0, 'abstract');
    if (IS_BIND.test(name) && (receiver?.kind !== 'class' || isContainer(receiver)))
      bind(key, argument(args, 1, 'concrete'));
    else if (IS_LIST.test(name)) bindAll(args[0]?.kind === 'named' ? args[0].value : args[0]);
    else if (name === 'needs') add(nameIn(key), { varies: true });
    else if (!isContainer(receiver)) return;
    else if (name === 'instance') setObject(key, argument(args, 1, 'instance'));
    else if (name === 'alias') bind(argument(args, 1, 'alias'), key);
    else if (name === 'extend') add(nameIn(key), { varies: true });
  }

  function read(node: Node | undefined): void {
    if (!node) return;
    for (const child of childrenOf(node)) read(child);
    if (node.kind === 'call') readCall(node);
    else if (node.kind === 'assign' && node.target.kind === 'index' && isContainer(node.target.object))
      setObject(node.target.index, node.value);
  }

  const { body, functions = [], classes = [] } = file ?? {};
  read(body);
  for (const fn of [...functions, ...classes.flatMap(({ methods }) => [...methods.values()])]) read(fn.body);
  for (const { properties } of classes)
    for (const name of ['bindings', 'singletons']) bindAll(properties.get(name)?.value);
  return bindings;
}

const isContainer = (node: Node | undefined): boolean =>
  node !== undefined && 'name' in node && /^(app|container|getInstance)$/i.test(shortName(node.name));

/** A class or a key, also as in `app(Cards::class)`. */
function nameIn(node: Node | undefined): string | undefined {
  if (node?.kind !== 'call') return stringOf(node) ?? classNamedBy(node);
  const resolves = node.receiver
    ? /^make(With)?$/.test(node.name) || (node.name === 'get' && isContainer(node.receiver))
    : /^(app|resolve)$/.test(node.name);
  return resolves ? nameIn(argument(node.args, 0, 'abstract')) : undefined;
}

function madeBy(value: Node | undefined, isForKey: boolean): Binding {
  const inside = value?.kind === 'closure' ? nodesIn(value.fn.body) : undefined;
  const assignedTo = (name: string) =>
    inside?.flatMap((node) =>
      node.kind === 'assign' && node.target.kind === 'variable' && node.target.name === name ? node.value : [],
    ) ?? [];
  const results = (inside?.flatMap((node) => (node.kind === 'return' ? [node.value] : [])) ?? [value])
    .flatMap((node) => (node?.kind === 'variable' ? assignedTo(node.name) : [node]))
    .flatMap(sidesOf);
  const targets = new Set(results.map(nameIn));
  const target = [...targets].findLast(Boolean);
  // A class still stands for itself, but a key says nothing of what a factory makes.
  const isFromFactory = isForKey && results.some((node) => node?.kind === 'call' && node.receiver?.kind === 'class');
  return { target, varies: target ? targets.size > 1 : isFromFactory };
}

/** Without those of inner closures. */
const nodesIn = (node: Node | undefined): Node[] =>
  !node || node.kind === 'closure' ? [] : [node, ...childrenOf(node).flatMap(nodesIn)];

function sidesOf(node: Node | undefined): (Node | undefined)[] {
  if (node?.kind === 'branch') return [node.whenTrue, node.whenFalse].flatMap(sidesOf);
  // A `match` may throw, or have no default.
  return node?.kind === 'leave' || node?.kind === 'block' ? [] : [node];
}
