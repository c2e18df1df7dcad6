import { expect, test } from 'vitest';
import { readOutline, readPython } from '../src/syntax/file.ts';

const read = (text) => readPython({ file: 'kite.py', text });

/** Every field but the lines, as in `(call f [(x)])`. */
function brief(node) {
  if (Array.isArray(node)) return `[${node.map(brief).join(' ')}]`;
  if (!(node instanceof Object)) return String(node);
  if (node.kind === 'name') return node.name;
  if (node.kind === 'literal') return JSON.stringify(node.value);
  if (node.kind === 'expression') return brief(node.value);
  const fields = Object.entries(node).filter(([key, value]) => key !== 'line' && value !== undefined);
  return `(${fields.map(([, value]) => brief(value)).join(' ')})`;
}

function summary(text) {
  const { body, errorLine } = read(text);
  return body.map(brief).join(' ') + (errorLine ? ` !${errorLine}` : '');
}

test('a file is plain data with lines', () => {
  const name = (name, line) => ({ kind: 'name', name, line });
  const imported = { kind: 'import', module: '..shop', member: 'Kite', alias: 'K', line: 5 };
  const text = `"""Two\nlines"""\n@cached\ndef fly(wind: int = 3):\n  from ..shop import Kite as K\n  return (K\n    .find(\n    wind=wind))`;
  const callee = { kind: 'attribute', object: name('K', 6), name: 'find', line: 7 };
  const call = { kind: 'call', callee, args: [{ name: 'wind', value: name('wind', 8), line: 8 }], line: 6 };
  const fallback = { kind: 'literal', value: 3, line: 4 };
  const fly = {
    kind: 'def',
    name: 'fly',
    parameters: [{ name: 'wind', annotation: name('int', 4), fallback, line: 4 }],
    decorators: [name('cached', 3)],
    body: [imported, { kind: 'return', value: call }],
    line: 4,
  };
  for (const ending of ['\n', '\r\n', '\r']) {
    expect(read(text.replaceAll('\n', ending))).toEqual({ body: [fly], imports: [imported] });
  }
  expect(readOutline({ file: 'kite.py', text: `${text}\nsize = 1` })).toEqual({
    body: [{ ...fly, parameters: [], decorators: [], body: [] }],
    imports: [imported],
  });
});

test.each([
  [
    'a or b and not c == d | e ^ f & g',
    '(binary or a (binary and b (unary not (binary == c (binary | d (binary ^ e (binary & f g)))))))',
  ],
  [
    'a - b - c * -d ** e ** f << g',
    '(binary << (binary - (binary - a b) (binary * c (unary - (binary ** d (binary ** e f))))) g)',
  ],
  ['a is not b; a not in b; a < b < c', '(binary is not a b) (binary not in a b) (other [a b c])'],
  ['a if b else c if d else e', '(conditional b a (conditional d c e))'],
  ['f(a, *b.c(), d=1, **e)', '(call f [(a) (* (call (attribute b c) [])) (d 1) (** e)])'],
  ['a[1:, ::b, *c], ...', '(list [(index a [(other [1]) (other [b]) (spread c)]) (other [])])'],
  ['{a: 1, **b}, {a, *b}, (), (a), (a,)', '(list [(dict [(a 1) (b)]) (list [a (spread b)]) (list []) a (list [a])])'],
  ['{a: b async for a, b in c if (d := a) if d}', '(comprehension (list [a b]) [((list [a b]) c)] [(walrus d a) d])'],
  ['lambda a, /, *, b=1: await a', '(lambda (def lambda [(a) (b 1)] [] [(return a)]))'],
  ['[0x_f, 0o17, 0b11, 1_000, 1., .5e1, 1if a else 2]', '(list [15 15 3 1000 1 5 (conditional a 1 2)])'],
  [String.raw`x = 'a\x41\u00e9\101\d' R"\n" """'"""`, String.raw`(assign [x] "aAéA\\d\\n'")`],
  [
    String.raw`x = b'\u00e9\'', 'a\
b'`,
    String.raw`(assign [x] (list ["\\u00e9'" "ab"]))`,
  ],
  ['f"{{a}} {b["c"]!s} {f"{d}"}"', '(template ["{a} " (index b ["c"]) " " (template [d])])'],
  ['f"{a=}{b!r}{c:={d}}{e != f # why\n}"', '(template [(other [a]) (other [b]) (other [c "=" d]) (binary != e f)])'],
  [String.raw`t'\N{DASH}{a}' rf'\{b}'`, String.raw`(template [(template ["\\N{DASH}" a]) (template ["\\" b])])`],
  [
    'a = *b, c = yield d; e: int; f //= 2',
    '(assign [a (list [(spread b) c])] (other [d] true)) (assign [e] int) (assign [f] 2 //)',
  ],
  ['ﬁn = año', '(assign [fin] año)'],
  ['import a.b as c, d; from ...import *', '(import a.b c) (import d) (import ... *)'],
  ['type Pair[T: int = str, *U] = list[T]', '(assign [Pair] (index list [T]))'],
  ['type(a).b = case = match[0]', '(assign [(attribute (call type [(a)]) b) case] (index match [0]))'],
  ['match[a]: int\nmatch(a)', '(assign [(index match [a])] int) (call match [(a)])'],
  [
    'match (a):\n case {"b": [c, *_]} | D(e=-1) if f: g\n case _:\n  h',
    'a (if (other [f]) [g] []) (if (other []) [h] [])',
  ],
  [
    'class A[T](B, c=d):\n async def e[**P](*f: *G, **h) -> I: pass',
    '(class A [(B) (c d)] [] [(def e [(f * (spread G)) (h **)] I [] [])])',
  ],
  ['with (a as b, c,): d', '(assign [b] a) c d'],
  ['with (a, b) as c, (d).e: f', '(assign [c] (list [a b])) (attribute d e) f'],
  ['try: a\nexcept* B as c: d\nelse: e\nfinally: f', '(try [a e] [d]) f'],
  ['try: a\nexcept B, C: raise D from e', '(try [a] [(raise D)])'],
  ['for a, in b, c: continue\nelse: d', '(for (list [a]) (list [b c]) [(continue)]) d'],
  [
    'if a:\n\tif b: c\n# d\n\f\nelif e \\\n and f:\n \\\n   g\n h\nelse: i',
    '(if a [(if b [c] [])] [(if (binary and e f) [g h] [i])])',
  ],
])('%j', (text, expected) => {
  expect(summary(text)).toBe(expected);
});

