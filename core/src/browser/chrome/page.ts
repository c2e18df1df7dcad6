import type { Control, Glance, Match, Obstacle, Point, Primitives, Query, Ref, Snapshot } from '../page/protocol.ts';
import { addedWords } from '../page/vocabulary/index.ts';
import { WAITS } from '../page/waits.ts';
import { debugWait, maskInDebugLog } from './debug.ts';
import { type Keystroke, keystroke } from './keys.ts';
import { awaitedRequests, type Limits, settle } from './settle.ts';
import { type Frame, Stale, type Transport, unlessStale } from './transport.ts';

type Args<Name extends keyof Primitives> = Parameters<Primitives[Name]>;
type Returned<Name extends keyof Primitives> = Awaited<ReturnType<Primitives[Name]>>;
/** The primitives whose first argument is an element. */
type OnElement = { [Name in keyof Primitives]: Ref extends Args<Name>[0] ? Name : never }[keyof Primitives];

const MOST_FRAMES = 20;

/** A target that is there but cannot be used. The message goes on from its name: "is disabled". */
export class Unreachable extends Error {
  constructor(
    message: string,
    readonly reason: Obstacle,
  ) {
    super(message);
  }

  get isDisabled(): boolean {
    return this.reason === 'disabled';
  }
}

/** One tab as a whole, frames included, over any transport. */
export class Page {
  constructor(
    readonly transport: Transport,
    readonly limits: Limits,
    /** Throws when the tab is at an address that the caller's policy forbids. */
    readonly checkAddress: (url: string) => Promise<void> | void = () => {},
  ) {
    maskInDebugLog(transport.journal.redactor);
  }

  get url(): string {
    return this.transport.url;
  }

  /** Asks the frame that holds an element. */
  on<Name extends OnElement>(name: Name, ...args: Args<Name>): Promise<Returned<Name>> {
    return this.#ask(frameOf(args[0] as Ref), name, args) as Promise<Returned<Name>>;
  }

