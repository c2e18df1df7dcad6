// The folder of flow files.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Context } from '../../api/context.ts';
import { messageOf } from '../../api/errors.ts';
import { unknownName } from '../../api/nearest.ts';
import { parseJsonc } from '../../config/jsonc.ts';
import { validate } from '../../config/validate.ts';
import { readText } from '../../project/text.ts';
import { writeWhole } from '../../project/write-whole.ts';
import { type Flow, FORMAT, flowSchema } from './format.ts';

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.-]{0,59}$/u;
const EXTENSION = /\.json$/i;

export class FlowStore {
  readonly folder: string;

  constructor(private readonly place: Pick<Context, 'root' | 'storage'>) {
    this.folder = join(place.storage, 'flows');
  }

  names(): string[] {
    return this.#files().map((file) => file.replace(EXTENSION, ''));
  }

  /** Letter case never tells two flows apart, since some file systems could not keep both. */
  pathOf(name: string): string {
    const wanted = `${name}.json`;
    const files = this.#files();
    const known = files.includes(wanted) ? wanted : files.find((file) => file.toLowerCase() === wanted.toLowerCase());
    if (known || NAME.test(name)) return join(this.folder, known ?? wanted);
    throw new Error(
      'A flow\'s name starts with a letter or digit, and has up to 60 of those, spaces, "_", "-" and ".".',
    );
  }

  shown(path: string): string {
    return relative(this.place.root, path).replaceAll('\\', '/');
  }

  read(name: string): Flow {
    const path = this.pathOf(name);
    if (!existsSync(path)) throw new Error(`${unknownName('flow', name, this.names())} "record" makes one.`);
    const file = this.shown(path);
    const damaged = `${file} is damaged, so restore it or record it again`;
    const text = readText({ relative: file, absolute: path });
    let data: { format?: unknown };
    try {
      data = Object(parseJsonc(text));
    } catch (error) {
      throw new Error(`${damaged}: ${messageOf(error)}.`);
    }
    if (typeof data.format === 'number' && data.format > FORMAT)
      throw new Error(
        `${file} has format ${data.format}, and this Webscope reads up to format ${FORMAT}. Update Webscope.`,
      );
    return validate(flowSchema, data, damaged);
  }

  /** Differs whenever the flow's file has changed; nothing if there is no such file. */
  versionOf(name: string): string | undefined {
    const path = this.pathOf(name);
    return existsSync(path) ? readFileSync(path, 'base64') : undefined;
  }

  write(name: string, flow: Flow): string {
    const path = this.pathOf(name);
    writeWhole(path, `${JSON.stringify(flow, null, 2)}\n`);
    return this.shown(path);
  }

  #files(): string[] {
    const all = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return all.filter((file) => EXTENSION.test(file) && !file.startsWith('.')).sort();
  }
}
