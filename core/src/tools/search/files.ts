import { count } from '../../api/answers.ts';
import { countsPerFolder } from './folders.ts';
import { withoutSecrets } from './masked-hits.ts';
import { pageOfRows, roomOf } from './paging.ts';
import { nothingFound, type Pattern } from './pattern.ts';
import { countHits } from './scan.ts';
import type { Scope } from './scope.ts';
import { inReadingOrder } from './standing.ts';

export async function countByFile(scope: Scope, pattern: Pattern, page: number): Promise<string> {
  const files = inReadingOrder(await withoutSecrets(scope, pattern, countHits(scope, pattern)));
  if (files.length === 0) return nothingFound(pattern, scope.label);
  const total = files.reduce((sum, entry) => sum + entry.count, 0);
  return pageOfRows(scope.call, {
    summary: `${count(total, 'hit')} in ${count(files.length, 'file')}. search {path} shows a file's.`,
    rows: files.map((entry) => `${entry.file}:${entry.count}`),
    overview: () => countsPerFolder(files, roomOf(scope.call) / 4),
    page,
  });
}

export async function listFiles(scope: Scope, page: number): Promise<string> {
  const files = inReadingOrder((await scope.list(['--files'])).map((file) => ({ file, count: 1 })));
  if (files.length === 0) return `No files${scope.label}.`;
  return pageOfRows(scope.call, {
    summary: `${count(files.length, 'file')}. read {file} opens one.`,
    rows: files.map(({ file }) => file),
    overview: () => countsPerFolder(files, roomOf(scope.call) / 4),
    page,
  });
}
