import type { Location } from 'webscope/plugin';
import type { Fn, Node } from '../php/ast.ts';
import type { Scope } from './scope.ts';
import type { Shape } from './shapes.ts';
import type { Tracer } from './tracer.ts';

/** One call, with what is known of its arguments. */
export interface Site {
  tracer: Tracer;
  scope: Scope;
  at: Location;
  name: string;
  /** Named arguments stand where they were written. */
  args: Shape[];
  nodes: Node[];
}

/** Runs each closure among the arguments with these parameters, and gives the first one's result. */
export function runCallbacks({ tracer, args }: Site, parameters: Shape[]): Shape {
  return args.flatMap((arg) => (arg?.kind === 'callback' ? [tracer.runCallback(arg, parameters)] : []))[0];
}

/** The arguments in the order of the parameters. */
export function arranged({ args, nodes }: Pick<Site, 'args' | 'nodes'>, { parameters }: Fn): Shape[] {
  if (!nodes.some(({ kind }) => kind === 'named')) return args;
  return parameters.map(({ name }, position) => {
    const named = nodes.findIndex((node) => node.kind === 'named' && node.name === name);
    return named >= 0 ? args[named] : nodes[position]?.kind === 'named' ? undefined : args[position];
  });
}
