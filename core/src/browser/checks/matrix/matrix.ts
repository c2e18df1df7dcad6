import { z } from 'zod';
import { at, count } from '../../../api/answers.ts';
import { defineAction } from '../../actions/action.ts';
import { type FormValues, json, words } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { quote } from '../../actions/wording.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Field } from '../../page/protocol.ts';
import { Cycle, type ValidValues } from '../crud/cycle.ts';
import { Defect, type Findings, refuseLoginPage, runCheck } from '../findings.ts';
import type { Entered } from '../form.ts';
import { markerIn } from '../marker.ts';
import { screenPlan } from '../plan.ts';
import { RecordList } from '../record/list.ts';
import { screensIn } from '../screens.ts';
import { serverRules } from '../server-rules.ts';
import { CASES, isFreeText, type Probe, probesFor, variantOf } from './probes.ts';
import { type FieldProbes, tryTogether } from './shared-trials.ts';
import { type Trial, Trials } from './trials.ts';

const matrixPlan = screenPlan.extend({ only: z.array(words).min(1).optional() });

type Plan = z.output<typeof matrixPlan> & ValidValues;

export const matrix = defineAction({
  description: 'Per field: empty, at the limit, past it, wrong type, duplicate. Deletes what it saved',
  usage: '[url or {url?, as?, fields?, only?, …}, …]',
  details:
    'It takes addresses and hints as crud does. fields are valid values; only lists the labels to try. A cell says who refused the value (form, server), or saved, or 5xx. form+server: the request, sent past the form, was refused too.',
  writes: true,
  check: true,
  screensIn,
  args: z.tuple([json(matrixPlan).optional()]),
  run: (driver, [plan = {}]) =>
    runCheck(driver, 'matrix', async (findings) => {
      const { fields = {} } = plan;
      const marker = markerIn(driver, fields);
      const valid = marker
        ? { fields, marker }
        : await new Cycle(driver, { ...plan, identify: undefined }, findings).findValidValues();
      if (valid) await new Matrix(driver, { ...plan, ...valid }, findings).run();
    }),
});

class Matrix {
  readonly #marker: { label: string; text: string };
  readonly #list: RecordList;
  readonly #trials: Trials;
  readonly #faults: string[] = [];
  readonly #doubts: string[] = [];
  #fields: Entered = {};
  #validWrite?: Exchange;

  constructor(
    private readonly driver: Driver,
    private readonly plan: Plan,
    private readonly findings: Findings,
  ) {
    this.#marker = plan.marker;
    this.#list = new RecordList(driver);
    this.#trials = new Trials(driver, this.#list, plan);
  }

