// A sweep in a few lines. The whole of it is in the report.
import { type Answer, conclude, count, type Verdict, worstOf } from '../../api/answers.ts';
import { labelled, listOf } from '../actions/wording.ts';
import { clip } from '../page/wording.ts';
import type { SweepResult, Swept } from './result.ts';
import type { ScreenFlows } from './screen-flows.ts';
import type { Survey } from './survey.ts';

/** Characters for all the defects and doubts together, and the fewest and most for one screen's. */
const ROOM = { all: 1300, least: 110, most: 520 };

interface Circumstances {
  /** Where the result is saved. */
  folder: string;
  mayBeEmpty: boolean;
  isStopped: boolean;
  /** The app has more screens than one sweep opens. */
  isCutShort: boolean;
  remarks: string[];
}

const addressesOf = (screens: { address: string }[]) => screens.map(({ address }) => clip(address, 70));

function grouped<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const keys = [...new Set(items.map(keyOf))];
  return keys.map((key) => [key, items.filter((item) => keyOf(item) === key)]);
}

/** `/a, /b (settings); /c (no way to delete)` */
const byReason = (items: { address: string; reason: string }[], most: number) =>
  grouped(items, ({ reason }) => reason).map(([reason, alike]) => `${listOf(addressesOf(alike), most)} (${reason})`);

/** With its count in screens, since the line names only a few. */
const counted = (label: string, screens: unknown[], items: string[], most: number, separator?: string) =>
  labelled(`${label} ${count(screens.length, 'screen')}`, items, most, separator);

const remarksOn = (screens: Swept[], key: 'access' | 'unfilled') =>
  byReason(
    screens.flatMap(({ address, [key]: reason }) => (reason ? { address, reason } : [])),
    3,
  );

const sparedOf = (screens: Swept[]) =>
  screens.flatMap(({ address, spared }) => (spared ? { address, reason: spared } : []));

export function summarise(result: SweepResult, circumstances: Circumstances): Answer {
  const { folder, mayBeEmpty, isStopped, isCutShort, remarks } = circumstances;
  const { screens, skipped, leftBehind, part } = result;
  const having = (wanted: Verdict) => screens.filter(({ verdict }) => verdict === wanted);
  const [passed, failed, unsure] = [having('PASS'), having('FAIL'), having('UNSURE')];
  const isIncomplete = isStopped || isCutShort || leftBehind.length > 0 || (screens.length === 0 && !mayBeEmpty);
  const verdict = worstOf([...screens.map((screen) => screen.verdict), isIncomplete ? 'UNSURE' : 'PASS']);
  const totals = [
    `${passed.length} of ${count(screens.length, 'screen')} passed`,
    ...(failed.length > 0 ? [`${failed.length} failed`] : []),
    ...(unsure.length > 0 ? [`${unsure.length} unsure`] : []),
  ];
  const lists = passed.filter(({ isList }) => isList);
  const opened = passed.filter(({ isList, spared }) => !isList && !spared);
  const spared = sparedOf(passed);
  const flawed = screens.filter(({ flaws }) => flaws);
  const lines = [
    `sweep${part ? ` ${part}` : ''}: ${screens.length > 0 ? totals.join(', ') : 'no screen to check'}`,
    ...describeFaulty([...failed, ...unsure]),
    ...(isCutShort ? ['? too many screens for one sweep: give a path as the filter, or set project.sweep.skip'] : []),
    ...(unsure.some(({ isList }) => isList) && !isStopped
      ? ['To give a list hints, record crud on it with them: sweep uses that flow.']
      : []),
    ...labelled('left behind, for purge', leftBehind, leftBehind.length),
    ...counted('crud passed on', lists, addressesOf(lists), 10),
    ...labelled('optional choices left empty, so not tested', remarksOn(lists, 'unfilled'), 3, '; '),
    ...counted('only opened', opened, addressesOf(opened), 3),
    ...counted('created nothing on', spared, byReason(spared, 2), 5, '; '),
    ...labelled(
      'soft-deleted test rows stay',
      screens.flatMap(({ softDeleted = [] }) => softDeleted),
      6,
    ),
    ...labelled(
      'other rows stay changed, so their lists get no flow and no access check',
      [...new Set(screens.flatMap(({ stillChanged = [] }) => stillChanged))],
      4,
    ),
    ...labelled('access', remarksOn(screens, 'access'), 3, '; '),
    ...labelled(`${skipped.length} more not opened`, byReason(skipped, 2), 4, '; '),
    ...labelled('with flaws that audit or the console shows, not judged', addressesOf(flawed), 2),
    ...remarks,
    ...(screens.length > 0 ? [`All of it: ${folder}/last.json, or webscope report`] : []),
  ];
  return conclude(verdict, lines.join('\n'));
}

/** Screens with the same fault share a line. The more there are, the less is said of each. */
function describeFaulty(screens: Swept[]): string[] {
  const groups = grouped(screens, ({ verdict, lines }) => [verdict, ...lines].join('\n')).map(([, alike]) => alike);
  const told = groups.slice(0, Math.floor(ROOM.all / ROOM.least));
  const room = Math.min(ROOM.most, Math.floor(ROOM.all / told.length));
  const lines = told.map((alike) => {
    const [{ verdict, lines }] = alike as [Swept];
    const head = `${verdict === 'FAIL' ? '✗' : '?'} ${listOf(addressesOf(alike), 3)}: `;
    return head + within(lines, Math.max(room - head.length, ROOM.least / 2));
  });
  return [...lines, ...labelled('also not passed', addressesOf(groups.slice(told.length).flat()), 5)];
}

/** A defect ends in its line of code and a doubt in its hint, so a long one loses its middle. */
function within(lines: string[], room: number): string {
  const short = lines.map((line) => line.replace(/ On offer: .*/, (offer) => (room > 200 ? clip(offer, 100) : '')));
  const fitting = short.filter((_, at) => at === 0 || short.slice(0, at + 1).join('\n  ').length <= room);
  const text = fitting.join('\n  ');
  const cut = text.length > room ? `${text.slice(0, room / 2)}…${text.slice(-room / 2)}` : text;
  return fitting.length < lines.length ? `${cut} (+${lines.length - fitting.length} more)` : cut;
}

/** What `list` answers. A plan has no verdict, since nothing was checked. */
export function describePlan(
  { screens, skipped }: Survey,
  flows: ScreenFlows,
  isVerified: boolean,
  remarks: string[],
): Answer {
  const lists = screens.filter(({ isList }) => isList);
  const hinted = lists.map(({ address, key }) => {
    const flow = flows.hints.get(key)?.flow;
    return flow ? `${address} (by the flow ${flow})` : address;
  });
  const faulty = screens.filter(({ verdict }) => verdict !== 'PASS');
  const lines = [
    `sweep would check ${count(screens.length, 'screen')}, and create a record on ${count(lists.length, 'list')}. Nothing was changed.`,
    ...describeFaulty(faulty),
    ...labelled(isVerified ? 'verify crud' : 'crud', hinted, hinted.length),
    ...labelled('only open', addressesOf(screens.filter(({ isList, spared }) => !isList && !spared)), 200),
    ...labelled('create nothing on', byReason(sparedOf(screens), 200), 200, '; '),
    ...labelled('not open', byReason(skipped, 30), 200, '; '),
    ...remarks,
  ];
  return { text: lines.join('\n') };
}
