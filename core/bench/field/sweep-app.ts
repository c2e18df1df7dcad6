// `sweep` with nothing but a base URL, a login and a database, and then the flows that it has saved.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Connection, connect } from '../../build/mcp-client.ts';
import type { SweepResult, Swept } from '../../src/browser/sweep/result.ts';
import { tokens } from '../measure.ts';
import type { FieldApp, RecordType } from './app.ts';
import { type Trial, triggersFor } from './defects.ts';
import { type Change, changedColumns, changes, type Dump, dump, restore } from './dump.ts';
import { type Instance, startInstance } from './instance.ts';
import { type Options, test } from './run-app.ts';
import { canRun, plant } from './triggers.ts';

export interface SweepRun {
  app: FieldApp;
  screens: Swept[];
  found: RecordType[];
  passed: RecordType[];
  /** The addresses that failed, or that passed though the database saw no record created and edited. */
  falseVerdicts: string[];
  harmed: string[];
  leftUnnamed: string[];
  tokens: number;
  seconds: number;
  replays?: { flows: number; notGreen: string[]; planted: number; notRed: string[] };
}

/** A list below any one record stands for all of them. */
const shapeOf = (address: string) => address.replace(/\/?(\?.*)?$/, '').replace(/\/\d+(?=\/|$)/g, '/{id}');

const isAt = ({ list }: RecordType, { address }: Swept) => shapeOf(address) === shapeOf(list);

export async function sweepApp(app: FieldApp, options: Options, withReplays: boolean): Promise<SweepRun> {
  const instance = await startInstance(app);
  const { root, database } = instance;
  let server: Connection | undefined;
  try {
    server = await connect({ cwd: root, script: options.script });
    // Signing in writes rows too, so it comes before the seeded ones are read.
    await test(server, 'newtab', '/', app.login && { as: 'admin' });
    await test(server, 'closetab');
    const seeded = await dump(app.engine, database);
    const started = performance.now();
    const { answer } = await test(server, 'sweep');
    const seconds = (performance.now() - started) / 1000;
    if (options.showAnswers) console.log(answer.replace(/^/gm, '    '));
    const { screens, leftBehind }: SweepResult = JSON.parse(
      await readFile(join(root, '.webscope/sweep/last.json'), 'utf8'),
    );
    if (options.showAnswers)
      for (const one of screens)
        console.log(
          `    ${one.verdict} ${one.address} ${one.spared ?? ''} ${one.verdict === 'PASS' ? '' : (one.answer ?? one.lines)}`,
        );
    const listOf = (type: RecordType) => screens.find((screen) => screen.isList && isAt(type, screen));
    const run: SweepRun = {
      ...{ app, screens, seconds, tokens: tokens(answer) },
      found: app.types.filter(listOf),
      passed: app.types.filter((type) => listOf(type)?.verdict === 'PASS'),
      falseVerdicts: screens.filter(({ verdict }) => verdict === 'FAIL').map(({ address }) => address),
      ...tracesIn(app, changes(seeded, await dump(app.engine, database)), leftBehind),
    };
    if (withReplays) await replayAll(run, server, instance, seeded);
    console.log(describe(run));
    return run;
  } finally {
    await server?.close();
    await instance.stop();
  }
}