  /** Asks the main frame. */
  ask<Name extends keyof Primitives>(name: Name, ...args: Args<Name>): Promise<Returned<Name>> {
    return this.#again<Returned<Name>>(async (): Promise<Returned<Name>> => {
      const [main] = await this.#frames();
      return (await this.#ask(main?.name ?? '', name, args)) as Returned<Name>;
    });
  }

  /** Asks every frame that is in view, the main one first. */
  askAll<Name extends keyof Primitives>(
    name: Name,
    ...args: Args<Name>
  ): Promise<[Returned<Name>, ...Returned<Name>[]]> {
    return this.#again(async () => {
      const frames = await this.#frames();
      const ask = ({ name: frame }: Frame) => this.#ask(frame, name, args);
      const askIfShown = async (frame: Frame) => ((await this.#originOf(frame.name, frames)) ? [await ask(frame)] : []);
      const inner = frames.slice(1, MOST_FRAMES).map((frame) => askIfShown(frame).catch(() => []));
      const [main, ...others] = await Promise.all([ask(frames[0] as Frame), ...inner]);
      return [main, ...others.flat()] as [Returned<Name>];
    });
  }

  /** Gives every frame a further script of `dist`. */
  load(script: string): Promise<void> {
    return this.#again(async () => {
      const [main, ...inner] = (await this.#frames())
        .slice(0, MOST_FRAMES)
        .map(({ name }) => this.transport.load?.(name, script));
      await Promise.all([main, Promise.allSettled(inner)]);
    });
  }

  async snapshot(rows = 3): Promise<Snapshot> {
    const [main, ...inner] = await this.askAll('snapshot', rows);
    const all = [main, ...inner];
    return {
      title: main.title,
      dialog: all.find(({ dialog }) => dialog)?.dialog,
      headings: all.flatMap(({ headings }) => headings),
      fields: all.flatMap(({ fields }) => fields),
      controls: all.flatMap(({ controls }) => controls),
      tables: all.flatMap(({ tables }) => tables),
      notices: all.flatMap(({ notices }) => notices),
      text: all
        .map(({ text }) => text)
        .join(' ')
        .trim(),
    };
  }

  async glance(mark = false): Promise<Glance> {
    const all = await this.askAll('glance', mark);
    return {
      dialogs: all.flatMap(({ dialogs }) => dialogs),
      popup: all.flatMap(({ popup }) => popup),
      errors: all.flatMap(({ errors }) => errors),
      listedErrors: all.flatMap(({ listedErrors }) => listedErrors),
      banners: all.flatMap(({ banners }) => banners),
      came: all.flatMap(({ came }) => came),
      went: all.flatMap(({ went }) => went),
      states: all.reduce((sum, { states }) => sum + states, 0),
      hasServiceWorker: all.some(({ hasServiceWorker }) => hasServiceWorker),
    };
  }

  /** The best matches in any frame, at this moment. */
  async find(query: Query): Promise<{ matches: Match[]; total: number; known: string[] }> {
    const found = query.within
      ? [(await this.#ask(frameOf(query.within), 'find', [query])) as Returned<'find'>]
      : await this.askAll('find', query);
    const best = Math.min(...found.map(({ matches }) => matches[0]?.rank ?? Number.POSITIVE_INFINITY));
    const winners = found.filter(({ matches }) => matches[0]?.rank === best);
    return {
      matches: winners.flatMap(({ matches }) => matches),
      total: winners.reduce((sum, { total }) => sum + total, 0),
      known: found.flatMap(({ known }) => known),
    };
  }

  async text(): Promise<string> {
    return (await this.askAll('text', null)).join(' ');
  }

  /** Scrolls to an element and gives a point that hits it. Throws `Unreachable` when there is none. */
  async aim({ ref, row }: Pick<Control, 'ref' | 'row'>, evenDisabled = false): Promise<Point> {
    const frames = await this.#frames();
    const owner = frames.find(({ name }) => name === frameOf(ref))?.owner;
    if (owner) await this.aim({ ref: owner });
    const aimed = await this.on('aim', ref, { row, evenDisabled });
    if ('problem' in aimed) throw new Unreachable(aimed.problem, aimed.reason);
    const origin = await this.originOf(ref);
    return { x: origin.x + aimed.x, y: origin.y + aimed.y };
  }

  /** Where the frame that holds an element starts in the view. */
  async originOf(ref: Ref): Promise<Point> {
    const origin = await this.#originOf(frameOf(ref), await this.#frames());
    if (!origin) throw new Unreachable('is in a frame that is out of view', 'hidden');
    return origin;
  }

  async click(control: Pick<Control, 'ref' | 'row'>): Promise<void> {
    await this.transport.pointer('click', await this.aim(control));
  }

  async keys(...keys: (string | Keystroke)[]): Promise<void> {
    await this.checkAddress(this.url);
    await this.transport.keys(keys.map((key) => (typeof key === 'string' ? keystroke(key) : key)));
  }

  async evaluate<Value = unknown>(expression: string, extraMs?: number): Promise<Value> {
    await this.checkAddress(this.url);
    return (await this.transport.evaluate(expression, extraMs)) as Value;
  }

  /** `since` is a reading of `performance.now()` from before the action. */
  async settle(since: number): Promise<string[]> {
    const ended = debugWait();
    const pending = await settle(this.transport, since, this.limits);
    const open = awaitedRequests(this.transport, since).map(({ method, url }) => `${method} ${url} is pending`);
    const left = [...pending, ...open].join(', ');
    ended(this.transport.dialog ? 'a native dialog is open' : left ? `the clock ran out (${left})` : 'settled');
    return pending;
  }

  /** Settles only if the page has asked the server for something since then. */
  async settleIfBusy(since: number): Promise<void> {
    if (this.transport.loading || awaitedRequests(this.transport, since).length > 0) await this.settle(since);
  }

  /** Looks until `look` gives something, or time is up. The last look always starts after that time. */
  async until<Value>(
    look: () => Promise<Value | undefined | false>,
    ms = this.limits.settleMs,
  ): Promise<Value | undefined> {
    const giveUpAt = performance.now() + ms;
    const ended = debugWait();
    for (let pause = WAITS.poll; ; pause = Math.min(pause * 1.3, WAITS.slowestPoll)) {
      const isLast = performance.now() >= giveUpAt;
      const value = await look().catch(unlessStale);
      const isSeen = value !== undefined && value !== false;
      if (isSeen || isLast) {
        ended(isSeen ? 'seen' : `the clock ran out (${Math.round(ms)} ms)`);
        return isSeen ? value : undefined;
      }
      await this.transport.pause(Math.min(pause, giveUpAt - performance.now()));
    }
  }

  /** The project's own words go with each question, since any document may be a new one. */
  #ask(frame: string, name: keyof Primitives, args: unknown[]): Promise<unknown> {
    const words = addedWords();
    return words.length > 0
      ? this.transport.ask(frame, 'withWords', [words, name, args])
      : this.transport.ask(frame, name, args);
  }

  async #frames(): Promise<Frame[]> {
    const frames = await this.transport.frames();
    await this.checkAddress(this.url);
    return frames;
  }

  async #originOf(name: string, frames: Frame[]): Promise<Point | undefined> {
    const frame = frames.find((one) => one.name === name);
    if (!frame?.owner) return frame && { x: 0, y: 0 };
    const [outer, own] = await Promise.all([
      this.#originOf(frameOf(frame.owner), frames),
      this.on('frameOrigin', frame.owner),
    ]);
    return outer && own && { x: outer.x + own.x, y: outer.y + own.y };
  }

  /** A question about the whole page holds for the next document too. */
  async #again<Value>(ask: () => Promise<Value>): Promise<Value> {
    for (let tries = 0; ; tries++) {
      try {
        return await ask();
      } catch (error) {
        if (!(error instanceof Stale) || tries === 5) throw error;
        await this.settle(performance.now());
      }
    }
  }
}

const frameOf = (ref: Ref) => ref.split(':')[0] ?? '';
