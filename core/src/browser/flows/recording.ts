import type { Step } from '../../api/actions.ts';
import type { Answer } from '../../api/answers.ts';
import {
  type Caused,
  type Flow,
  type FlowStep,
  FORMAT,
  MOST_STEPS,
  type Simulation,
} from '../../host/flow-files/format.ts';
import type { Host } from '../../host/host.ts';
import { parseIfJson } from '../actions/arguments.ts';
import type { Driver, Wrapping } from '../actions/driver.ts';
import type { Effect } from '../actions/effect.ts';
import { isLoginPage } from '../actions/navigate.ts';
import type { Scope } from '../actions/session/scope.ts';
import { TOKEN } from '../checks/invent/token.ts';
import { idIn } from '../checks/record/keys.ts';
import { Redactor } from '../chrome/redact.ts';
import { causedBy, forKeeping, withoutPostedOnLoad } from './caused.ts';
import { idsIn, wasCheck, withoutPlainReads } from './compare.ts';
import { byLabel, pressOf } from './labels.ts';
import { LateNotices } from './late-notices.ts';
import { mapTexts } from './references.ts';
import { FlowSecrets } from './secrets.ts';

/** Their arguments are targets or code, even where they look like JSON. */
const TAKES_TEXT = ['press', 'hover', 'drag', 'scroll', 'menu', 'row', 'upload', 'key', 'evaluate'];
/** The checks whose every move can be named by label. */
const WITH_MOVES = ['crud', 'emptySubmit'];

/** One run of a plugin's check around other steps. Its `args` are those before the action. */
export interface Wrapper extends Step {
  failed?: boolean;
}

/** What is in force around a step, outermost first. */
export interface Setting {
  simulate: Simulation[];
  under: Wrapper[];
}

/** A step with its effects still live, so that a slow request has its status by the time the flow is saved. */
interface Taken extends Step, Pick<FlowStep, 'tab' | 'simulate'> {
  effects: Effect[];
  url?: string;
  moves?: Taken[];
  under?: Wrapper[];
  byPlugin?: boolean;
  /** It is a check, or one of its moves. */
  isCheck?: boolean;
}

/** The steps between `record start` and `record stop`. */
export class Recording {
  readonly secrets: FlowSecrets;
  failures = 0;
  readonly #steps: Taken[] = [];
  readonly #lateNotices = new LateNotices();
  readonly #tabs: string[] = [];
  readonly #ids: string[] = [];
  /** Text that the flow has typed, by which it knows its own rows. The latest comes first. */
  readonly #entered: string[] = [];

  constructor(
    readonly name: string,
    /** The version of the saved flow that it may replace. */
    readonly replaces: string | undefined,
    host: Host,
  ) {
    this.secrets = new FlowSecrets(host.settings);
  }

  /** The checks that did not pass, though steps under them worked. */
  get failedChecks(): string[] {
    return [
      ...new Set(
        this.#steps.flatMap(({ under = [] }) => under.flatMap(({ action, failed }) => (failed ? action : []))),
      ),
    ];
  }

  /** Runs one action, and keeps it if it works. */
  async take(driver: Driver, given: Step, { simulate, under }: Setting, run: () => Promise<Answer>): Promise<Answer> {
    this.#refuseWhenFull();
    const opens = given.action === 'newtab' || given.action === 'newwindow';
    const args = TAKES_TEXT.includes(given.action) ? given.args : given.args.map(parseIfJson);
    const effects: Effect[] = [];
    const moves: Taken[] = [];
    let isKept = false;
    try {
      if (!opens) await this.#enter(driver, under);
      const call = opens ? { action: 'newtab', args } : await byLabel(driver.page, { ...given, args }, this.#entered);
      const hasMoves = WITH_MOVES.includes(call.action);
      this.#noteEntered(call);
      const onEffect = (effect: Effect) => {
        effects.push(effect);
        this.#lateNotices.follow(effect, driver.page.transport.journal);
      };
      const answer = await driver.wrapped({ onEffect }, () =>
        hasMoves ? driver.wrapped(this.#noting(driver, moves), run) : run(),
      );
      if (answer.isError) return answer;
      const { page, tabs, tabId = '' } = driver;
      if (opens) this.#tabs.push(tabId);
      const tab = this.#tabs.indexOf(tabId) + 1;
      const loads = opens || call.action === 'goto';
      const [address, ...rest] = call.args;
      this.#keep(driver, {
        action: call.action,
        args: loads && typeof address === 'string' ? [tabs.scope.shorten(address), ...rest] : call.args,
        tab: tab < this.#tabs.length ? tab : undefined,
        simulate: simulate.length > 0 ? simulate : undefined,
        // What comes before a new tab's last load depends on whether its role had signed in already.
        effects: opens ? effects.slice(-1) : effects,
        url: loads || effects.some(({ url }) => url) ? page.url : undefined,
        moves: hasMoves ? moves.map((move) => ({ ...move, isCheck: true })) : undefined,
        isCheck: wasCheck(call.action, answer),
        under,
      });
      this.#ids.push(...(await idsOf(effects)));
      isKept = true;
      return answer;
    } finally {
      if (!isKept) this.failures++;
    }
  }

