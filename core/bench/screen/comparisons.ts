import { deepStrictEqual } from 'node:assert';
import type { App } from '../../../fixtures/ui/app.ts';
import { sampleFields, sampleProduct } from '../../../fixtures/ui/sample.ts';
import type { Connection } from '../../build/mcp-client.ts';
import { type Figure, median } from '../measure.ts';
import * as devtools from './devtools.ts';
import { type Call, type Cost, costOf } from './meter.ts';
import * as playwright from './playwright.ts';
import * as playwrightScript from './playwright-script.ts';
import { act, cycle, knownCycle } from './webscope.ts';

type Servers = Record<'webscope' | 'playwright' | 'devtools', Connection>;

const ROUNDS = 3;
const NEW_PRICE = 99;
const TITLES = { webscope: 'Webscope', playwright: 'Playwright MCP', devtools: 'chrome-devtools-mcp' };

/** Runs `round` once to warm up, then several times, and gives the median of each cost that it names. */
async function medians<Name extends string>(round: () => Promise<Record<Name, Cost>>): Promise<Record<Name, Cost>> {
  const names = Object.keys(await round()) as Name[];
  const rounds: Record<Name, Cost>[] = [];
  while (rounds.length < ROUNDS) rounds.push(await round());
  const middle = (name: Name, part: keyof Cost) => median(rounds.map((costs) => costs[name][part]));
  const entries = names.map((name) => [
    name,
    { calls: middle(name, 'calls'), tokens: middle(name, 'tokens'), ms: middle(name, 'ms') },
  ]);
  return Object.fromEntries(entries);
}

const figuresOf = (name: string, { tokens, ms }: Cost, mostTokens?: number): Figure[] => [
  { name, value: tokens, unit: 'tokens', atMost: mostTokens },
  { name, value: ms, unit: 'ms' },
];

const closeTab = (server: Connection) => server.call('test', { action: 'closetab' });

export async function wholeCycle(app: App, servers: Servers): Promise<Figure[]> {
  async function checked(server: Connection, script: (call: Call) => Promise<unknown>): Promise<Cost> {
    await app.reset({ library: 'vuetify' });
    const cost = await costOf(server, script);
    const stored = [sampleProduct, { ...sampleProduct, id: 26, price: NEW_PRICE }, undefined];
    deepStrictEqual(
      app.writes.map(({ body }) => body),
      stored,
    );
    return cost;
  }
  const url = `${app.url}/products`;
  const { ours, known, theirs, scripted } = await medians(async () => {
    const ours = await checked(servers.webscope, (call) => cycle(call, NEW_PRICE));
    await closeTab(servers.webscope);
    const known = await checked(servers.webscope, (call) => knownCycle(call, NEW_PRICE));
    return {
      ours,
      known,
      theirs: await checked(servers.playwright, (call) => playwright.cycle(call, url, NEW_PRICE)),
      scripted: await checked(servers.playwright, (call) => playwrightScript.cycle(call, url, NEW_PRICE)),
    };
  });
  return [
    ...figuresOf(`Create, edit, delete: ${TITLES.webscope}, ${ours.calls} calls`, ours),
    ...figuresOf(`Create, edit, delete: ${TITLES.webscope}, one call`, known),
    ...figuresOf(`Create, edit, delete: ${TITLES.playwright}, ${theirs.calls} calls`, theirs),
    ...figuresOf(`Create, edit, delete: ${TITLES.playwright}, one script`, scripted),
    { name: "Share of Playwright MCP's tokens", value: ours.tokens / theirs.tokens, unit: 'ratio', atMost: 0.1 },
    { name: "Share of Playwright MCP's time", value: ours.ms / theirs.ms, unit: 'ratio', atMost: 0.33 },
    { name: "One call's share of that time", value: known.ms / theirs.ms, unit: 'ratio', atMost: 0.33 },
    { name: "One call's share of the script's tokens", value: known.tokens / scripted.tokens, unit: 'ratio' },
    { name: "One call's share of the script's time", value: known.ms / scripted.ms, unit: 'ratio' },
  ];
}

/** Only the step itself is counted, not the snapshots that the peers need to name its target. */
export async function singleSteps(app: App, servers: Servers): Promise<Figure[]> {
  const url = `${app.url}/products`;
  const { Name, Price, Active, Notes } = sampleFields;
  const scripts = {
    webscope: {
      visit: (call: Call) => act(call, 'goto', '/products'),
      look: (call: Call) => act(call, 'state'),
      press: (call: Call, _: string, name: string) => act(call, 'press', name),
      fillPlainFields: (call: Call) => act(call, 'fill', { Name, Price, Active, Notes }),
    },
    playwright: { ...playwright, visit: (call: Call) => call('browser_navigate', { url }) },
    devtools: { ...devtools, visit: (call: Call) => devtools.visit(call, url) },
  };
  await costOf(servers.webscope, (call) => act(call, 'newtab', '/products'));
  const costs = await medians(async () => {
    const round: Record<string, Cost> = {};
    for (const peer of ['webscope', 'playwright', 'devtools'] as const) {
      const { visit, look, press, fillPlainFields } = scripts[peer];
      let seen = '';
      const lookAround = async (call: Call) => {
        seen = await look(call);
      };
      await costOf(servers[peer], visit);
      await costOf(servers[peer], lookAround);
      round[`Look at the list: ${TITLES[peer]}`] = await costOf(servers[peer], lookAround);
      round[`Press a button: ${TITLES[peer]}`] = await costOf(servers[peer], (call) =>
        press(call, seen, 'New product'),
      );
      await costOf(servers[peer], lookAround);
      round[`Fill four fields: ${TITLES[peer]}`] = await costOf(servers[peer], (call) => fillPlainFields(call, seen));
    }
    return round;
  });
  return Object.entries(costs)
    .sort(([a], [b]) => a.charCodeAt(0) - b.charCodeAt(0))
    .flatMap(([name, cost]) =>
      figuresOf(name, cost, name === `Look at the list: ${TITLES.webscope}` ? 300 : undefined),
    );
}

export async function longTable(app: App, { webscope }: Servers): Promise<Figure[]> {
  async function stateAt(rows: number): Promise<Cost> {
    await app.reset({ library: 'vuetify', rows });
    await costOf(webscope, (call) => act(call, 'goto', '/products'));
    const look = (call: Call) =>
      act(call, 'state').then((text) => text.includes(`${rows} rows`) || Promise.reject(new Error(text)));
    return (await medians(async () => ({ state: await costOf(webscope, look) }))).state;
  }
  const [short, long] = [await stateAt(500), await stateAt(5000)];
  return [
    { name: 'state, 500 rows', value: short.ms, unit: 'ms' },
    ...figuresOf('state, 5,000 rows', long, 300),
    { name: 'Its time at ten times the rows', value: long.ms / short.ms, unit: 'ratio', atMost: 10 },
  ];
}