test.each([
  ['a stray word', 'a\nb = c d\ne', 'a e !2'],
  ['an unclosed bracket', 'a = f(1,\n  2\nb', 'b !1'],
  ['a bracket that the file ends in', 'a\nb = [\n  1,\n', 'a !2'],
  ['a fault inside brackets', 'a = [\n  1 2,\n  """\nb\n""",\n]\nc', 'c !2'],
  ['an unclosed string', 'a = "b\nc = f"{d\ne', 'e !1'],
  ['an unclosed long string', 'a\nb = """\nc', 'a !2'],
  ['a broken header, with its body', 'def f(:\n  a\n\nb', 'b !1'],
  ['a broken line of a body', 'class A:\n  b = = 1\n  c\nd', '(class A [] [] [c]) d !2'],
  ['a broken clause', 'if a: b\nelif c d:\n  e\nf', '(if a [b] []) f !2'],
  ['a missing colon', 'if a\n  b', '(if a [b] []) !1'],
  ['an empty block', 'if a:\nb', '(if a [] []) b !1'],
  ['a decorator of nothing', '@a\nb', 'b !2'],
  ['a stray indent', 'a\n  b\nc', 'a b c !2'],
  ['a tab among spaces', 'if a:\n        b\n\tc', '(if a [b c] []) !3'],
  ['a space that does not break', 'a\n\u00a0b = 1', 'a !2'],
  ['Python 2', 'print "a"\nb', 'b !1'],
  ['a merge conflict', '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main', 'a b !1'],
])('%s is an error that costs no other statement', (_, text, expected) => {
  expect(summary(text)).toBe(expected);
});

test('lines are still right after an error', () => {
  expect(read('a b """\n\n""" \\\n c\n\nimport d').imports).toEqual([{ kind: 'import', module: 'd', line: 6 }]);
});

const around = (before, after) => (count) => `${before.repeat(count)}a${after.repeat(count)}`;

test.each(
  Object.entries({
    lists: around('[a, ', ']'),
    calls: around('f(', ')'),
    dictionaries: around('{a: ', '}'),
    loops: around('(a for a in ', ')'),
    'f-strings': around('f"{', '}"'),
    lambdas: around('lambda: ', ''),
    sums: around('a + ', ''),
    attributes: around('', '.b'),
    'short sums in brackets': (count) => around('(', `${' + a'.repeat(50)})`)(count / 50),
    elifs: (count) => `if a: b\n${'elif a: b\n'.repeat(count)}`,
    blocks: (count) => `${Array.from({ length: count }, (_, level) => `${' '.repeat(level)}class A:`).join('\n')} a`,
  }),
)('%s are read 300 deep, and refused past 1000', (_, nest) => {
  expect(read(nest(300)).errorLine).toBeUndefined();
  expect(() => read(nest(1050))).toThrow('kite.py is nested too deeply to analyse; the limit is 1000 levels.');
});

test('length is not depth, with or without errors', () => {
  expect(read(`a = [${'b.c(d), '.repeat(50_000)}]`).body[0].value.items).toHaveLength(50_000);
  expect(summary(`${'a = [(b c\n'.repeat(5000)}d`)).toBe('d !1');
});
