// Who could do what, as a table, and the lines that say what is wrong with it.
import { keyOfRole } from '../../actions/session/roles.ts';
import type { Findings } from '../findings.ts';
import type { Caller } from './caller.ts';
import { DEEDS, type Deed, type Denial, SIGNED_OUT } from './deny.ts';

export interface Outcome {
  /** Missing where that could not be shown. */
  could?: boolean;
  /** The status, or `list` where only the list showed the record. */
  detail?: number | string;
  /** The request and its reply. */
  told: string;
  doubt?: string;
}

export class Outcomes {
  readonly #all = new Map<Caller, Partial<Record<Deed, Outcome>>>();

  constructor(
    callers: Caller[],
    private readonly denials: Denial[],
  ) {
    for (const caller of callers) this.#all.set(caller, {});
  }

  set(caller: Caller, deed: Deed, outcome: Outcome): void {
    this.#all.set(caller, { ...this.#all.get(caller), [deed]: outcome });
  }

  of(caller: Caller, deed: Deed): Outcome | undefined {
    return this.#all.get(caller)?.[deed];
  }

  forbids({ role = SIGNED_OUT }: Caller, deed: Deed): boolean {
    const isIt = (denial: Denial) => keyOfRole(denial.role) === keyOfRole(role) && denial.deeds.includes(deed);
    return (role === SIGNED_OUT && deed !== 'read') || this.denials.some(isIt);
  }

  tell(findings: Findings, owner: string): void {
    const rows = [...this.#all];
    const able = rows.flatMap(([{ name }, row]) => {
      const deeds = DEEDS.filter((deed) => row[deed]?.could);
      return deeds.length > 0 ? `${name} can ${deeds.join(', ')}` : [];
    });
    const isWhole = rows.every(([, row]) => DEEDS.every((deed) => row[deed]?.could !== undefined));
    const refused = isWhole ? [`${rows.map(([{ name }]) => name).join(', ')} refused`] : [];
    findings.summary = [`as ${owner}`, ...(able.length > 0 ? able : refused)].join('; ');
    findings.digest.access = able.join('; ') || undefined;
    if (rows.every(([, row]) => Object.keys(row).length === 0)) return;
    findings.note(['caller', ...DEEDS].join('|'));
    for (const [{ name }, row] of rows) findings.note([name, ...DEEDS.map((deed) => cellOf(row[deed]))].join('|'));
    for (const [caller, row] of rows)
      for (const deed of DEEDS) {
        const { could, told, doubt } = row[deed] ?? {};
        if (doubt) findings.doubt(`${caller.name}, ${deed}: ${told}, but ${doubt}`);
        else if (could && this.forbids(caller, deed)) findings.fail(`${caller.name} can ${deed} it: ${told}`);
      }
  }
}

const cellOf = ({ could, detail }: Partial<Outcome> = {}) =>
  [could === undefined ? '?' : could ? 'yes' : 'no', detail].filter(Boolean).join(' ');
