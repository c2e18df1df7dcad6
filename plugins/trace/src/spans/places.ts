// Turns the paths that an app reports into places in the project.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Location } from 'webscope/plugin';
import type { Attributes } from './otlp.ts';

const MOST_FRAMES = 4;
const MOST_LINES = 200;
const LIBRARY = /^node:|(^|\/)(node_modules|site-packages|dist-packages|gems|python\d[\d.]*)\/|\/vendor\//;
const PYTHON_FRAME = /^\s*File "(.+)", line (\d+)/;
/** `at save (/app/x.js:3:9)`, `#0 /app/x.php(3): save()`, `/app/x.rb:3:in` and `x.php:3`. */
const OTHER_FRAME = /^\s*(?:at (?:async )?(?:[^(]*\()?|#\d+ )?(?:file:\/\/)?(.+?\.\w+)[:(](\d+)/;

export class Places {
  readonly #files = new Map<string, string | undefined>();

  constructor(
    private readonly root: string,
    private readonly dir: string,
  ) {}

  ofSpan(attributes: Attributes): Location | undefined {
    return this.#of(
      attributes['code.file.path'] ?? attributes['code.filepath'],
      attributes['code.line.number'] ?? attributes['code.lineno'],
    );
  }

  /** The innermost first. */
  ofStack(stack = ''): Location[] {
    const lines = stack.split('\n', MOST_LINES).map((line) => line.slice(0, 500));
    const isPython = lines.some((line) => PYTHON_FRAME.test(line));
    const frames = (isPython ? lines.toReversed() : lines).flatMap((line) => {
      const [, path, number] = (isPython ? PYTHON_FRAME : OTHER_FRAME).exec(line) ?? [];
      return this.#of(path, number) ?? [];
    });
    return [...new Map(frames.map((frame) => [JSON.stringify(frame), frame])).values()].slice(0, MOST_FRAMES);
  }

  #of(path?: string, line?: string): Location | undefined {
    if (!path || !(Number(line) >= 0)) return undefined;
    if (!this.#files.has(path)) this.#files.set(path, this.#find(path.replaceAll('\\', '/')));
    const file = this.#files.get(path);
    return file ? { file, line: Number(line) } : undefined;
  }

  /** The app may see its folder under another name, as it does in a container, so the longest tail that exists wins. */
  #find(path: string): string | undefined {
    const own = path.startsWith(`${this.root}/`) ? path.slice(this.root.length) : path;
    if (LIBRARY.test(own)) return undefined;
    const parts = own.split('/').filter((part) => part && part !== '..');
    const tails = parts.map((_, start) => posix.join(this.dir, ...parts.slice(start)));
    return tails.find((tail) => existsSync(join(this.root, tail)));
  }
}
