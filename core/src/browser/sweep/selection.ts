// Which screens a sweep is about.
import { relative } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { answerOfAdapter } from '../../host/adapter-answer.ts';
import type { Call } from '../../host/call.ts';
import { createRouteMatcher } from '../../host/route-matcher.ts';
import { fallsTo } from '../flows/shard.ts';
import { includes } from '../page/wording.ts';
import type { SweepOptions } from './action.ts';
import type { Opened } from './survey.ts';

const touchedSchema = z.object({
  screens: z.array(z.string()),
  flows: z.array(z.string()),
  untied: z.array(z.string()),
});

/** What a diff touches: the paths of stated screens, the names of flows, and the files that lead to neither. */
export type Touched = z.output<typeof touchedSchema>;

const PROSE = /\.(md|mdx|txt|rst)$|(^|\/)\.git\w+$/i;

export async function touchedSince(call: Call, ref: string): Promise<Touched> {
  const { adapters, settings } = call.host;
  const [owner] = adapters.get('changed')?.owners ?? [];
  if (!owner) throw new Error('The adapter "changed" is not loaded.');
  const { text, isError } = await answerOfAdapter(call, owner, 'changed', [ref, '--json']);
  if (isError) throw new Error(text);
  const touched = touchedSchema.parse(JSON.parse(text));
  const storage = `${relative(settings.root, settings.storage).replaceAll('\\', '/')}/`;
  return { ...touched, untied: touched.untied.filter((file) => !file.startsWith(storage) && !PROSE.test(file)) };
}

/** `/a/b` for `a/b/`, `/#/a/b` and `http://localhost/a/b`. */
const plain = (path: string) =>
  `/${path
    .replace(/^https?:\/\/[^/]+/, '')
    .replace(/#!?\//, '/')
    .split('/')
    .filter(Boolean)
    .join('/')}`;

const FORM = /\/(create|new|add|edit|change|update)$/;

/** `/book`, `/books` and `/book/list` for `/book/7/edit`. */
function listsAbove(path: string): string[] {
  const stem = path.replace(FORM, '').replace(/(\/[{:<[][^/]*)+$/, '');
  return stem && stem !== path
    ? [stem, `${stem}s`, `${stem}es`, stem.replace(/y$/, 'ies'), `${stem}/list`, `${stem}/index`]
    : [];
}

/** Opening a changed form shows nothing of what it saves, so without its list there is no pass. */
export function doubtUnsentForms(screens: Opened[]): void {
  for (const screen of screens.filter(({ verdict, key }) => verdict === 'PASS' && FORM.test(key))) {
    const above = screens.filter(({ key }) => listsAbove(screen.key).includes(key));
    if (above.some(({ isList }) => isList)) continue;
    const spared = above.find((list) => list.spared);
    const hint = spared
      ? `A sweep creates nothing on ${spared.address} (${spared.spared}), unless you record a crud there`
      : 'Sweep its list';
    Object.assign(screen, { verdict: 'UNSURE', lines: [`the form was opened, but no crud sent it. ${hint}`] });
  }
}

/** Screens go by their `screenKey`. */
export class Selection {
  readonly #skips: (path: string) => boolean;
  readonly #base: string;
  /** The screens that a diff touches, and the lists above them. */
  readonly #isTouched?: (path: string) => boolean;

  constructor(
    call: Call,
    readonly options: SweepOptions,
    touchedPaths?: string[],
  ) {
    const { sweep, base_url = '/' } = call.host.settings.manifest.project;
    const patterns = sweep.skip.map(plain).flatMap((path) => (path === '/' ? path : [path, `${path}/**`]));
    this.#skips = picomatch(patterns, { nocase: true, dot: true, nobrace: true });
    this.#base = plain(base_url);
    if (!touchedPaths) return;
    const paths = touchedPaths.map(plain).flatMap((path) => [path, ...listsAbove(path)]);
    const match = createRouteMatcher(paths.map((path) => ({ method: 'GET', path, handler: '', file: '', line: 0 })));
    this.#isTouched = (path) => paths.includes(path) || match('GET', path) !== undefined;
  }

  /** It is not the whole app, so what it did not reach says nothing. */
  get isPartial(): boolean {
    const { filter, shard } = this.options;
    return Boolean(filter || shard || this.#isTouched);
  }

  /** `project.sweep.skip` names it, so it is not even opened. */
  skips(key: string): boolean {
    return this.#spellings(key).some((path) => this.#skips(path) || this.#skips(path.replace(/\?.*/, '')));
  }

  /** The filter and the diff take it in, whichever shard it falls to. */
  covers(key: string, name = ''): boolean {
    const { filter = '' } = this.options;
    const wanted = /^(\/|https?:)/.test(filter) ? plain(filter).replace(/(?<=\/)\d+(?=\/|$)/g, '{id}') : filter;
    return includes(`${key} ${name}`, wanted) && this.#spellings(key).some((path) => this.#isTouched?.(path) ?? true);
  }

  takes(key: string, name?: string): boolean {
    const { shard } = this.options;
    return this.covers(key, name) && (!shard || fallsTo(shard, key));
  }

  /** A pack's paths count from the base URL. */
  #spellings(key: string): string[] {
    return key.startsWith(`${this.#base}/`) ? [key, key.slice(this.#base.length)] : [key];
  }
}
