/** What may get past a setback, in the words of `test`. */
const ADVICE = {
  loadAgain: '"goto" loads it again.',
  openTab: 'Use newtab.',
  listTabs: '"tabs" lists the others.',
  waitLonger: 'If it is only slow, raise browser.settle_ms.',
  answerDialog: 'Answer it with press "OK" or press "Cancel".',
  enterText: 'To enter text, use fill.',
  signIn: 'Sign in, or use newtab [url, {as: role}].',
};

type Remedy = keyof typeof ADVICE;

/** The words of a caller whose actions have other names. */
export type Advice = Partial<Record<Remedy, string>>;

const worded = (problem: string, remedies: Remedy[], advice: Advice = {}) =>
  [problem, ...remedies.map((remedy) => advice[remedy] ?? ADVICE[remedy])].join(' ');

/** A failure that keeps its remedies apart from its problem. */
export class Setback extends Error {
  readonly #problem: string;
  readonly #remedies: Remedy[];

  constructor(problem: string, ...remedies: Remedy[]) {
    super(worded(problem, remedies));
    this.#problem = problem;
    this.#remedies = remedies;
  }

  messageWith(advice: Advice): string {
    return worded(this.#problem, this.#remedies, advice);
  }
}
