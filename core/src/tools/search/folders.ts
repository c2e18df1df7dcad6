const MOST_FOLDERS = 12;

interface Tally {
  /** Ends in a slash; empty for the root. */
  folder: string;
  members: { file: string; count: number }[];
  total: number;
  /** Only the files directly in the folder. */
  isFlat?: boolean;
}

/** Counts per folder on one line, at most `room` long. The fullest folders are opened as far as the line allows. */
export function countsPerFolder(files: Tally['members'], room: number): string {
  let tallies = split({ folder: '', members: files, total: 0 });
  const tried = new Set<Tally>();
  for (;;) {
    tallies.sort((a, b) => b.total - a.total || (a.folder < b.folder ? -1 : 1));
    const fullest = tallies.find((tally) => !tally.isFlat && !tried.has(tally));
    if (!fullest) break;
    tried.add(fullest);
    const parts = split(fullest);
    // With nowhere else to look, a long list of parts still says more than their one parent.
    if (tallies.length > 1 && tallies.length + parts.length - 1 > MOST_FOLDERS) continue;
    if (parts.length === 1 && parts[0]?.isFlat) continue;
    tallies = [...tallies.filter((tally) => tally !== fullest), ...parts];
  }
  const labels = tallies.map(({ folder, isFlat, total }) => `${folder || './'}${isFlat ? '*' : ''} ${total}`);
  let shown = Math.min(labels.length, MOST_FOLDERS);
  while (shown > 1 && labels.slice(0, shown).join(', ').length > room) shown--;
  const elsewhere = tallies.slice(shown).reduce((sum, { total }) => sum + total, 0);
  return `By folder: ${[...labels.slice(0, shown), ...(elsewhere > 0 ? [`elsewhere ${elsewhere}`] : [])].join(', ')}`;
}

function split({ folder, members }: Tally): Tally[] {
  const parts = new Map<string, Tally>();
  for (const member of members) {
    const slash = member.file.indexOf('/', folder.length);
    const key = slash < 0 ? folder : member.file.slice(0, slash + 1);
    const part = parts.get(key) ?? { folder: key, members: [], total: 0, isFlat: slash < 0 };
    part.members.push(member);
    part.total += member.count;
    parts.set(key, part);
  }
  return [...parts.values()];
}
