import type { Project } from '../loading/load.ts';
import { call } from '../machine/calls.ts';
import type { Machine } from '../machine/machine.ts';
import { ownMember } from '../machine/members.ts';
import { alternatives, isFunction, type Value } from '../machine/values.ts';
import type { Views } from './views.ts';

/** The files of the components that a value stands for, also through a loader or a module. */
export function componentFiles(machine: Machine, value: Value, depth = 0): string[] {
  return alternatives(value).flatMap((one) => {
    if (one.kind !== 'thing' || depth > 3) return [];
    if (one.component) return [one.component];
    const at = { file: one.closure?.file ?? '', line: 1 };
    const inner = isFunction(one) ? call(machine, one, { args: [], at }) : ownMember(machine, one, 'default');
    return inner ? componentFiles(machine, inner, depth + 1) : [];
  });
}

/** Tells a file that holds components from a plain script. */
export function componentTest({ machine }: Project, views: Views): (file: string) => boolean {
  return (file) => views.holds(file) || Boolean(machine.world.sources.get(file)?.isComponent);
}
