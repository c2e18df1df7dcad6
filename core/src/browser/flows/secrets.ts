import { isEverydayWord } from '../../api/secrets/known.ts';
import { secretsIn } from '../../api/secrets/mask.ts';
import type { Settings } from '../../config/settings.ts';
import type { FlowStep, Move } from '../../host/flow-files/format.ts';
import type { Redactor } from '../chrome/redact.ts';
import { MASK } from '../page/protocol.ts';
import { mapTexts } from './references.ts';

export const PAIR = /(^|[?&#])([\w.[\]-]+)=([^&#\s]+)/g;
const FREE_TEXT = ['evaluate', 'request', 'wait', 'expect', 'key'];

/** The secrets that a recording met, and the environment variable that stands for each. */
export class FlowSecrets {
  /** By the variable's name. */
  readonly values = new Map<string, string>();
  readonly #used = new Set<string>();

  constructor(private readonly settings: Settings) {}

  get names(): string[] {
    return [...this.#used].sort();
  }

  /** Takes note of the secrets among a step's arguments. The redactor knows which values went into password fields. */
  learn(args: unknown[], redactor: Redactor): void {
    const consider = (value: string, key: string) => {
      if (value !== MASK && redactor.data(value, key) === MASK) this.#add(value, key);
    };
    mapTexts(args, (text, key) => {
      const name = /^env:(\w+)$/.exec(text)?.[1];
      if (name && this.settings.manifest.allowed_env.includes(name)) {
        this.values.set(name, this.settings.env[name] ?? '');
        this.#used.add(name);
      } else consider(text, key);
      for (const [, , field = '', value = ''] of text.matchAll(PAIR)) consider(decoded(value), field);
      for (const secret of secretsIn(text)) if (!this.#nameOf(decoded(secret))) this.#add(secret, key);
      return text;
    });
  }

  /** The step with a reference in the place of each secret. */
  hide(step: FlowStep): FlowStep {
    const hideMove = <Kind extends Move>(move: Kind): Kind => {
      const { requests, url, ...messages } = move.caused;
      return {
        ...move,
        args: mapTexts(move.args, (text) => this.#referTo(text, FREE_TEXT.includes(move.action))),
        caused: { requests, ...mapTexts(messages, (text) => this.#referTo(text, true)), url },
      };
    };
    const simulate = mapTexts(step.simulate, (text) => this.#referTo(text, false));
    return { ...hideMove(step), simulate, moves: step.moves?.map(hideMove) };
  }

  #add(value: string, label: string): void {
    if (this.#nameOf(value)) return;
    const { env, manifest } = this.settings;
    const stem = variableFor(label);
    let name = manifest.allowed_env.find((allowed) => env[allowed] === value) ?? stem;
    const isTaken = () => this.values.has(name) || (env[name] ?? value) !== value;
    for (let number = 2; isTaken(); number++) name = `${stem}_${number}`;
    this.values.set(name, value);
  }

  #nameOf(value: string): string | undefined {
    return [...this.values].find(([, known]) => known === value)?.[0];
  }

  #referTo(text: string, anywhere: boolean): string {
    const reference = (name: string) => {
      this.#used.add(name);
      return `env:${name}`;
    };
    const whole = this.#nameOf(text);
    if (whole) return reference(whole);
    let hidden = text.replace(PAIR, (pair, start, field, value) => {
      const name = this.#nameOf(decoded(value));
      return name ? `${start}${field}={${reference(name)}}` : pair;
    });
    const inText = new Set(secretsIn(hidden));
    for (const [name, value] of this.values) {
      if ((anywhere && !isEverydayWord(value)) || inText.has(value))
        hidden = hidden.replaceAll(value, () => `{${reference(name)}}`);
    }
    return hidden;
  }
}

const decoded = (value: string) => new URLSearchParams(`value=${value}`).get('value') ?? value;

/** `FLOW_PASSWORD` for the field "Password". */
export function variableFor(label: string): string {
  const words = label
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toUpperCase()
    .match(/[A-Z\d]+/g) ?? ['SECRET'];
  return ['FLOW', ...words].join('_');
}
