import type { Location } from 'webscope/plugin';
import type { Evaluator } from '../evaluate/evaluator.ts';
import { newFrame } from '../evaluate/frame.ts';
import { type Entry, Instance, optionsOf, PhpArray, type Value } from '../evaluate/values.ts';
import type { Node } from '../php/ast.ts';
import { childrenOf, isThis } from '../php/walk.ts';
import type { Validation } from '../tracer/scope.ts';
import { exactText } from '../tracer/shapes.ts';

export interface FieldRules extends Location {
  field: string;
  value: Value;
}

/** The rules that a validation may apply, field by field. */
export function evaluateRules(evaluator: Evaluator, { rules, scope, file, line }: Validation): FieldRules[] {
  const frame = newFrame(scope.file, {
    self: scope.self,
    static: scope.static,
    this: scope.static && new Instance(scope.static),
  });
  for (const [name, shape] of scope.variables) {
    const known = exactText(shape);
    if (known !== undefined) frame.variables.set(name, known);
  }
  evaluator.evaluate(keepAssignments(scope.fn?.body, variablesBehind(scope.fn?.body, rules)), frame);
  const expression = rules.kind === 'named' ? rules.value : rules;
  // A method's every `return` counts, not just its last.
  const isOwnMethod = expression.kind === 'call' && isThis(expression.receiver) && expression.args.length === 0;
  const results = (isOwnMethod && frame.this && evaluator.results(frame.this, expression.name)) || [
    evaluator.evaluate(expression, frame),
  ];
  const arrays = results.flatMap(optionsOf).filter((result) => result !== null);
  if (arrays.some((array) => !(array instanceof PhpArray) || array.incomplete))
    evaluator.gap({ file, line }, 'computed rules');
  return arrays.flatMap((array) =>
    [...(array instanceof PhpArray ? array.entries : [])].flatMap(([field, entry]) =>
      variants(entry).flatMap(({ value, at }) =>
        optionsOf(value).map((option) => ({ field: String(field), value: option, ...(at ?? { file, line }) })),
      ),
    ),
  );
}

const variants = (entry: Entry): Entry[] => [...(entry.otherwise ? variants(entry.otherwise) : []), entry];

function variablesIn(node: Node | undefined, found = new Set<string>()): Set<string> {
  if (node?.kind === 'variable') found.add(node.name);
  // A closure is a custom rule, whatever it uses.
  else if (node && node.kind !== 'closure') for (const child of childrenOf(node)) variablesIn(child, found);
  return found;
}

const assignedBy = (target: Node): string | undefined =>
  target.kind === 'index' ? assignedBy(target.object) : target.kind === 'variable' ? target.name : undefined;

/** The variables that the rules are made from. */
function variablesBehind(body: Node | undefined, rules: Node): Set<string> {
  const needed = variablesIn(rules);
  for (let size = -1; size < needed.size; ) {
    size = needed.size;
    variablesIn(keepAssignments(body, needed), needed);
  }
  return needed;
}

/** The body, cut down to what assigns these variables. */
function keepAssignments(node: Node | undefined, variables: Set<string>): Node | undefined {
  switch (node?.kind) {
    case 'assign':
      return variables.has(assignedBy(node.target) ?? '') ? node : undefined;
    case 'block': {
      const body = node.body.flatMap((statement) => keepAssignments(statement, variables) ?? []);
      return body.length > 0 ? { kind: 'block', body } : undefined;
    }
    case 'branch': {
      const [whenTrue, whenFalse] = [
        keepAssignments(node.whenTrue, variables),
        keepAssignments(node.whenFalse, variables),
      ];
      return whenTrue || whenFalse ? { ...node, test: { kind: 'block', body: [] }, whenTrue, whenFalse } : undefined;
    }
    case 'foreach': {
      const body = keepAssignments(node.body, variables);
      return body && { ...node, body };
    }
    case 'try':
      return keepAssignments(node.body, variables);
    default:
      return undefined;
  }
}
