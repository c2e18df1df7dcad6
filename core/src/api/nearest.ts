import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 100;

/** The known names most like `name`, best first; none when nothing is close. */
export function nearest(name: string, known: Iterable<string>, most = 3): string[] {
  const wanted = name.slice(0, LONGEST_COMPARED).toLowerCase();
  const tolerance = Math.max(2, Math.floor(wanted.length / 3));
  return [...new Set(known)]
    .map((candidate) => {
      const folded = candidate.toLowerCase();
      const edits = distance(wanted, folded);
      const overlaps =
        Math.min(wanted.length, folded.length) > 2 && (folded.includes(wanted) || wanted.includes(folded));
      return { candidate, edits, close: overlaps || edits <= tolerance };
    })
    .filter(({ close }) => close)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}

/** `Unknown table "invoces". Nearest: invoices.` With nothing close, a short list is given whole. */
export function unknownName(kind: string, name: string, known: Iterable<string>): string {
  const names = [...new Set(known)];
  const close = nearest(name, names);
  const opening = `Unknown ${kind} ${JSON.stringify(name.slice(0, LONGEST_COMPARED))}.`;
  if (close.length > 0) return `${opening} Nearest: ${close.join(', ')}.`;
  return names.length > 0 && names.length <= 20 ? `${opening} Known: ${names.join(', ')}.` : opening;
}