function tracesIn(app: FieldApp, all: Change[], named: string[]): Pick<SweepRun, 'harmed' | 'leftUnnamed'> {
  const unexplained = (change: Change) =>
    app.bookkeeping.includes(change.table)
      ? []
      : changedColumns(change).filter((column) => !app.bookkeeping.includes(`${change.table}.${column}`));
  const changed = all.filter((change) => unexplained(change).length > 0);
  const tokensIn = (text: string): string[] => text.toLowerCase().match(/zq[a-z]{4}/g) ?? [];
  const isMarkedDeleted = ({ table, after }: Change) =>
    app.types.some(
      ({ softDelete, ...type }) => type.table === table && softDelete && after?.[softDelete.column] !== softDelete.live,
    );
  const added = changed.filter((change) => !change.before && !isMarkedDeleted(change));
  const isNamed = ({ after }: Change) =>
    tokensIn(JSON.stringify(after)).some((token) => tokensIn(named.join()).includes(token));
  // Naming a record covers the rows that hang on it, which hold no marker.
  const isUnnamed = (change: Change) =>
    !isNamed(change) && (named.length === 0 || /zz.?e2e/i.test(JSON.stringify(change.after)));
  return {
    harmed: changed
      .filter(({ before }) => before)
      .map((change) => `${change.table} ${change.key} (${unexplained(change)})`),
    leftUnnamed: added.filter(isUnnamed).map(({ table, key }) => `${table} ${key}`),
  };
}

async function replayAll(run: SweepRun, server: Connection, { root, database }: Instance, seeded: Dump): Promise<void> {
  const { app, screens } = run;
  const flows = screens.flatMap(({ flow }) => flow ?? []);
  const replays = { flows: flows.length, notGreen: [] as string[], planted: 0, notRed: [] as string[] };
  run.replays = replays;
  async function replay(flow: string, trial: Trial, type?: RecordType) {
    const triggers = type ? triggersFor(trial, type, app.engine, seeded) : [];
    if (!triggers.every((trigger) => canRun(app.engine, trigger))) return undefined;
    const unplant = await plant(app.engine, database, triggers);
    return { ...(await test(server, 'replay', flow)), witnesses: await unplant() };
  }
  const typeOf = (flow: string) =>
    run.passed.find((type) => screens.some((one) => one.flow === flow && isAt(type, one)));
  for (const flow of [...flows, ...flows]) {
    const { verdict, answer, witnesses } = (await replay(flow, 'sound', typeOf(flow))) ?? {};
    if (verdict !== 'PASS') replays.notGreen.push(`${flow}: ${answer}`);
    else if (typeOf(flow) && !witnesses?.has('created')) run.falseVerdicts.push(flow);
  }
  // Invented values may leave out the field that `cut` spoils.
  for (const flow of flows.filter(typeOf))
    for (const trial of ['cut', 'keep'] as const) {
      const outcome = await replay(flow, trial, typeOf(flow));
      await restore(app.engine, database, seeded);
      await rm(join(root, '.webscope/ledger'), { recursive: true, force: true });
      if (!outcome?.witnesses.has('fired')) continue;
      replays.planted++;
      if (outcome.verdict !== 'FAIL') replays.notRed.push(`${flow} ${trial}: ${outcome.answer}`);
      break;
    }
}

function describe({
  app,
  screens,
  found,
  passed,
  falseVerdicts,
  harmed,
  leftUnnamed,
  tokens,
  seconds,
  replays,
}: SweepRun): string {
  const told = (label: string, items: string[] = []) => (items.length > 0 ? `\n  ${label}: ${items.join(', ')}` : '');
  const names = (lacking: RecordType[], among = app.types) =>
    among.filter((type) => !lacking.includes(type)).map(({ name }) => name);
  const lists = screens.filter(({ isList }) => isList);
  return [
    `sweep ${app.name}: found ${found.length} and passed ${passed.length} of ${app.types.length} record types; `,
    `${screens.length} screens, ${lists.filter(({ verdict }) => verdict === 'PASS').length} of ${lists.length} lists passed, ${tokens} tokens, ${Math.round(seconds)} s`,
    replays ? `; ${replays.flows} flows, ${replays.planted} planted defects` : '',
    told('NOT FOUND', names(found)),
    told('NOT PASSED', names(passed, found)),
    told('FALSE VERDICT', falseVerdicts),
    told('HARMED', harmed),
    told('LEFT UNNAMED', leftUnnamed),
    told('NOT GREEN', replays?.notGreen),
    told('NOT RED', replays?.notRed),
  ].join('');
}
