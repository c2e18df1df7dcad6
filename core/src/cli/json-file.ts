import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { parseJsonc } from '../config/jsonc.ts';
import { writeWhole } from '../project/write-whole.ts';

/** A user's JSON file, changed value by value, so that its comments and layout stay. */
export class JsonFile {
  readonly #mark: string;
  #text: string;

  constructor(private readonly path: string) {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    const [, mark = '', text = ''] = /^(\uFEFF?)(.*)$/s.exec(bytes.toString()) ?? [];
    this.#mark = mark;
    this.#text = text.trim() ? text : '{}\n';
    parseJsonc(this.#text);
    if (!isUtf8(bytes)) throw new Error('it is not saved as UTF-8. Save it as UTF-8');
  }

  at(keys: JSONPath): unknown {
    return keys.reduce((value: unknown, key) => Object(value)[key], parseJsonc(this.#text));
  }

  /** A last key of -1 appends to a list. */
  set(keys: JSONPath, value: unknown): void {
    const text = this.#text;
    const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +(?=")/m.exec(text)?.[0].length ?? 2 };
    this.#text = applyEdits(text, modify(text, keys, value, { formattingOptions }));
  }

  save(): void {
    writeWhole(this.path, this.#mark + this.#text);
  }
}
