import { type ActionContext, type Answer, auditVerdict, count } from 'webscope/plugin';
import { type Island, readIslands } from './in-page.ts';

const PATIENCE_MS = 10_000;

export async function islands({ page }: ActionContext): Promise<Answer> {
  // Loaders of TypeScript rewrite `import()`, so it cannot stand in the function itself.
  const found = await page.evaluate<Island[]>(`(${readIslands})(${PATIENCE_MS}, (url) => import(url))`);
  if (found.length === 0) return { text: '0 islands on this page' };
  const hydrated = found.filter((island) => island.hydrated).length;
  const waiting = found.filter((island) => island.waiting).length;
  const failed = found.length - hydrated - waiting;
  const totals = [`${hydrated} hydrated`, waiting > 0 && `${waiting} waiting`, failed > 0 && `${failed} failed`];

  const repeats = new Map<string, number>();
  for (const line of found.map(islandLine)) repeats.set(line, (repeats.get(line) ?? 0) + 1);
  const lines = [
    `${failed > 0 ? 'FAIL ' : ''}${count(found.length, 'island')}: ${totals.filter(Boolean).join(', ')}`,
    ...[...repeats].map(([line, times]) => (times > 1 ? `${line} ×${times}` : line)),
  ];
  return { text: lines.join('\n'), verdict: auditVerdict(failed, waiting) };
}

function islandLine({ name, directive, hydrated, waiting, error }: Island): string {
  const cause = waiting ? `waiting ${waiting}` : (error ?? `still not after ${PATIENCE_MS / 1000} s; see the console`);
  return `${name} client:${directive} ${hydrated ? 'hydrated' : `not hydrated: ${cause}`}`;
}
