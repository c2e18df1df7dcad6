import { count } from '../../api/answers.ts';
import { CHARACTERS_PER_TOKEN } from '../../host/answer.ts';
import type { Call } from '../../host/call.ts';

/** The characters that an answer may take, less some for the host's notes. */
export const roomOf = (call: Call): number =>
  Math.floor(call.host.settings.manifest.token_limit * CHARACTERS_PER_TOKEN * 0.95);

export function checkPage(page: number, pages: number): void {
  if (page > pages) throw new Error(`There is no page ${page}: this search has ${count(pages, 'page')}.`);
}

export const pageNote = (page: number, pages: number): string =>
  `Page ${page} of ${pages}${page < pages ? `; page:${page + 1} has more` : ''}.`;

const MOST_ROWS = 100;
/** Characters kept free for the summary. */
const SUMMARY = 160;

/** One page of a list under its summary. `overview` leads the first of several pages. */
export function pageOfRows(
  call: Call,
  { summary, rows, page, overview }: { summary: string; rows: string[]; page: number; overview?: () => string },
): string {
  const room = roomOf(call) - SUMMARY;
  const fitsWhole = rows.length <= MOST_ROWS && rows.join('\n').length <= room;
  const lead = fitsWhole ? undefined : overview?.();
  const starts = [0];
  let used = lead?.length ?? 0;
  for (const [index, row] of rows.entries()) {
    const onPage = index - (starts.at(-1) ?? 0);
    if (onPage === MOST_ROWS || (onPage > 0 && used + row.length > room)) {
      starts.push(index);
      used = 0;
    }
    used += row.length + 1;
  }
  checkPage(page, starts.length);
  const heading = starts.length === 1 ? summary : `${summary} ${pageNote(page, starts.length)}`;
  return [heading, ...(page === 1 && lead ? [lead] : []), ...rows.slice(starts[page - 1], starts[page])].join('\n');
}
