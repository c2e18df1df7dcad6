// The last sweep: in one line, as a whole, and on one screen.
import { count } from 'webscope/plugin';
import { type Entries, type Entry, verdictOf } from './entries.ts';
import { fold } from './folds.ts';
import { type Html, html } from './html.ts';
import type { LastSweep, Swept } from './last-sweep.ts';
import { link, TONES, verdictBadge } from './marks.ts';
import { table } from './table.ts';

const VERDICTS = ['FAIL', 'UNSURE', 'PASS'] as const;
const OUTCOMES = { FAIL: 'failed', UNSURE: 'unsure', PASS: 'passed' };

/** `2 failed, 27 passed` */
export function tally(swept: Swept[]): Html {
  const counts = VERDICTS.map((verdict) => [verdict, swept.filter((one) => one.verdict === verdict).length] as const);
  return html`${counts
    .filter(([, amount]) => amount > 0)
    .map(
      ([verdict, amount], at) =>
        html`${at > 0 && ', '}<span class="${TONES[verdict]}">${amount} ${OUTCOMES[verdict]}</span>`,
    )}`;
}

const whenAndWhat = ({ at, part }: LastSweep) => `${at.slice(0, 16).replace('T', ' ')} UTC${part ? `, ${part}` : ''}`;

export const sweepLine = (sweep: LastSweep): Html =>
  html`<p><a class="link" href="#sweep">Last sweep</a> (${whenAndWhat(sweep)}): ${sweep.screens.length > 0 ? tally(sweep.screens) : 'no screen'}.</p>`;

const deedOf = ({ isList, verdict, spared, access, stillChanged }: Swept) =>
  isList
    ? [
        verdict === 'PASS' ? 'Created, edited and deleted a record' : 'Checked as a list',
        access,
        stillChanged && `${stillChanged} stays changed`,
      ]
        .filter(Boolean)
        .join('; ')
    : `Opened${spared ? `, and created nothing: ${spared}` : ''}`;

export function sweepSummary(sweep: LastSweep, { screens, endpoints }: Entries): Html {
  const rank = ({ verdict, isList }: Swept) => VERDICTS.indexOf(verdict) * 2 + Number(!isList);
  const rows = screens
    .flatMap((entry) => entry.swept.map((swept) => ({ entry, swept })))
    .sort((a, b) => rank(a.swept) - rank(b.swept));
  const missed = (entries: Entry[]) => entries.filter(({ unreached }) => unreached !== undefined);
  const named = (entry: Entry) => html`${link(entry)}${entry.unreached && `: ${entry.unreached}`}`;
  return html`<h2>Last sweep: ${count(sweep.screens.length, 'screen')}</h2>
    <p>${tally(sweep.screens)} <small>${whenAndWhat(sweep)}</small></p>
    ${sweep.leftBehind.length > 0 && html`<p class="warn">Left behind: ${sweep.leftBehind.join(', ')}</p>`}
    ${fold('Screens never reached', missed(screens), named, { tone: 'warn' })}
    ${fold('Endpoints never reached', missed(endpoints), named, { tone: 'warn', kindOf: ({ method = '' }) => method })}
    ${fold(
      'Links not followed',
      sweep.skipped.filter(({ onMap }) => onMap === undefined),
      ({ address, reason }) => `${address}: ${reason}`,
      { kindOf: ({ reason }) => reason },
    )}
    ${table(rows, [
      ['Screen', ({ entry, swept }) => html`<a href="#${entry.id}">${swept.address}</a>`],
      ['Verdict', ({ swept }) => verdictBadge(verdictOf([swept]))],
      ['Result', ({ swept }) => swept.lines[0] ?? deedOf(swept)],
    ])}`;
}

export function sweepOn({ swept, unreached, method }: Entry): Html {
  if (unreached !== undefined)
    return html`<p class="warn">The last sweep never reached it${unreached && `: ${unreached}`}.</p>`;
  return method ? html`` : html`${swept.map(outcome)}`;
}

function outcome(swept: Swept): Html {
  const { address, verdict, lines, picture, trace, answer, flaws } = swept;
  const quoted = (title: string, text?: string, isOpen = false) =>
    html`${text && html`<details class="fold" ${isOpen && 'open'}><summary><b>${title}</b></summary><pre>${text}</pre></details>`}`;
  return html`<div class="swept"><p>${verdictBadge(verdict)} ${deedOf(swept)} <code>${address}</code></p>
    ${lines.length > 0 && html`<ul class="${TONES[verdict]}">${lines.map((line) => html`<li>${line}</li>`)}</ul>`}
    ${picture && html`<img src="data:image/png;base64,${picture}" alt="${address} when the fault was found">`}
    ${quoted('Trace', trace, true)}${quoted('The whole answer', answer)}${quoted('Flaws, not judged', flaws)}</div>`;
}
