import type { Statement } from '../syntax/nodes.ts';
import { print } from '../syntax/print.ts';
import { evaluate, evaluateIn } from './expressions.ts';
import type { Frame } from './frame.ts';
import { truthOf } from './operators.ts';
import { addRival } from './rivals.ts';
import type { Binding } from './scope.ts';
import { type Exit, runBlock } from './statements.ts';
import { assume, assumptionOf, list, shortName, UNKNOWN, type Value } from './values.ts';

/**
 * An `if` that the source decides runs one branch. Any other runs both, so that no route is dropped;
 * where a default setting decides it, that branch's values win and are marked as assumed.
 */
export function runIf({ test, body, otherwise }: Extract<Statement, { kind: 'if' }>, frame: Frame): Exit {
  const tested = evaluate(test, frame);
  if (shortName(tested) === 'TYPE_CHECKING') {
    bindForHints(body, frame);
    return runBlock(otherwise, frame);
  }
  const truth = truthOf(tested);
  const assumed = assumptionOf(tested);
  if (truth !== undefined && !assumed) return runBlock(truth ? body : otherwise, frame);

  const { scope } = frame;
  const before = scope.names;
  const follow = (block: Statement[], when: boolean) => {
    const unlikely = truth === !when;
    const results: Value[] = [];
    scope.names = new Map(before);
    const condition = `${when ? 'only if' : 'unless'} ${print(test)}`;
    const undecided = frame.undecided || truth === undefined;
    const exit = runBlock(block, { ...frame, results, condition, undecided, unlikely: frame.unlikely || unlikely });
    if (!unlikely) frame.results.push(...results.map((result) => assume(result, assumed)));
    return { names: scope.names, exit };
  };
  const [whenTrue, whenFalse] = [follow(body, true), follow(otherwise, false)];
  const [likely, other] = truth === false ? [whenFalse, whenTrue] : [whenTrue, whenFalse];

  if (likely.exit || other.exit) {
    scope.names = likely.exit ? other.names : likely.names;
    // A guard that refuses the default settings says that they get set, not that the app never starts.
    return other.exit && likely.exit ? likely.exit : assumed && likely.exit !== 'raise' ? likely.exit : undefined;
  }
  scope.names = likely.names;
  for (const [name, binding] of other.names) {
    const preferred = likely.names.get(name);
    if (preferred === binding) continue;
    scope.names.set(name, preferred ? merge(preferred, binding, assumed) : binding);
    if (typeof preferred === 'object' && preferred.kind === 'dict' && typeof binding === 'object')
      for (const [key, value] of binding.kind === 'dict' ? binding.entries : [])
        addRival(preferred, key, value, test.line, { ...frame, unlikely: frame.unlikely || truth !== undefined });
  }
  return undefined;
}

/** Names that only type hints use. They often close an import cycle, so none is followed until a hint needs it. */
function bindForHints(body: Statement[], { scope }: Frame): void {
  for (const statement of body) {
    if (statement.kind === 'import' && statement.member !== '*') scope.resolver.bindImport(statement, scope);
    if (statement.kind !== 'assign') continue;
    const {
      targets: [target],
      value,
    } = statement;
    if (target?.kind === 'name' && value) scope.names.set(target.name, () => evaluateIn(value, scope));
  }
}

function merge(likely: Binding, other: Binding, assumed?: string): Binding {
  if (typeof likely === 'function' || typeof other === 'function') return likely;
  if (likely.kind === 'list' && other.kind === 'list' && [...likely.items, ...other.items].some(isNotConstant)) {
    return list([...new Set([...likely.items, ...other.items])]);
  }
  return assumed ? assume(likely, assumed) : either([likely, other]);
}

const isNotConstant = ({ kind }: Value) => kind !== 'constant';

/** One of several values. Constants that differ are not guessed between. */
export function either(values: Value[]): Value {
  const [first = UNKNOWN] = values;
  const structured = values.find(({ kind }) => kind !== 'constant' && kind !== 'unknown');
  if (structured && structured.kind !== 'member') return structured;
  const agrees = (value: Value) =>
    value.kind === 'constant' && first.kind === 'constant' && value.value === first.value;
  return values.length === 1 || values.every(agrees) ? first : UNKNOWN;
}
