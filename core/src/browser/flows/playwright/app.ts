// What an exported spec imports. It finds things by label with the same code as `test`, and acts through Playwright.
import type { Credentials, ProjectSettings } from '../../../api/context.ts';
import type { Simulation } from '../../../host/flow-files/format.ts';
import type { FormValues } from '../../actions/arguments.ts';
import { type Condition, firstUnmet } from '../../actions/condition.ts';
import { drag } from '../../actions/drag.ts';
import type { Stepper, Wrapping } from '../../actions/driver.ts';
import { type Effect, type StepOptions, step } from '../../actions/effect.ts';
import { returnToFilled } from '../../actions/entered.ts';
import { exactChoice, onlyPartialChoice } from '../../actions/fill/compare.ts';
import { fillOne } from '../../actions/fill/fill.ts';
import { closePopup, openPopup, scanPopup } from '../../actions/fill/popup.ts';
import { mockOf } from '../../actions/mock.ts';
import { goBack, isLoginPage } from '../../actions/navigate.ts';
import { press } from '../../actions/press.ts';
import { receiverOf } from '../../actions/receiver.ts';
import { buttonOf, theRow } from '../../actions/row-button.ts';
import { findRows } from '../../actions/rows.ts';
import { searchList } from '../../actions/search-list.ts';
import { Scope } from '../../actions/session/scope.ts';
import { signIn as signInWith } from '../../actions/session/sign-in.ts';
import { locate, nameOf, reach } from '../../actions/target.ts';
import { setViewport } from '../../actions/viewport.ts';
import { quote } from '../../actions/wording.ts';
import { Page } from '../../chrome/page.ts';
import type { Limits } from '../../chrome/settle.ts';
import { unlessStale } from '../../chrome/transport.ts';
import type { Click, Control, Direction } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { type Expected, placeOf } from '../compare.ts';
import { lastingDifferences } from '../judge.ts';
import { withValues } from '../references.ts';
import type { PlaywrightBrowser, PlaywrightContext } from './library.ts';
import { PlaywrightTransport } from './transport.ts';

const LIMITS: Limits = { settleMs: WAITS.exportedSettle, navigationMs: WAITS.exportedNavigation };
const DIRECTIONS: Direction[] = ['up', 'down', 'left', 'right', 'top', 'bottom'];

interface Options extends Pick<ProjectSettings, 'base_url' | 'origins'> {
  browser: PlaywrightBrowser;
  context: PlaywrightContext;
  /** The variables that `env:NAME` may name. */
  env: string[];
}

interface Opening {
  as?: string;
  isolated?: boolean;
  /** Runs the first time for a role; with no role, when the app leads to a login page. */
  signIn?: Credentials | (() => Promise<void>);
}

