import { count } from '../../api/answers.ts';
import type { Host } from '../../host/host.ts';
import { catalogue, declaresWrites, type Runnable } from './catalogue.ts';

const headline = ({ name, usage, description }: Runnable) =>
  `${[name, usage].filter(Boolean).join(' ')}: ${description}`;

export function overview(host: Host): string {
  const runnables = catalogue(host);
  const summary =
    runnables.length > 0
      ? `${count(runnables.length, 'script')}. "help NAME" gives one's usage.`
      : 'No scripts. Add plugins or scripts to the manifest.';
  return [
    summary,
    // Faults come first, so that a low token_limit never cuts them off.
    ...host.problems.map((problem) => `Problem: ${problem}`),
    ...host.warnings.map((warning) => `Warning: ${warning}`),
    ...runnables.map((runnable) => headline(runnable) + (declaresWrites(runnable) ? ' (may write)' : '')),
    ...(host.trusted ? [] : ['No manifest, so nothing here runs project code. "webscope --init" writes one.']),
  ].join('\n');
}

export function usageOf(runnable: Runnable): string {
  const { details, rejects = [], writes } = runnable;
  const when = Array.isArray(writes) ? `with ${writes.join(', ')}` : 'always';
  return [
    headline(runnable),
    details,
    rejects.length > 0 && `Refused: ${rejects.join(', ')}`,
    declaresWrites(runnable) && `Needs run_write and WEBSCOPE_WRITE=1 ${when}`,
  ]
    .filter(Boolean)
    .join('\n');
}
