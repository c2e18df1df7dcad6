import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { KnownSecrets } from '../../api/secrets/known.ts';
import { secretsOfEnvironment } from '../../api/secrets/mask.ts';
import { packageFile } from '../../config/package.ts';
import { digestOf } from '../../project/stamps.ts';
import type { Listing } from '../../project/survey.ts';
import type { Call } from '../call.ts';
import { learnDotenvSecrets } from '../dotenv-secrets.ts';
import type { Host } from '../host.ts';
import type { CacheFolder } from './cache-folder.ts';
import { type Inputs, type Memory, type Reading, WITHHELD } from './memory.ts';
import { codeOf } from './plugin-code.ts';

interface Entry {
  value: unknown;
  /** `[question, stamp, digest][]` as JSON, which is quicker to load. */
  readings: string;
}

const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, sorted: true };
const OF_DOTENV = '["dotenv"';

/** Results that outlive the process, each with the inputs that it was made from. */
export class Archive {
  /** The secrets among the variables that plugins have read. */
  readonly #secrets = new KnownSecrets();
  readonly #unsaved = new Map<string, { value: unknown; memory: Memory; isOfSecrets: boolean }>();
  #setUp?: string;

  constructor(
    private readonly host: Host,
    private readonly folder: CacheFolder,
  ) {}

  /** The result, if all that it was made from is as it was. A call that may need no more than a `listing` gives that. */
  async find<Value>(
    call: Call,
    name: string,
    listing?: Promise<Listing>,
  ): Promise<{ value: Value; inputs: Inputs } | undefined> {
    await this.host.memories.readCode();
    const { witness } = this.host.memories;
    // After an edit, most entries rest on the old version of that file.
    const outdated = witness.lastOutdated && JSON.stringify(witness.lastOutdated);
    const entry = this.folder.get(this.#keyOf(name), outdated) as Entry | undefined;
    if (!entry) return undefined;
    const rows: [string, string, string][] = JSON.parse(entry.readings);
    const readings = new Map(rows.map(([question, stamp, digest]) => [question, { stamp, digest }]));
    const inputs = { readings, isLoose: false, isSpoiled: false, failures: new Set<string>() };
    if (listing && (await witness.standsByListing(inputs, listing))) return { value: entry.value as Value, inputs };
    await call.refreshed();
    const state = await witness.confirm(inputs);
    if (state === 'changed') return undefined;
    if (state === 'touched') this.#write(name, entry.value, readings);
    return { value: entry.value as Value, inputs };
  }

  /** Whether there is a result at all. It may be outdated. */
  async has(name: string): Promise<boolean> {
    await this.host.memories.readCode();
    return this.folder.get(this.#keyOf(name)) !== undefined;
  }

  withhold(variables: Record<string, string>): void {
    for (const secret of secretsOfEnvironment(variables)) this.#secrets.add(secret);
  }

  /** It is written by `save`, so that no answer waits for the disk. With `isOfSecrets`, any file that it read may hold one. */
  offer(name: string, value: unknown, memory: Memory, isOfSecrets = false): void {
    this.#unsaved.set(name, { value, memory, isOfSecrets });
  }

  async save(): Promise<void> {
    const offered = [...this.#unsaved];
    this.#unsaved.clear();
    if (offered.length === 0 || (await this.#hasCodeChanged())) return;
    await learnDotenvSecrets(this.host);
    for (const [name, { value, memory, isOfSecrets }] of offered) {
      const { readings, isLoose, isSpoiled } = memory.allInputs();
      if (isLoose || isSpoiled) continue;
      // A password could be guessed from the digest of its file, so there the stamp stands alone.
      for (const [question, { stamp }] of readings)
        if (question.startsWith(OF_DOTENV) || (isOfSecrets && question.startsWith('["read"')))
          readings.set(question, { stamp, digest: WITHHELD });
      const searches = [...readings.keys()].filter((question) => question.startsWith('["search"'));
      if (!this.#holdsSecret(value, searches)) this.#write(name, value, readings);
    }
    this.folder.trim();
  }

  #write(name: string, value: unknown, readings: Map<string, Reading>): void {
    const rows = [...readings].map(([question, { stamp, digest }]) => [question, stamp, digest]);
    this.folder.set(this.#keyOf(name), { value, readings: JSON.stringify(rows) } satisfies Entry);
  }

  #keyOf(name: string): string {
    const { settings, plugins, memories, trusted, loadFailures } = this.host;
    this.#setUp ??= digestOf(
      inspect(
        [
          readFileSync(packageFile('dist/build-id'), 'utf8'),
          [process.versions.v8, settings.root, settings.storage, settings.manifest, trusted, loadFailures],
          plugins.map((owner) => {
            const { name, reads, facts = {} } = owner.plugin;
            return [name, reads, Object.keys(facts), owner.dir, owner.options, memories.code.get(owner)];
          }),
        ],
        WHOLE,
      ),
    );
    return `${this.#setUp} ${name}`;
  }

  /** A local pack may be edited while the server runs, and loads its parts late. */
  async #hasCodeChanged(): Promise<boolean> {
    for (const [owner, { version }] of this.host.memories.code)
      if (owner.source.origin === 'local' && (await codeOf(owner)).version !== version) return true;
    return false;
  }

  #holdsSecret(value: unknown, searches: string[]): boolean {
    const all = [...textsIn([value, searches], new Set(), new Set())].join('\n;\n');
    // An answer's text is also masked as it will be shown, since whoever finds it relies on that.
    const texts = typeof Object(value).text === 'string' ? [all, Object(value).text] : [all];
    return texts.some((text) => this.host.secrets.mask(this.#secrets.maskEchoes(text)) !== text);
  }
}

function textsIn(value: unknown, texts: Set<string>, visited: Set<object>): Set<string> {
  if (typeof value === 'string') return texts.add(value);
  if (typeof value !== 'object' || value === null || visited.has(value)) return texts;
  visited.add(value);
  if (Symbol.iterator in value) for (const part of value as Iterable<unknown>) textsIn(part, texts, visited);
  else for (const key of Object.keys(value)) textsIn(Object(value)[key], texts.add(key), visited);
  return texts;
}
