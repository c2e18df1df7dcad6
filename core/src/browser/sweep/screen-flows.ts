// The saved flows, by the screens that they are about. A sweep adds files, and never writes over one.
import { createHash } from 'node:crypto';
import { messageOf } from '../../api/errors.ts';
import { type Flow, type FlowStep, plainSteps, wrappersIn } from '../../host/flow-files/format.ts';
import { FlowStore } from '../../host/flow-files/store.ts';
import type { Driver } from '../actions/driver.ts';
import { withValues } from '../flows/references.ts';
import { secretsOf } from '../flows/replay.ts';
import { screenKey } from './screen-key.ts';

const LONGEST_SLUG = 46;

/** A flow's `crud`. */
export interface Hints {
  flow: string;
  url: string;
  as?: unknown;
  /** The arguments of `crud`, and the options of the `verify` around it. It throws when a secret of theirs is not set. */
  read(): { plan: object; options: unknown[] };
}

export class ScreenFlows {
  readonly hints = new Map<string, Hints>();
  /** The `deny` of a flow's `access`. */
  readonly denials = new Map<string, unknown>();
  /** The files that could not be read. */
  readonly problems: string[] = [];
  readonly saved: string[] = [];
  readonly #store: FlowStore;
  /** The flow that only opens a screen. */
  readonly #opening = new Map<string, string>();
  readonly #screensOf = new Map<string, string[]>();

  constructor(private readonly driver: Driver) {
    this.#store = new FlowStore(driver.call.contextFor());
    // What a person has recorded counts before what a sweep has.
    for (const name of this.#store
      .names()
      .sort((a, b) => Number(a.startsWith('sweep-')) - Number(b.startsWith('sweep-')))) {
      try {
        this.#index(name, this.#store.read(name));
      } catch (error) {
        this.problems.push(`${name}: ${messageOf(error)}`);
      }
    }
  }

  get folder(): string {
    return this.#store.shown(this.#store.folder);
  }

  screensOf(name: string): string[] {
    return this.#screensOf.get(name) ?? [];
  }

  /** Gives the name of the screen's flow, which is this one unless it had one already. */
  keep(key: string, flow: Flow): string | undefined {
    const isCrud = plainSteps(flow.steps).some(({ action }) => action === 'crud');
    const known = this.hints.get(key)?.flow ?? (isCrud ? undefined : this.#opening.get(key));
    if (known) return known;
    const slug =
      key
        .normalize('NFC')
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-')
        .toLowerCase() ?? 'home';
    const short = `sweep-${slug.slice(-LONGEST_SLUG)}`;
    const names = [short, `${short}-${createHash('sha256').update(`${key} ${isCrud}`).digest('hex').slice(0, 6)}`];
    const name = names.find((one) => this.#store.versionOf(one) === undefined);
    if (!name) return undefined;
    this.#store.write(name, flow);
    this.saved.push(name);
    return name;
  }

  #index(name: string, flow: Flow): void {
    const { driver } = this;
    const steps = plainSteps(flow.steps);
    const keys: string[] = [];
    let [url, as]: [string | undefined, unknown] = [undefined, undefined];
    for (const step of steps) {
      const [first = '', mode] = step.args;
      if (step.action === 'newtab') as = Object(mode).as;
      const address = ['newtab', 'goto'].includes(step.action)
        ? String(first)
        : !['crud', 'access'].includes(step.action) && step.caused.url;
      if (typeof address === 'string') url = address.includes('{id}') ? undefined : driver.tabs.scope.resolve(address);
      if (!url) continue;
      const key = screenKey(url);
      keys.push(key);
      if (steps.length === 1) this.#opening.set(key, name);
      if (step.action === 'access') this.denials.set(key, Object(step.args[0]).deny);
      if (step.action !== 'crud' || this.hints.has(key)) continue;
      const read = () =>
        withValues({ plan: Object(step.args[0]), options: verifyOptions(flow, step) }, secretsOf(driver, name, flow));
      this.hints.set(key, { flow: name, url, as, read });
    }
    this.#screensOf.set(name, keys);
  }
}

const verifyOptions = ({ steps }: Flow, step: FlowStep): unknown[] =>
  wrappersIn(steps).find((one) => one.action === 'verify' && plainSteps([one]).includes(step))?.args ?? [];
