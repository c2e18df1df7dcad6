import type { Call, Fn, Node, PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { callsIn, classNamedBy, isThis, itemsOf, stringOf } from '../php/walk.ts';

const ASKS = /^(can|cannot|cant|allows|denies|check)$/;

/** The abilities that a handler or its form request demands, spelled as the `can` middleware is. */
export function checksOf(codebase: Codebase, handler: Fn | undefined, owner?: PhpClass): string[] {
  const demands: Call[] = [];
  const visited = new Set(handler ? [handler] : []);
  for (const fn of visited) {
    for (const statement of statementsIn(fn.body)) {
      const { kind } = statement;
      if (kind === 'branch' && statementsIn(statement.whenTrue).some(refuses)) demands.push(...asked(statement.test));
      if (kind !== 'call') continue;
      const helper = owner && isThis(statement.receiver) ? codebase.method(owner, statement.name) : undefined;
      if (helper) visited.add(helper.declaration);
      else if (statement.name === 'authorize') demands.push(statement);
      else if (/^(abort|throw)_(if|unless)$/.test(statement.name)) demands.push(...asked(statement.args[0]));
    }
  }
  for (const { type } of handler?.parameters ?? []) {
    const request = type?.name.endsWith('Request') ? codebase.find(type.name) : undefined;
    demands.push(...asked(request && codebase.method(request, 'authorize')?.declaration.body));
  }
  return demands.flatMap(({ args: [ability, subjects] }) => {
    const name = ability?.kind === 'classConstant' ? ability.name : stringOf(ability);
    return name ? `can:${[name, ...itemsOf(subjects).flatMap(subjectOf)].join(',')}` : [];
  });
}

/** Those that run whatever the conditions are. */
const statementsIn = (node: Node | undefined): Node[] =>
  node?.kind === 'block'
    ? node.body.flatMap(statementsIn)
    : node?.kind === 'try'
      ? statementsIn(node.body)
      : node
        ? [node]
        : [];

const refuses = (node: Node): boolean => node.kind === 'leave' || (node.kind === 'call' && node.name === 'abort');

const asked = (test: Node | undefined): Call[] =>
  callsIn(test).filter(({ name, receiver }) => receiver && ASKS.test(name));

function subjectOf(node: Node): string[] {
  if (node.kind === 'variable' || node.kind === 'property') return [node.name];
  const name = node.kind === 'call' && node.name === 'route' ? stringOf(node.args[0]) : classNamedBy(node);
  return name ? [shortName(name)] : [];
}
