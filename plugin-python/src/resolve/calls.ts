import { either } from './branches.ts';
import { callBuiltin } from './builtins.ts';
import { methodOf } from './classes.ts';
import { callEnvironment } from './environment.ts';
import { evaluate } from './expressions.ts';
import type { Frame } from './frame.ts';
import { hookImplementations } from './hooks.ts';
import { callMethod } from './methods.ts';
import { callPattern } from './patterns.ts';
import { runBlock } from './statements.ts';
import {
  type Arguments,
  type Class,
  dict,
  type Func,
  list,
  type Made,
  NONE,
  shortName,
  UNKNOWN,
  type Value,
} from './values.ts';

const DEEPEST_CALL = 12;

export function call(callee: Value, given: Arguments, line: number, frame: Frame): Value {
  const record = (): Made => {
    const { file, resolver } = frame.scope;
    const made: Made = {
      kind: 'made',
      by: callee,
      args: given.args,
      kwargs: given.kwargs,
      attributes: new Map(),
      calls: [],
      file,
      line,
      condition: frame.condition,
    };
    resolver.addMade(made);
    let receiver = callee;
    // `app.router.add_route(…)` is still a call on `app`.
    while (receiver.kind === 'member') receiver = receiver.of;
    if (receiver.kind === 'made') receiver.calls.push(made);
    return made;
  };
  const matched = callPattern(callee, given);
  if (matched) return matched;
  switch (callee.kind) {
    case 'function': {
      const result = invoke(callee, given, frame);
      // `staff_only(view)` gives an inner function. The call itself says more: which view, and what wraps it.
      const [wrapped] = given.args;
      const wraps = result.kind === 'function' && result.scope.parent && wrapped && isCallable(wrapped);
      return wraps ? record() : result;
    }
    case 'class':
      return construct(callee, record(), frame);
    case 'generic':
      return call(callee.base, given, line, frame);
    case 'library':
      if (callee.name === 'builtins.super') return Object.assign(record(), { args: superArguments(frame) });
      return callBuiltin(callee.name, given, frame) ?? callEnvironment(callee, given, frame) ?? record();
    case 'member':
      if (callee.name === '__init__' && callee.of.kind === 'made') {
        // What a subclass passes up is what the library class was really built with.
        Object.assign(callee.of, given);
        return NONE;
      }
      for (const func of hookImplementations(callee, frame.scope.resolver)) invoke(func, given, frame);
      return callMethod(callee, given, line, frame) ?? callEnvironment(callee, given, frame) ?? record();
    case 'made':
      return callEnvironment(callee, given, frame) ?? record();
    default:
      return UNKNOWN;
  }
}

const isCallable = (value: Value): boolean =>
  value.kind === 'function' ||
  (value.kind === 'made' &&
    (shortName(value) === 'as_view' || (value.args[0] !== undefined && isCallable(value.args[0]))));

function superArguments({ stack }: Frame): Value[] {
  const { owner, self } = stack.at(-1) ?? {};
  return owner && self ? [owner, self] : [];
}

function construct(cls: Class, instance: Made, frame: Frame): Made {
  const initializer = methodOf(cls, '__init__');
  const { args, kwargs } = instance;
  if (initializer) invoke({ ...initializer, self: instance }, { args, kwargs }, { ...frame, unlikely: false });
  // Data classes and Pydantic models keep their keywords.
  else for (const [name, value] of kwargs) instance.attributes.set(name, value);
  return instance;
}

/** Follows a project function with these arguments. */
export function invoke(func: Func, { args, kwargs }: Arguments, caller: Frame): Value {
  const { stack, budget } = caller;
  if (stack.length >= DEEPEST_CALL || stack.some(({ node }) => node === func.node)) return UNKNOWN;
  if (--budget.calls < 0) {
    const reason = `too many calls at import time to follow ${func.name}`;
    const { gaps } = func.scope.resolver;
    if (gaps.at(-1)?.reason !== reason) gaps.push({ file: func.file, line: func.line, reason });
    return UNKNOWN;
  }
  const frame: Frame = {
    ...caller,
    scope: func.scope.child(),
    defining: undefined,
    stack: [...stack, func],
    results: [],
  };
  const positional = func.self ? [func.self, ...args] : [...args];
  const keywords = new Map(kwargs);
  for (const { name, gathers, fallback } of func.node.parameters) {
    let value: Value | undefined;
    if (gathers) value = gathers === '*' ? list(positional.splice(0)) : dict(keywords);
    else value = keywords.get(name) ?? positional.shift() ?? (fallback && evaluate(fallback, frame));
    keywords.delete(name);
    frame.scope.names.set(name, value ?? UNKNOWN);
  }
  if (!runBlock(func.node.body, frame)) frame.results.push(NONE);
  return either(frame.results);
}
