import { listOf, quote } from '../../actions/wording.ts';
import type { FoundRow } from '../../page/protocol.ts';
import { mentions } from '../../page/vocabulary/index.ts';
import { Defect } from '../findings.ts';
import { outcomeOf } from '../write.ts';
import type { Removal } from './row-actions.ts';

/** Times and counts move by themselves. */
const lookOf = ({ cells, controls }: FoundRow) =>
  [...cells, ...controls.map(({ name }) => name)].join().replace(/\d/g, '');

/** Why a row is still there. It is a defect only if the app took the whole request, or crashed on it. */
export function stillThere(
  { told, notice, write, broken, thrown, isComplete }: Removal,
  before: FoundRow,
  after: FoundRow,
): Error {
  const outcome = outcomeOf(write, broken);
  const isSameView = after.neighbours.length === before.neighbours.length - 1;
  const lost = before.neighbours.filter((name) => isSameView && !after.neighbours.includes(name));
  const said = notice ? `; notice ${quote(notice, 80)}` : '';
  const text = `${told}${said}, but the row is still there${lost.length > 0 ? `, and ${listOf(lost.map((name) => quote(name)))} is gone` : ''}`;
  if (outcome === 'broken') return new Defect(text);
  if (thrown && !write) return new Defect(`${text}: ${quote(thrown, 120)}`);
  if (outcome !== 'sent' && outcome !== 'unsent') return new Error(text);
  if (!isComplete) return new Error(`${text}. If the page asks first, name its answer with "confirm"`);
  if (mentions(notice ?? '', 'refused')) return new Error(text);
  if (write?.status === 202) return new Error(`${text}. The server may delete it later: purge then`);
  return lookOf(before) === lookOf(after)
    ? new Defect(text)
    : new Error(`${text}, changed. It may be marked as deleted`);
}
