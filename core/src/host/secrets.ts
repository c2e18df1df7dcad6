// Masking a value like "1" or "on" would garble answers and hide nothing.
const SHORTEST_MASKED = 4;

/** Values that no answer may show. */
export class Secrets {
  readonly #values = new Set<string>();

  add(value: string): void {
    if (value.length >= SHORTEST_MASKED) this.#values.add(value);
  }

  mask(text: string): string {
    return [...this.#values]
      .sort((a, b) => b.length - a.length)
      .reduce((masked, value) => masked.replaceAll(value, '***'), text);
  }
}
