/** A parameter as a framework writes it. */
export interface Spelled {
  name: string;
  optional?: boolean;
  /** Takes any number of segments. */
  rest?: boolean;
  /** The regular expression that its converter or its own text demands. */
  pattern?: string;
}

interface Spelling {
  shape: RegExp;
  read(parts: Record<string, string | undefined>): Omit<Spelled, 'name'>;
}

/** Parentheses, nested up to three deep, with escapes. */
const INSIDE = String.raw`(?:\\.|[^()\\]|\((?:\\.|[^()\\]|\((?:\\.|[^()\\])*\))*\))*`;

const CONVERTERS = new Map([
  ['int', '[0-9]+'],
  ['float', '[0-9.]+'],
  ['uuid', '[0-9a-fA-F-]{32,36}'],
]);

function converter(type = '', list = ''): Omit<Spelled, 'name'> {
  if (type === 'any')
    return {
      pattern: list
        .replace(/['"\s]/g, '')
        .replaceAll('.', '\\.')
        .replaceAll(',', '|'),
    };
  if (type === 'int' && /signed\s*=\s*True/.test(list)) return { pattern: '[-0-9]+' };
  return { rest: type === 'path', pattern: CONVERTERS.get(type) };
}

const spelling = (shape: string, read: Spelling['read']): Spelling => ({ shape: new RegExp(shape, 'y'), read });

const BRACKETED: Spelling[] = [
  // {id} {id?} {id:int} {post:slug} {id:[0-9]{4}} {*rest} {rest...}
  spelling(
    String.raw`\{(?<star>\*{1,2})?(?<name>[\w-]+)(?<dots>\.{3})?(?::(?<type>\w+)|:(?<pattern>(?:[^{}]|\{[^{}]*\})+))?(?<mark>\?)?\}`,
    ({ star, dots, type, pattern, mark }) => {
      if (star || dots || type === 'path') return { rest: true, optional: true };
      return { ...(pattern ? { pattern } : converter(type)), optional: Boolean(mark) };
    },
  ),
  // <id> <int:id> <any(a, b):kind>
  spelling(String.raw`<(?:(?<type>\w+)(?:\((?<list>[^()]*)\))?:)?(?<name>\w+)>`, ({ type, list }) =>
    type === 'slug' ? { pattern: '[-a-zA-Z0-9_]+' } : converter(type, list),
  ),
  // (?P<id>[0-9]+)
  spelling(String.raw`\(\?P?<(?<name>\w+)>(?<pattern>${INSIDE})\)(?<mark>\?)?`, ({ pattern, mark }) => ({
    pattern,
    optional: Boolean(mark),
  })),
  // [id] [...rest] [[id]] [[...rest]] [id=matcher]
  spelling(String.raw`\[(?<double>\[)?(?<dots>\.{3})?(?<name>[\w$-]*)(?:=\w+)?\]\]?`, ({ double, dots }) => ({
    rest: Boolean(dots),
    optional: Boolean(double || dots),
  })),
];

const BARE: Spelling[] = [
  // :id :id? :id(\d+) :rest* :rest+; not after a word, as in /orders:batch
  spelling(
    String.raw`(?<![\w}>\]]):(?<name>[A-Za-z_]\w*)(?:\((?![.-][:*]\w|[/:])(?<pattern>${INSIDE})\))?(?<mark>[?*+])?`,
    ({ pattern, mark }) => {
      const rest = mark === '*' || mark === '+';
      const optional = mark === '?' || mark === '*';
      if (!pattern || (rest && pattern.includes('.*'))) return { rest, optional };
      // These routers run JavaScript's expressions, whose `\w`, `\d` and `\b` are ASCII.
      return { rest, optional, pattern: `(?a)${rest ? `(?:${pattern})(?:/(?:${pattern}))*` : pattern}` };
    },
  ),
  // * ** *rest
  spelling(String.raw`\*{1,2}(?<name>\w*)`, () => ({ rest: true, optional: true })),
];

const SPELLINGS = [...BRACKETED, ...BARE];

/** Whether a parameter here may spell out an expression of its own. A converter's is known to be sound. */
export const mayHoldPattern = (text: string): boolean => /\(|\{[^{}]*:/.test(text);

/** The parameter that starts at `index`, if any, and where it ends. */
export function parameterAt(text: string, index: number): { spelled: Spelled; end: number } | undefined {
  for (const { shape, read } of SPELLINGS) {
    shape.lastIndex = index;
    const parts = shape.exec(text)?.groups;
    if (parts) return { spelled: { name: parts.name ?? '', ...read(parts) }, end: shape.lastIndex };
  }
  return undefined;
}
