import type { RequestId } from '@modelcontextprotocol/sdk/types.js';

const LONGEST_OUTLINE = 4096;
const [QUOTE, BACKSLASH, ZERO] = Buffer.from('"\\0');
const OPENING = new Set(Buffer.from('{['));
const CLOSING = new Set(Buffer.from('}]'));

/** Finds the id of a message that is too long to keep. Clients put it before or after the parameters. */
export class IdFinder {
  /** The message with 0 for each nested value: `{"params":0,"id":7}`. */
  readonly #outline: number[] = [];
  #depth = 0;
  #inText = false;
  #escaped = false;

  read(bytes: Buffer): void {
    for (const byte of bytes) {
      const wasNested = this.#depth > 1;
      if (this.#escaped) this.#escaped = false;
      else if (byte === QUOTE) this.#inText = !this.#inText;
      else if (this.#inText) this.#escaped = byte === BACKSLASH;
      else if (OPENING.has(byte)) this.#depth++;
      else if (CLOSING.has(byte)) this.#depth--;
      if (!wasNested && this.#outline.length < LONGEST_OUTLINE)
        this.#outline.push(this.#depth > 1 ? Number(ZERO) : byte);
    }
  }

  id(): RequestId | null {
    try {
      const { id } = JSON.parse(Buffer.from(this.#outline).toString());
      return typeof id === 'string' || typeof id === 'number' ? id : null;
    } catch {
      return null;
    }
  }
}
