// A flow as a Playwright spec. Every piece of the flow reaches the source as a JSON literal, so text stays text.

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Step } from '../../api/actions.ts';
import type { Context } from '../../api/context.ts';
import type { RequestHooks } from '../../api/requests.ts';
import { isSecretValue, secretsIn } from '../../api/secrets/mask.ts';
import { packageFile } from '../../config/package.ts';
import { type FlowStep, type Move, plainSteps, wrappersIn } from '../../host/flow-files/format.ts';
import { FlowStore } from '../../host/flow-files/store.ts';
import { usesActions } from '../actions/scripting/page-actions.ts';
import { nameOfRole, type Role, roleSchema } from '../actions/session/roles.ts';
import { WAITS } from '../page/waits.ts';
import { expectedOf } from './compare.ts';
import { isEdited, writeGenerated } from './generated-file.ts';
import { mapTexts } from './references.ts';
import { PAIR, variableFor } from './secrets.ts';
import { titleOf } from './title.ts';

const SUPPORT = 'webscope.mjs';
const METHODS = [
  'goto',
  'back',
  'fill',
  'press',
  'key',
  'hover',
  'drag',
  'viewport',
  'scroll',
  'menu',
  'row',
  'noRow',
  'searchList',
  'upload',
  'evaluate',
  'expect',
];
const IDENTITY = /mail|user|login|name|tenant|usuario|correo|nombre/i;

export function writeSpec(context: Context, name: string, packs: RequestHooks[]): string {
  const store = new FlowStore(context);
  const { env, steps } = store.read(name);
  const spec = new Spec(context, packs, new Set(env));
  const folder = join(context.storage, 'playwright');
  const file = join(folder, basename(store.pathOf(name)).replace(/\.json$/i, '.spec.mjs'));
  const checks = [...new Set(wrappersIn(steps).map(({ action }) => action))].join(', ');
  const unchecked =
    checks && `The steps under ${checks} are there without it, so only "webscope replay" makes that check.`;
  const texts = new Map([
    [join(folder, SUPPORT), readFileSync(packageFile('dist/playwright.js'), 'utf8')],
    [file, spec.source(name, plainSteps(steps), unchecked)],
  ]);
  const edited = [...texts].filter(([path, text]) => isEdited(path, text)).map(([path]) => store.shown(path));
  if (edited.length > 0)
    throw new Error(
      `Nothing was written, to keep the edits in ${edited.join(' and ')}. To export again, move or delete ${edited.length > 1 ? 'them' : 'it'}.`,
    );
  for (const [path, text] of texts) writeGenerated(path, text);
  const needs = spec.env.size > 0 ? ` It needs ${[...spec.env].join(', ')} in the environment.` : '';
  return `wrote ${store.shown(file)}, and ${SUPPORT} beside it. Run it with @playwright/test.${needs}${unchecked && `\n${unchecked}`}`;
}

const literal = (value: unknown) => JSON.stringify(value);
const indented = (lines: string[]) => lines.map((line) => line && `  ${line}`);

class Spec {
  #tabs = 0;
  #tab = 0;

  constructor(
    private readonly context: Context,
    private readonly packs: RequestHooks[],
    readonly env: Set<string>,
  ) {}