export class App implements Stepper {
  readonly tabs: Stepper['tabs'];
  readonly wrappings: Wrapping[] = [{ onEffect: (effect) => this.#effects.push(effect) }];
  /** Those since the last `caused`. */
  #effects: Effect[] = [];
  readonly #opened: { page: Page; transport: PlaywrightTransport }[] = [];
  #current = 0;
  readonly #contexts = new Map<unknown, PlaywrightContext>();
  readonly #secrets = new Map<string, string>();

  constructor(private readonly options: Options) {
    this.tabs = { scope: new Scope(options) };
    for (const name of options.env) {
      const value = process.env[name];
      if (!value) throw new Error(`This test needs the environment variable ${name}.`);
      this.#secrets.set(name, value);
    }
  }

  get page(): Page {
    return this.#tab.page;
  }

  async newtab(url = '', { as: role, isolated, signIn }: Opening = {}): Promise<void> {
    const owner = isolated ? Symbol() : role;
    const isNew = owner !== undefined && !this.#contexts.has(owner);
    if (isNew) this.#contexts.set(owner, await this.options.browser.newContext());
    const transport = await PlaywrightTransport.on(await (this.#contexts.get(owner) ?? this.options.context).newPage());
    this.useTab(this.#opened.push({ transport, page: new Page(transport, LIMITS) }));
    const wanted = this.tabs.scope.resolve(this.#resolved(url));
    await this.goto(wanted);
    const isTurnedAway = placeOf(this.page.url) !== placeOf(wanted) && isLoginPage(await this.page.snapshot(0));
    if (!signIn || !(isNew || isTurnedAway)) return;
    if (typeof signIn === 'function') await signIn();
    else await signInWith(this, wanted, this.#resolved(signIn), { load: (to) => this.goto(to), pages: async () => [] });
    this.#effects = [];
    await this.goto(wanted);
  }

  /** Counted from 1, as they were opened. */
  useTab(number: number): void {
    this.#current = number - 1;
  }

  goto(address?: string): Promise<Effect> {
    const url = address === undefined ? undefined : this.tabs.scope.resolve(this.#resolved(address), this.page.url);
    return this.#step(() => this.page.transport.navigate(url), { navigates: true });
  }

  back(): Promise<Effect> {
    return goBack(this);
  }

  async fill(form: FormValues): Promise<void> {
    const { page } = this;
    const entries = Object.entries(this.#resolved(form));
    if (page.transport.dialog?.type === 'prompt') {
      page.transport.dialog.reply = String(entries[0]?.[1] ?? '');
      return;
    }
    await this.#step(async () => {
      for (const [label, wanted] of entries) {
        const problem = await fillOne(page, label, [wanted ?? []].flat().map(String).filter(Boolean));
        if (problem) throw new Error(`${label}: ${problem}`);
      }
    });
  }

  press(target: string | Control, click?: Click): Promise<unknown> {
    return press(this, this.#resolved(target), { click });
  }

  drag(source: string, target: string): Promise<unknown> {
    return drag(this, this.#resolved(source), this.#resolved(target));
  }

  viewport(...size: string[]): Promise<unknown> {
    return setViewport(this, size);
  }

  async key(...keys: string[]): Promise<unknown> {
    const chords = this.#resolved(keys).flatMap((some) => some.split(/\s+/));
    await returnToFilled(this.page, chords);
    return this.#step(() => this.page.keys(...chords));
  }

  hover(target: string): Promise<unknown> {
    return this.#step(async () => this.page.transport.pointer('move', (await this.#reach(target)).point));
  }

  scroll(where = 'down'): Promise<unknown> {
    const direction = DIRECTIONS.find((one) => one === where.toLowerCase());
    return this.#step(() => (direction ? this.page.ask('scroll', null, direction) : this.#reach(where)));
  }

  async menu(target: string, item?: string): Promise<unknown> {
    const { page } = this;
    await this.hover(target);
    const { control } = await this.#reach(target);
    const opener = { ref: control.ref, label: nameOf(control) };
    await this.#step(() => openPopup(page, opener, LIMITS.settleMs));
    if (item === undefined) return closePopup(page, opener);
    const { picked, seen } = await scanPopup(page, opener, (inView) => exactChoice(inView, item));
    const choice = picked ?? onlyPartialChoice(seen, item);
    if (!choice) throw new Error(`The menu ${quote(target)} has no item ${quote(item)}.`);
    return this.press({ ref: choice.ref, name: choice.text, role: 'item' });
  }

  async row(text: string, button?: string): Promise<void> {
    const row = await theRow(this.page, this.#resolved(text));
    if (button) await this.press(await buttonOf(this.page, row, button));
  }

  searchList(label: string, text: string): Promise<unknown> {
    return searchList(this, label, this.#resolved(text));
  }

  async noRow(text: string): Promise<void> {
    if ((await findRows(this.page, text)).length > 0) throw new Error(`A row still shows ${quote(text)}.`);
  }

  async upload(label: string, ...paths: string[]): Promise<void> {
    const receiver = await receiverOf(this.page, label);
    await this.#step(() => this.page.transport.setFiles(paths, receiver));
  }

  evaluate(script: string): Promise<unknown> {
    const source = this.#resolved(script).replace(/^\s*(async\s+)?function\s*\(.*/s, '($&\n)');
    const call = `((value) => (typeof value === 'function' ? value() : value))((0, eval)(${JSON.stringify(source)}))`;
    return this.#step(() => this.page.evaluate(call).catch(unlessStale));
  }

  async expect(wanted: string | Condition): Promise<void> {
    const { page } = this;
    const condition: Condition = this.#resolved(typeof wanted === 'object' ? wanted : { text: wanted });
    let unmet: string | undefined = 'the page kept changing';
    const holds = async () => {
      unmet = await firstUnmet(page, condition, () => page.url);
      return unmet === undefined;
    };
    if (!(await page.until(holds, condition.timeout))) throw new Error(unmet);
  }

  /** Until the next call, these requests are answered in the server's place. */
  simulate(...replies: Simulation[]): Promise<void> {
    return this.#tab.transport.intercept(
      this.#resolved(replies).map(({ request, ...reply }) => mockOf(request, reply)),
    );
  }

  /** Fails unless the actions since the last call caused just this. */
  async caused(recorded: Expected): Promise<void> {
    const found = await lastingDifferences(this, this.#resolved(recorded), this.#effects.splice(0));
    if (found.length > 0) throw new Error(found.join('\n'));
  }

  /** Leaves what has happened so far out of the next `caused`. */
  forget(): void {
    this.#effects = [];
  }

  async close(): Promise<void> {
    for (const context of this.#contexts.values()) await context.close();
  }

  get #tab() {
    const tab = this.#opened[this.#current];
    if (!tab) throw new Error('No such tab is open. Call newtab first.');
    return tab;
  }

  #resolved<Data>(data: Data): Data {
    return withValues(data, this.#secrets);
  }

  #reach(target: string) {
    return reach(this.page, () => locate(this.page, target), { evenDisabled: true });
  }

  #step(act: () => Promise<unknown>, options?: StepOptions): Promise<Effect> {
    return step(this, { action: '', args: [] }, act, options);
  }
}