  /** Runs a plugin's check. One that wraps steps is kept through them; any other that passes is a step itself. */
  async takeCheck(
    driver: Driver,
    given: Step,
    { simulate, under }: Setting,
    run: () => Promise<Answer>,
  ): Promise<Answer> {
    this.#refuseWhenFull();
    const [kept, failures] = [this.#steps.length, this.failures];
    const effects: Effect[] = [];
    const addresses: string[] = [];
    const answer = await driver.wrapped(
      { onEffect: (effect) => effects.push(effect), onPage: ({ url }) => addresses.push(url) },
      run,
    );
    if (this.#steps.length > kept || this.failures > failures) return answer;
    // A check that opens a tab of its own does so again when it is replayed.
    const [address = '', another] = addresses;
    if (!answer.isError && !another && driver.tabId && driver.tabs.scope.includes(address))
      await this.#enter(driver, under, address);
    if (answer.isError || this.#tabs.length === 0) {
      this.failures++;
      return answer;
    }
    const tab = this.#tabs.indexOf(driver.tabId ?? '') + 1;
    this.#keep(driver, {
      ...given,
      tab: tab > 0 && tab < this.#tabs.length ? tab : undefined,
      simulate: simulate.length > 0 ? simulate : undefined,
      effects,
      under,
      byPlugin: true,
      isCheck: wasCheck(given.action, answer),
    });
    this.#ids.push(...(await idsOf(effects)));
    return answer;
  }

  toFlow(scope: Scope): Flow {
    this.#lateNotices.collect();
    // Chrome may bring an earlier page back whole, with no request.
    const kept = (action: string, caused: Caused) =>
      forKeeping(action === 'back' ? withoutPlainReads(caused) : caused, this.#ids);
    const saved = ({ action, args, tab, simulate, effects, url, moves, isCheck }: Taken): FlowStep => ({
      action,
      args,
      tab,
      simulate,
      caused: kept(action, causedBy(scope, isCheck ? effects.map(withoutPostedOnLoad) : effects, url)),
      moves: moves?.map(saved),
    });
    const steps: FlowStep[] = [];
    const wrapped = new Map<Wrapper, FlowStep[]>();
    for (const step of this.#steps) {
      let list = steps;
      for (const wrapper of step.under ?? []) {
        const inner = wrapped.get(wrapper) ?? [];
        const { action, args } = wrapper;
        if (!wrapped.has(wrapper)) list.push({ ...this.secrets.hide({ action, args, caused: {} }), steps: inner });
        wrapped.set(wrapper, inner);
        list = inner;
      }
      list.push(this.secrets.hide(saved(step)));
    }
    const needsPlugins = wrapped.size > 0 || this.#steps.some(({ byPlugin }) => byPlugin);
    return { format: needsPlugins ? FORMAT : 1, env: this.secrets.names, steps };
  }

  #refuseWhenFull(): void {
    if (this.#steps.length >= MOST_STEPS - 1)
      throw new Error(`A flow has at most ${MOST_STEPS} steps. Save this one with record ["stop"].`);
  }

  #keep(driver: Driver, step: Taken): void {
    const redactor = driver.tabId ? driver.page.transport.journal.redactor : new Redactor();
    this.secrets.learn([step.args, step.simulate, step.under?.map(({ args }) => args)], redactor);
    this.#steps.push(step);
  }

  /** A tab that was open already is, for the flow, a new tab at its present address and in its role. */
  async #enter(driver: Driver, under: Wrapper[], address?: string): Promise<void> {
    await driver.enter();
    const { id, context } = await driver.chosenTab();
    if (this.#tabs.includes(id)) return;
    const { page, tabs } = driver;
    const role = tabs.roleIn(context);
    const signsIn = !page.transport.dialog && isLoginPage(await page.snapshot(0));
    const mode = signsIn ? ['isolated'] : role ? [{ as: role }] : [];
    this.#tabs.push(id);
    const url = address ?? page.url;
    // The tab was there before a check that has no step yet.
    const begun = under.filter((wrapper) => this.#steps.at(-1)?.under?.includes(wrapper));
    this.#keep(driver, { action: 'newtab', args: [tabs.scope.shorten(url), ...mode], effects: [], url, under: begun });
  }

  #noteEntered({ action, args }: Step): void {
    if (action !== 'fill' && action !== 'crud') return;
    const texts: string[] = [];
    mapTexts(args, (text) => {
      if (text.trim()) texts.push(text);
      return text;
    });
    this.#entered.unshift(...texts);
  }

  #noting(driver: Driver, moves: Taken[]): Wrapping {
    let pressed: Step | undefined;
    const { testPrefix } = driver.call.contextFor();
    const typed = [...this.#entered];
    const isMarker = (text: string) => Number(text.toUpperCase().startsWith(testPrefix.toUpperCase()));
    return {
      async beforePress(control) {
        pressed = await pressOf(
          driver.page,
          control,
          typed.toSorted((a, b) => isMarker(b) - isMarker(a)),
        );
      },
      onEffect(effect, { action, args }) {
        if (action === 'fill')
          typed.unshift(
            ...Object.values(Object(args[0]))
              .map(String)
              .filter((text) => TOKEN.test(text)),
          );
        const loaded = action === 'goto' ? { action, args: [driver.tabs.scope.shorten(String(args[0]))] } : undefined;
        moves.push({ ...(pressed ?? loaded ?? { action, args }), effects: [effect], url: effect.url });
        pressed = undefined;
      },
      onProof: (proof) => moves.push({ ...proof, effects: [] }),
    };
  }
}

/** The ids of the records that these effects are about. */
async function idsOf(effects: Effect[]): Promise<string[]> {
  const writes = effects.flatMap(({ requests }) => requests).filter(({ isWrite, status }) => isWrite && status);
  const created = await Promise.all(
    writes.map(async (write) => (write.type === 'Document' ? undefined : idIn(await write.readReply()))),
  );
  const addresses = [...writes, ...effects].flatMap(({ url }) => url ?? []);
  return [...created.flatMap((id) => id ?? []), ...addresses.flatMap(idsIn)];
}
