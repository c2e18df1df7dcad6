import type { Assignment, ClassDefinition, Expression, Statement } from '../syntax/nodes.ts';
import { runIf } from './branches.ts';
import { call, invoke } from './calls.ts';
import { inherited, linearize } from './classes.ts';
import { evaluate, evaluateArguments, iterate } from './expressions.ts';
import type { Frame } from './frame.ts';
import { operate } from './operators.ts';
import { setEntry } from './rivals.ts';
import { type Class, constant, type Func, list, NO_KEYWORDS, NONE, scalarOf, UNKNOWN, type Value } from './values.ts';

/** How a block ended early. */
export type Exit = 'return' | 'raise' | 'continue' | undefined;

export function runBlock(body: Statement[], frame: Frame): Exit {
  for (const statement of body) {
    const exit = run(statement, frame);
    if (exit) return exit;
  }
  return undefined;
}

function run(statement: Statement, frame: Frame): Exit {
  const { scope } = frame;
  switch (statement.kind) {
    case 'import':
      scope.resolver.bindImport(statement, scope);
      return;
    case 'assign':
      runAssignment(statement, frame);
      return;
    case 'def': {
      const { name, line } = statement;
      const owner = frame.defining;
      // A method does not see the names of its class's body.
      const outer = owner?.scope.parent ?? scope;
      const func: Func = {
        kind: 'function',
        name,
        node: statement,
        scope: outer,
        owner,
        decorators: [],
        file: scope.file,
        line,
      };
      // `@total.setter` adds to the property; it does not replace the getter.
      const isSetter = statement.decorators.some((node) => node.kind === 'attribute' && node.name === 'setter');
      decorate(func, frame);
      scope.names.set(isSetter ? `${name}.setter` : name, func);
      return;
    }
    case 'class':
      defineClass(statement, frame);
      return;
    case 'expression':
      if (statement.value) evaluate(statement.value, frame);
      return;
    case 'return':
      frame.results.push(statement.value ? evaluate(statement.value, frame) : NONE);
      return 'return';
    case 'raise':
    case 'continue':
      return statement.kind;
    case 'if':
      return runIf(statement, frame);
    case 'for':
      for (const item of iterate(statement.source, frame)) {
        bind(statement.target, item, frame);
        if (runBlock(statement.body, frame) === 'return' && item.kind !== 'unknown') return 'return';
      }
      return;
    case 'try': {
      const exit = runBlock(statement.body, frame);
      return exit === 'raise' ? runBlock(statement.handlers, frame) : exit;
    }
  }
}

function runAssignment(statement: Assignment, frame: Frame): void {
  const { targets, operator } = statement;
  const value = statement.value && evaluate(statement.value, frame);
  for (const target of targets) {
    if (target.kind === 'name' && !operator) frame.scope.declare(target.name, statement);
    if (!value) continue;
    const before = operator ? evaluate(target, frame) : undefined;
    if (before?.kind === 'list' && operator === '+')
      before.items.push(...(value.kind === 'list' ? value.items : [value]));
    else bind(target, before && operator ? operate(operator, before, value) : value, frame);
  }
}

export function bind(target: Expression, value: Value, frame: Frame): void {
  // `router.urls` and `i18n_patterns(…)` are lists, which the module may go on to append to.
  const isLibraryList = target.kind === 'name' && target.name === 'urlpatterns' && value.kind !== 'list';
  if (target.kind === 'name') frame.scope.names.set(target.name, isLibraryList ? list([value]) : value);
  else if (target.kind === 'list') {
    const items = value.kind === 'list' && value.items.length === target.items.length ? value.items : [];
    for (const [index, item] of target.items.entries()) bind(item, items[index] ?? UNKNOWN, frame);
  } else if (target.kind === 'attribute' && !frame.unlikely) {
    const owner = evaluate(target.object, frame);
    if (owner.kind === 'made') owner.attributes.set(target.name, value);
    if (owner.kind === 'class') owner.scope.names.set(target.name, value);
  } else if (target.kind === 'index' && target.index[0]) {
    const owner = evaluate(target.object, frame);
    const key = scalarOf(evaluate(target.index[0], frame));
    if (owner.kind !== 'dict') return;
    if (key !== undefined) setEntry(owner, String(key), value, target.line, frame);
    else if (!frame.unlikely) owner.open = true;
  }
}

function defineClass(node: ClassDefinition, frame: Frame): void {
  const { name, line } = node;
  const { args, kwargs: keywords } = evaluateArguments(node.args, frame);
  const bases = args.map((base) => (base.kind === 'generic' ? base.base : base));
  const scope = frame.scope.child();
  const cls: Class = {
    kind: 'class',
    name,
    node,
    scope,
    bases,
    keywords,
    decorators: [],
    lineage: [],
    libraryBases: undefined,
    file: scope.file,
    line,
  };
  cls.lineage = linearize(cls);
  scope.names.set('__name__', constant(name));
  runBlock(node.body, { ...frame, scope, defining: cls });
  // A base class may change each subclass, as by putting a prefix before its table's name.
  const hook = inherited(cls, '__init_subclass__', cls);
  if (hook?.kind === 'function') invoke({ ...hook, self: cls }, { args: [], kwargs: keywords }, frame);
  decorate(cls, frame);
  frame.scope.names.set(name, cls);
  if (frame.stack.length === 0 && !frame.defining) scope.resolver.addClass(cls);
}

/** Decorators are followed for what they register. The name keeps meaning the definition, which is what a reader wants. */
function decorate(target: Func | Class, frame: Frame): void {
  for (const node of target.node.decorators) {
    const decorator = evaluate(node, frame);
    // A decorator factory of the project returns an inner function, whose name says nothing.
    target.decorators.push(
      decorator.kind === 'function' && node.kind === 'call' ? evaluate(node.callee, frame) : decorator,
    );
    call(decorator, { args: [target], kwargs: NO_KEYWORDS }, node.line, frame);
  }
}
