import { posix } from 'node:path';
import type { Context, Gap, Location } from 'webscope/plugin';
import type { Value } from '../code/evaluator.ts';
import { findScript } from '../package.ts';
import type { Config } from './config.ts';
import { type Site, withBase } from './site.ts';

export interface Action extends Location {
  /** Dotted: `newsletter.subscribe`. */
  name: string;
  /** Its schema. */
  input: Value;
}

export const actionPath = (config: Config, name: string): string => withBase(config, `/_actions/${name}`);

export const findActionsFile = ({ files }: Context, { srcDir }: Config) =>
  findScript(files, posix.join(srcDir, 'actions'), posix.join(srcDir, 'actions/index'));

export async function readActions(
  context: Context,
  { config, modules, evaluator }: Site,
): Promise<{ actions: Action[]; gaps: Gap[] }> {
  const file = await findActionsFile(context, config);
  if (!file) return { actions: [], gaps: [] };
  const module = await modules.load(file);
  const actions: Action[] = [];
  const gaps = modules.gapsOf(module);

  function collect(written: Value, path: string[], place: Location): void {
    const value = evaluator.evaluate(written);
    const { expr, scope } = value;
    if (
      expr.kind === 'call' &&
      expr.args[0] &&
      evaluator.externalName({ expr: expr.callee, scope }) === 'astro:actions defineAction'
    ) {
      const input = evaluator.member({ expr: expr.args[0], scope }, 'input');
      actions.push({ name: path.join('.'), file: scope.module.file, line: expr.line, input });
      return;
    }
    const { fields, complete } = evaluator.fields(value);
    if (!complete || path.length > 8)
      gaps.push({ ...place, reason: `${['server', ...path].join('.')} is computed, so actions may be missing` });
    if (path.length > 8) return;
    for (const field of fields) collect(field.value, [...path, field.name], { file: field.file, line: field.line });
  }

  const server = evaluator.exported(module, 'server');
  if (server) collect(server, [], { file, line: module.exports.get('server')?.line ?? 1 });
  return { actions, gaps };
}
