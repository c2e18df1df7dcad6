import type { StackFrame } from './frames.ts';

export interface Failure {
  exception: string;
  frames: StackFrame[];
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ' };
const FRAME =
  /^[ |]*File "(.+?)", line (\d+), in (.+)\n(?:[ |]{4,}(\S.*)\n)?(?:[ |]{3,}.*\n)*?(?=[ |]*File "|\S|\n|$)/gm;

const decode = (html: string): string =>
  html
    .replace(/<[^>]*>/g, '')
    .replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(amp|lt|gt|quot|nbsp));?/gi, (whole, code, name) =>
      code ? String.fromCodePoint(Number(code.replace(/^x/i, '0x'))) : (ENTITIES[name] ?? whole),
    );

/** The exception in a debug reply of Django, Flask or FastAPI. Nothing else is taken: such pages also list settings. */
export function readDebugReply(body: string): Failure | undefined {
  if (body.includes('class="traceback-container"')) return readStarlettePage(body);
  // Django's and Werkzeug's pages both hold the plain traceback in a text area, for pasting.
  const pasted = [...body.matchAll(/<textarea[^>]*>(.*?)<\/textarea>/gs)].map(([, text = '']) => decode(text));
  return [...pasted, body].map(readPlainTraceback).find(Boolean);
}

function readPlainTraceback(text: string): Failure | undefined {
  const start = text.lastIndexOf('Traceback (most recent call last):');
  if (start === -1) return undefined;
  const rest = `${text.slice(start)}\n`;
  const matches = [...rest.matchAll(FRAME)];
  const frames = matches.map(([, path = '', line, name, code]) => ({ path, line: Number(line), name, code }));
  const last = matches.at(-1);
  const [, type, value] = /^Exception Type: (\S+).*\nException Value: (.*)/m.exec(rest) ?? [];
  const exception = type ? `${type}: ${value}` : last && /\S.*/.exec(rest.slice(last.index + last[0].length))?.[0];
  return exception ? { exception: exception.trim(), frames } : undefined;
}

function readStarlettePage(html: string): Failure {
  const frames = html
    .split('<p class="frame-title">')
    .slice(1)
    .map((frame) => {
      const [, path = '', line, name] =
        /frame-filename">(.*?)<\/span>.*?<i>(\d+)<\/i>.*?<b>(.*?)<\/b>/s.exec(frame) ?? [];
      const code = /center-line">.*?<\/span>(.*?)<\/span>/s.exec(frame)?.[1];
      return { path: decode(path), line: Number(line), name: name && decode(name), code: code && decode(code) };
    });
  // The page lists the innermost frame first.
  return { exception: decode(/<h2>(.*?)(<\/h2>|\n)/s.exec(html)?.[1] ?? ''), frames: frames.reverse() };
}
