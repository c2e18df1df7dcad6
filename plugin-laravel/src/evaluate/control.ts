import type { Branch, Foreach } from '../php/ast.ts';
import type { Evaluator } from './evaluator.ts';
import type { Frame } from './frame.ts';
import { assign } from './storage.ts';
import { Assumed, derive, Either, PhpArray, textOf, truthOf, UNKNOWN, type Value } from './values.ts';

export function branch(evaluator: Evaluator, { test, testText, whenTrue, whenFalse }: Branch, frame: Frame): Value {
  const tested = evaluator.evaluate(test, frame);
  const truth = truthOf(tested instanceof Assumed && testText === undefined ? tested.value : tested);
  if (truth !== undefined) {
    const value = evaluator.evaluate(truth ? whenTrue : whenFalse, frame);
    return tested instanceof Assumed && textOf(value) !== undefined ? derive([tested, value], (_, own) => own) : value;
  }
  const stops: Frame['stopped'][] = [];
  const values: Value[] = [];
  for (const arm of [whenTrue, whenFalse]) {
    evaluator.conditions.push(`${arm === whenTrue ? 'if' : 'unless'} ${testText ?? 'a condition holds'}`);
    values.push(evaluator.evaluate(arm, frame));
    evaluator.conditions.pop();
    stops.push(frame.stopped);
    frame.stopped = undefined;
  }
  frame.stopped = stops[0] && stops[1];
  return values[0] === values[1] ? (values[0] ?? null) : new Either(values);
}

export function loop(evaluator: Evaluator, { source, key, value, body }: Foreach, frame: Frame): Value {
  const list = evaluator.evaluate(source, frame);
  const rounds: [Value, Value][] =
    list instanceof PhpArray ? [...list.entries].map(([index, entry]) => [index, entry.value]) : [];
  const isKnown = list instanceof PhpArray && !list.incomplete;
  for (const [index, item] of isKnown ? rounds : [...rounds, [UNKNOWN, UNKNOWN] as const]) {
    if (key) assign(evaluator, key, index, frame);
    assign(evaluator, value, item, frame);
    if (evaluator.spend(frame)) evaluator.evaluate(body, frame);
    if (frame.stopped === 'return' && isKnown) break;
    frame.stopped = undefined;
  }
  return null;
}
