import type { Class } from '../resolve/values.ts';
import type { Expression } from '../syntax/nodes.ts';
import { shapeOf } from './expressions.ts';
import type { Shape } from './shapes.ts';
import { receiversOf } from './signals.ts';
import type { Walk } from './walk.ts';

/**
 * A receiver that hears every model picks its own with a test such as `if not issubclass(sender, Order): return`.
 * Gives that test's result; undefined for any other, so that both branches are read.
 */
export function testOfSender(test: Expression, walk: Walk): boolean | undefined {
  const { func } = walk.trace;
  const hearsAll =
    func && receiversOf(walk.tracer.resolver).some(({ listener, sender }) => listener === func && !sender);
  return hearsAll ? decide(test, walk) : undefined;
}

function decide(test: Expression, walk: Walk): boolean | undefined {
  if (test.kind === 'unary') return test.operator === 'not' ? negate(decide(test.value, walk)) : undefined;
  if (test.kind === 'call') {
    const [subject, type] = test.args.map(({ value }) => value);
    const isTypeTest = test.callee.kind === 'name' && /^is(instance|subclass)$/.test(test.callee.name);
    return isTypeTest && subject && type ? isOneOf(subject, type, walk, { exactly: false }) : undefined;
  }
  if (test.kind !== 'binary') return undefined;
  const { operator, left, right } = test;
  if (/^(==|is|in)$/.test(operator)) return isOneOf(left, right, walk, { exactly: true });
  if (/^(!=|is not|not in)$/.test(operator)) return negate(isOneOf(left, right, walk, { exactly: true }));
  if (operator !== 'and' && operator !== 'or') return undefined;
  const sides = [decide(left, walk), decide(right, walk)];
  const deciding = operator === 'or';
  return sides.includes(deciding) ? deciding : sides.includes(undefined) ? undefined : !deciding;
}

const negate = (truth?: boolean): boolean | undefined => (truth === undefined ? undefined : !truth);

function isOneOf(
  subject: Expression,
  types: Expression,
  walk: Walk,
  { exactly }: { exactly: boolean },
): boolean | undefined {
  const own =
    subject.kind === 'name' && /^(sender|instance)$/.test(subject.name) ? classOf(shapeOf(subject, walk)) : undefined;
  if (!own) return undefined;
  const given = shapeOf(types, walk);
  const classes = (given.kind === 'list' ? given.items : [given]).map(classOf);
  if (classes.includes(undefined)) return undefined;
  // A row that is held as its base class may be of any subclass.
  const possible = walk.tracer.resolver.classes.filter((cls) => cls.lineage.includes(own));
  const results = possible.map((cls) =>
    classes.some((one) => (exactly ? one === cls : one && cls.lineage.includes(one))),
  );
  return new Set(results).size === 1 ? results[0] : undefined;
}

function classOf(shape: Shape): Class | undefined {
  const value = shape.kind === 'value' ? shape.value : 'entity' in shape ? shape.entity.source : undefined;
  return value?.kind === 'class' ? value : undefined;
}