  source(name: string, steps: FlowStep[], unchecked: string): string {
    const { base_url, origins } = this.context.project;
    const body = steps.flatMap((step, index) => [
      `await test.step(${literal(`${index + 1}. ${titleOf(step)}`)}, async () => {`,
      ...indented(this.#step(step)),
      '});',
    ]);
    const base = `baseURL${base_url ? ` ?? ${literal(base_url)}` : ''}`;
    return [
      "import { test } from '@playwright/test';",
      `import { App } from './${SUPPORT}';`,
      '',
      `test(${literal(name)}, async ({ browser, context, baseURL }) => {`,
      ...indented([
        `test.setTimeout(${(steps.flatMap((step) => step.moves ?? step).length + 1) * WAITS.exportedStep});`,
        ...(unchecked
          ? [`test.info().annotations.push(${literal({ type: 'not checked', description: unchecked })});`]
          : []),
        `const app = new App({ browser, context, base_url: ${base}, origins: ${literal(origins)}, env: ${literal([...this.env])} });`,
        '',
        ...body,
        'await app.close();',
      ]),
      '});\n',
    ].join('\n');
  }

  #step(step: FlowStep): string[] {
    if (step.action === 'newtab') {
      this.#tab = ++this.#tabs;
      if (step.simulate)
        throw new Error('A simulated newtab cannot be exported. Record it as newtab, then a simulated goto.');
      return [...this.#newtab(step), ...(step.caused.requests ? [] : ['app.forget();']), this.#expectation(step)];
    }
    const tab = step.tab ?? this.#tabs;
    const switching = tab === this.#tab ? [] : [`app.useTab(${tab});`];
    this.#tab = tab;
    if (step.moves && !step.simulate && step.caused.requests?.some((request) => request.endsWith(' 0')))
      throw new Error(
        `Nothing was written: ${step.action} held back a write to a real record, and a spec would send it.`,
      );
    const isCheck = step.moves !== undefined;
    const lines = (step.moves ?? [step]).flatMap((move) =>
      ['expect', 'wait', 'noRow'].includes(move.action) ? call(move) : [call(move), this.#expectation(move, isCheck)],
    );
    if (!step.simulate) return [...switching, ...lines];
    return [
      ...switching,
      `await app.simulate(${step.simulate.map(literal).join(', ')});`,
      ...lines,
      'await app.simulate();',
    ];
  }

  #expectation(move: Move, isCheck = false): string {
    return `await app.caused(${literal(expectedOf(move, isCheck, this.packs))});`;
  }

  #newtab({ args: [url = '', mode] }: FlowStep): string[] {
    const { logins } = this.context.project;
    if (mode === 'isolated') return [`await app.newtab(${literal(url)}, { isolated: true });`];
    const roles = Object.keys(logins);
    const role: Role | undefined = mode ? roleSchema.parse(Object(mode).as) : roles.length === 1 ? roles[0] : undefined;
    if (role === undefined) return [`await app.newtab(${literal(url)});`];
    const name = nameOfRole(role);
    const login = typeof role !== 'string' ? role : roles.includes(role) ? logins[role] : undefined;
    if (!login) throw new Error(`project.logins has no role ${literal(role)}.`);
    const as = mode ? [`as: ${literal(name)},`] : [];
    if (!Array.isArray(login)) {
      const [credentials] = this.#withoutSecrets(name, { action: 'fill', args: [login] }).args;
      return [`await app.newtab(${literal(url)}, {`, ...indented([...as, `signIn: ${literal(credentials)},`]), '});'];
    }
    const steps = login.map(([action, ...args]) => this.#withoutSecrets(name, { action: String(action), args }));
    return [
      `await app.newtab(${literal(url)}, {`,
      ...indented([...as, 'async signIn() {', ...indented(steps.map(call)), '},']),
      '});',
    ];
  }

  /** With no page to ask which field is the password, only what names the user is written out. */
  #withoutSecrets(role: string, { action, args }: Step): Step {
    const reference = (label: string, name = variableFor(`${role} ${label}`)) => {
      this.env.add(name);
      return `env:${name}`;
    };
    const hide = (text: string, label: string) => {
      const named = /^env:(\w+)$/.exec(text)?.[1];
      if (named || isSecretValue(label, text) || (action === 'fill' && !IDENTITY.test(label)))
        return reference(label, named);
      const linked = text.replace(PAIR, (pair, start, field, value) =>
        isSecretValue(field, value) ? `${start}${field}={${reference(field)}}` : pair,
      );
      return secretsIn(linked).reduce(
        (hidden, secret, index) => hidden.replaceAll(secret, `{${reference(`${action} secret ${index + 1}`)}}`),
        linked,
      );
    };
    return { action, args: mapTexts(args, hide) };
  }
}

function call({ action, args }: Step): string {
  const method = action === 'wait' ? 'expect' : action;
  if (!METHODS.includes(method))
    throw new Error(
      `Nothing was written: ${literal(action)} has no Playwright form. "webscope replay" runs this flow.`,
    );
  if (method === 'evaluate' && usesActions(String(args[0])))
    throw new Error('Nothing was written: __f and __e2e have no Playwright form. "webscope replay" runs this flow.');
  // `test` takes a number for its digits.
  return `await app.${method}(${args.map((arg) => literal(typeof arg === 'number' ? String(arg) : arg)).join(', ')});`;
}