  async run(): Promise<void> {
    const { driver, findings, plan } = this;
    const unknown = plan.only?.find((label) => !(label in plan.fields));
    if (unknown) throw new Error(`${quote(unknown)} is in only, but not in fields.`);
    await refuseLoginPage(driver);
    const looking = { fit: 'part', roughly: true } as const;
    await this.#list.survey([this.#marker.text], Object.values(plan.fields), looking, 'Use another value, or purge.');
    const finished = await findings.attempt(driver, '', async () => {
      await this.#tryAll();
      await this.#trials.cleanUp();
    });
    if (!finished && !this.#trials.isStuck) {
      await findings.attempt(driver, 'clean-up', async () => {
        await this.#list.screen.recover();
        await this.#trials.cleanUp();
      });
    }
    if (finished) await this.#list.restore();
    const { strays } = this.#trials;
    if (finished && strays > 0)
      findings.fail(
        `${count(strays, 'row')} more than it accepted: the server stores what it refuses, or stores twice`,
      );
    for (const fault of this.#faults) findings.fail(fault);
    for (const line of this.#doubts) findings.doubt(line);
  }

  async #tryAll(): Promise<void> {
    const { findings, plan } = this;
    const valid = await this.#trials.save(plan.fields, undefined, true);
    if (!valid.entered)
      throw new (valid.result === 'error' ? Defect : Error)(`the valid values were not saved: ${valid.told}`);
    findings.judge(valid.result === 'saved', `valid: ${valid.result === 'saved' ? 'saved' : valid.told}`);
    this.#fields = valid.entered;
    this.#validWrite = valid.write;

    const ruleOf = await serverRules(this.driver, valid.write);
    const rows = (plan.only ?? Object.keys(plan.fields)).flatMap((label): FieldProbes[] => {
      const field = this.#fields[label];
      return field ? [{ label, field, probes: probesFor(field, plan.fields[label] ?? null, ruleOf(field)) }] : [];
    });
    const settled = await tryTogether(this.#trials, plan.fields, rows);

    findings.note(['field', ...CASES].join('|'));
    for (const [index, { label, field, probes }] of rows.entries()) {
      const cells = new Map<string, string[]>();
      for (const probe of probes) {
        findings.progress(`${index + 1} of ${rows.length}: ${label}, ${probe.case}`);
        const cell = settled.get(probe) ?? (await this.#cellFor(label, field, probe));
        cells.set(probe.case, [...(cells.get(probe.case) ?? []), cell]);
      }
      findings.note([label, ...CASES.map((name) => [...new Set(cells.get(name) ?? ['-'])].join('/'))].join('|'));
    }
  }

  async #cellFor(label: string, field: Field, probe: Probe): Promise<string> {
    const { fields } = this.plan;
    const isDuplicate = probe.case === 'duplicate';
    if (isDuplicate && (await this.#trials.save(fields)).result !== 'saved')
      throw new Error('the valid values were not saved a second time');
    const values = { ...(isDuplicate ? this.#variants() : fields), [label]: probe.value };
    const trial = await this.#trials.save(values, label, probe.case.endsWith('limit'));
    const direct =
      trial.result === 'form' && probe.expected === 'refused' && this.#validWrite
        ? await this.#trials.bypassForm(this.#validWrite, label, field, probe.value)
        : undefined;
    if (isDuplicate || [trial, direct].some((one) => one && one.result !== 'form' && one.result !== 'server'))
      await this.#trials.cleanUp();
    const fault = faultOf(probe, trial, direct);
    const shown =
      String(probe.value).length > 20 ? `${String(probe.value).length} characters` : JSON.stringify(probe.value);
    const subject = `${label}, ${probe.case}${probe.case === 'empty' ? '' : ` (${shown})`}`;
    if (trial.result === 'denied') this.#doubts.push(`${subject}: ${trial.told}`);
    else if ((direct ?? trial).result === 'lost')
      this.#doubts.push(
        `${subject}: neither refused nor in the list (${(direct ?? trial).told}). verify can tell whether it was stored`,
      );
    else if (fault) this.#faults.push(`${subject}: ${fault}`);
    return direct ? `form+${wordFor(direct)}` : wordFor(trial);
  }

  #variants(): FormValues {
    return Object.fromEntries(
      Object.entries(this.plan.fields).map(([label, value]) => {
        const field = this.#fields[label];
        // Clean-up finds this check's rows by their start.
        if (label === this.#marker.label) return [label, `${value}2`];
        return [label, field && isFreeText(field) ? variantOf(value, field) : value];
      }),
    );
  }
}

const wordFor = ({ result, isCrash }: Trial) => (isCrash ? '5xx' : result === 'denied' ? 'error' : result);

function faultOf({ expected, rule }: Probe, { result, told }: Trial, direct?: Trial): string | undefined {
  if (result === 'error' || result === 'changed') return told;
  const promise = rule && `the rule ${rule.text} (${at(rule)})`;
  if (expected === 'saved' && result !== 'saved') return `refused, though ${promise ?? 'the form'} allows it (${told})`;
  if (expected === 'refused' && result === 'saved') return `saved, against ${promise ?? "the form's own rule"}`;
  if (direct?.result === 'saved') return `only the form refuses it; sent directly, it was saved (${direct.told})`;
  return direct?.result === 'error' ? `sent directly, it gave ${direct.told}` : undefined;
}
