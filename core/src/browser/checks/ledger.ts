// The test records that may exist. Each is a file of its own, so that it outlasts a crash and no two servers clash.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeWhole } from '../../project/write-whole.ts';
import type { Driver } from '../actions/driver.ts';
import { listOf, quote } from '../actions/wording.ts';

interface Noted {
  marker: string;
  /** The address of the list, or of the form, with its secrets masked. */
  place: string;
  /** It was in that list when last looked for, so a whole list without it shows that it is gone. */
  isListed?: boolean;
  /** The form took another spelling, which has an entry too: `zzeeabc` for `ZZ_E2E_abc`. */
  enteredAs?: string;
}

export class LedgerEntry {
  constructor(
    readonly file: string,
    public noted: Noted,
  ) {}

  get isOpen(): boolean {
    return existsSync(this.file);
  }

  update(change: Partial<Noted>): void {
    this.noted = { ...this.noted, ...change };
    writeWhole(this.file, `${JSON.stringify(this.noted)}\n`);
  }

  /** Only for a record that was seen to be gone, or never to have been stored. */
  strike(): void {
    rmSync(this.file, { force: true });
  }
}

/** What to tell of these entries: a record that is noted under two spellings goes by the one that was entered. */
export const recordsIn = (entries: LedgerEntry[]): Noted[] =>
  entries.map(({ noted }) => noted).filter(({ enteredAs }, _, all) => !all.some(({ marker }) => marker === enteredAs));

/** The entries of the checks that are running, the innermost one's last. */
const running = new WeakMap<Driver, LedgerEntry[]>();

/** The test records that a call's checks may have in the app right now. */
export const openEntriesOf = (driver: Driver): LedgerEntry[] =>
  (running.get(driver) ?? []).filter(({ isOpen }) => isOpen);

export class Ledger {
  readonly #folder: string;
  readonly #running: LedgerEntry[];
  readonly #start: number;

  constructor(private readonly driver: Driver) {
    this.#folder = join(driver.call.host.settings.storage, 'ledger');
    this.#running = running.get(driver) ?? [];
    this.#start = this.#running.length;
    running.set(driver, this.#running);
  }

  /** Call it before the first write. */
  note(marker: string, url = this.driver.page.url): LedgerEntry {
    if (this.driver.call.isStopping) throw new Error('Cancelled.');
    const ignoreFile = join(this.#folder, '.gitignore');
    if (!existsSync(ignoreFile)) writeWhole(ignoreFile, '*\n');
    const entry = new LedgerEntry(join(this.#folder, `${randomUUID()}.json`), {
      marker,
      place: this.driver.page.transport.journal.redactor.url(url),
    });
    entry.update({});
    this.#running.push(entry);
    return entry;
  }

  entries(): LedgerEntry[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder).filter((name) => name.endsWith('.json')) : [];
    return names.map((name) => join(this.#folder, name)).map((file) => new LedgerEntry(file, read(file)));
  }

  /** What has been left since this object was made, and what earlier checks have left, each as a line. */
  close(): { own?: string; earlier?: string } {
    const earlier = this.entries().filter(({ file }) => !this.#running.some((entry) => entry.file === file));
    const own = this.#running.splice(this.#start).filter(({ isOpen }) => isOpen);
    const { tabs, call } = this.driver;
    const ownNames = recordsIn(own).map(
      (noted) => `${quote(noted.marker)}${noted.isListed ? '' : ' (if it was stored)'}`,
    );
    const earlierNames = recordsIn(earlier).map(
      (noted) => `${quote(noted.marker, 60)} at ${tabs.scope.shorten(noted.place)}`,
    );
    const folder = relative(call.host.settings.root, this.#folder).replaceAll('\\', '/');
    return {
      own: own.length > 0 ? `left behind: ${[...new Set(ownNames)].join(', ')}` : undefined,
      earlier:
        earlier.length > 0
          ? `from earlier checks, not seen to be gone: ${listOf([...new Set(earlierNames)], 10)}. Use purge there, or delete their files in ${folder}.`
          : undefined,
    };
  }
}

function read(file: string): Noted {
  try {
    const { marker, place, isListed, enteredAs } = JSON.parse(readFileSync(file, 'utf8'));
    return { marker: marker.trim(), place: new URL(place).href, isListed: isListed === true, enteredAs };
  } catch {
    return { marker: `an unreadable entry`, place: 'about:blank' };
  }
}
