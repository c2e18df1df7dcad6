import { RESPONSE } from '../framework/types.ts';
import type { Fn, Node } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import { childrenOf, classNamedBy } from '../php/walk.ts';

const OTHER_TYPE = /^(array|Inertia\\Response)$|\\(Json|Redirect|Streamed|BinaryFile)Response$/;
const OTHER_FUNCTION = /^(inertia|redirect|to_route|back)$/;

/** False where a handler's own text shows that it answers with data, a redirect or an Inertia page. */
export const mayReturnView = ({ returns, body }: Fn): boolean =>
  !OTHER_TYPE.test(returns?.name ?? '') && resultsOf(body).some(mayBeView);

const resultsOf = (node: Node | undefined): (Node | undefined)[] =>
  !node || node.kind === 'closure' ? [] : node.kind === 'return' ? [node.value] : childrenOf(node).flatMap(resultsOf);

function mayBeView(node: Node | undefined): boolean {
  if (!node || node.kind === 'array') return false;
  if (node.kind === 'new') return classNamedBy(node.class) === RESPONSE;
  if (node.kind !== 'call') return true;
  const { receiver, name } = node;
  if (!receiver) return !OTHER_FUNCTION.test(name);
  if (receiver.kind === 'class') return shortName(receiver.name) !== 'Inertia';
  if (receiver.kind !== 'call') return true;
  return receiver.name === 'response' && !receiver.receiver ? name !== 'json' : mayBeView(receiver);
}
