import type { Node } from '../php/ast.ts';

const TRUE_OF_NULL = /^(is_null|empty|blank|isNotFilled)$/;
const FALSE_OF_NULL = /^(isset|filled|is_(string|int|numeric|array|bool)|strlen|trim|input|get|post|query|validated)$/;

/** What a test gives when the value in it is null: `is_null($a)` is true, `$a === 'x'` false, `isFine($a)` unknown. */
export function resultForNull(test: Node): boolean | undefined {
  const negate = (result?: boolean) => (result === undefined ? undefined : !result);
  if (test.kind === 'variable' || test.kind === 'property' || test.kind === 'index') return false;
  if (test.kind === 'not') return negate(resultForNull(test.value));
  if (test.kind === 'assign') return resultForNull(test.value);
  if (test.kind === 'call') {
    // A second argument is a default, or another field.
    if (test.args.length !== 1 || test.args.some(({ kind }) => kind === 'binary' || kind === 'array')) return undefined;
    return TRUE_OF_NULL.test(test.name) || (FALSE_OF_NULL.test(test.name) ? false : undefined);
  }
  if (test.kind !== 'binary') return undefined;
  const { operator, left, right } = test;
  if (operator === '&&' || operator === '||') {
    const decisive = operator === '||';
    return [left, right].some((side) => resultForNull(side) === decisive) ? decisive : undefined;
  }
  const [subject, other] = left.kind === 'literal' ? [right, left] : [left, right];
  if (!/^[!=]==?$/.test(operator) || other.kind !== 'literal' || !isValue(subject)) return undefined;
  const isEqual = operator.length === 3 ? other.value === null : !other.value;
  return operator.startsWith('!') ? !isEqual : isEqual;
}

const isValue = (node: Node): boolean =>
  node.kind === 'call'
    ? /^(input|get|post|query|validated)$/.test(node.name) && node.args.length === 1
    : /^(variable|property|index)$/.test(node.kind);

/** Whether the code after this does not run. */
export function leaves(node: Node | undefined): boolean {
  if (node?.kind === 'block') return leaves(node.body.at(-1));
  return node?.kind === 'return' || node?.kind === 'leave' || (node?.kind === 'call' && node.name === 'abort');
}
