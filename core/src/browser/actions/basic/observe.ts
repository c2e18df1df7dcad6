import { z } from 'zod';
import type { Entry } from '../../chrome/journal.ts';
import type { Page } from '../../chrome/page.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import { clip, squeeze } from '../../page/wording.ts';
import { defineAction } from '../action.ts';
import type { Driver, Wrapping } from '../driver.ts';
import type { Effect } from '../effect.ts';
import { tally } from '../wording.ts';
import { attempt } from './steps.ts';
import { detail } from './traffic.ts';

/** What `observe` adds: the steps' effects, and what happened outside any step, as during `wait` or a step that threw. */
class Watcher {
  readonly #requests = new Map<Exchange, Promise<string>>();
  readonly #messages = new Map<Entry, string>();
  #since?: { page: Page; time: number; position: number };

  constructor(private readonly driver: Driver) {}

  readonly wrapping: Wrapping = {
    onPage: (page) => {
      this.#since = { page, time: performance.now(), position: page.transport.journal.position };
    },
    onEffect: (effect) => this.#take(effect),
  };

  async lines(): Promise<string[]> {
    if (this.#since && this.driver.tabs.scope.includes(this.#since.page.url)) {
      const { page, time, position } = this.#since;
      const requests = page.transport.traffic.since(time).filter(({ isAppRequest }) => isAppRequest);
      if (this.driver.holds(page)) this.#take({ requests, events: page.transport.journal.since(position) });
    }
    return [...(await Promise.all(this.#requests.values())), ...tally([...this.#messages.values()])];
  }

  #take({ requests, events }: Pick<Effect, 'requests' | 'events'>): void {
    const { redactor } = this.driver.page.transport.journal;
    for (const request of requests)
      if (!this.#requests.has(request)) this.#requests.set(request, detail(this.driver, request, true));
    for (const event of events)
      if (event.kind === 'console')
        this.#messages.set(event, `${event.level}: ${clip(squeeze(redactor.text(event.text)), 500)}`);
  }
}

export const observe = defineAction({
  description: 'Runs an action, and adds bodies and every warning or error',
  usage: '[action, …args]',
  tabless: true,
  args: z.tuple([z.string()], z.unknown()),
  async run(driver, [action, ...args]) {
    const watcher = new Watcher(driver);
    const answer = await driver.wrapped(watcher.wrapping, () => attempt(driver, action, args));
    const seen = await watcher.lines();
    return {
      ...answer,
      text: [answer.text, ...(seen.length > 0 ? seen : ['no requests, warnings or errors'])].join('\n'),
    };
  },
});
