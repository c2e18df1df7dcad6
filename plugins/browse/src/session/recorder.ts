import { MASK, maskText, type PlacedMark } from '../../../../core/src/entries/for-browse.ts';
import type { RecordedStep } from '../shapes.ts';

/** What a recorded step knows of its element, to find it on a fresh page. */
export interface Target {
  selector: string;
  semantic: string;
  name: string;
  /** The first words of its row. */
  row: string;
}

export const targetOf = ({ selector, semantic, label, text, record }: Omit<PlacedMark, 'x' | 'y'>): Target => ({
  selector,
  semantic,
  name: semantic === 'link' || semantic === 'button' ? text : label,
  row: record,
});

export class Recorder {
  isOn = false;
  #steps: (RecordedStep & { isSecret: boolean })[] = [];

  start(): void {
    this.isOn = true;
    this.#steps = [];
  }

  stop(): RecordedStep[] {
    this.isOn = false;
    return this.export();
  }

  add(action: string, params: Record<string, unknown>, isSecret: boolean): void {
    if (this.isOn) this.#steps.push({ action, params, timestamp: Date.now(), isSecret });
  }

  /** With passwords and header values masked. */
  export(): RecordedStep[] {
    return this.#steps.map(({ action, params, timestamp, isSecret }) => {
      const shown = structuredClone(params);
      if (isSecret) shown['text' in shown ? 'text' : 'expected'] = MASK;
      if (shown.headers) shown.headers = Object.fromEntries(Object.keys(shown.headers).map((name) => [name, MASK]));
      return { action, params: shown, timestamp };
    });
  }

  /** A step that came from this recording gets its secrets back. */
  unmask({ action, params, timestamp }: Partial<RecordedStep>): Record<string, unknown> | undefined {
    // Over MCP the export was masked once more, as every answer is.
    const same = (step: Partial<RecordedStep>) =>
      maskText(JSON.stringify([step.action, step.params, step.timestamp]), 'code');
    if (!JSON.stringify(params ?? {}).includes(MASK)) return params;
    const index = this.export().findIndex((step) => same(step) === same({ action, params, timestamp }));
    return this.#steps[index]?.params;
  }
}
