import { expect, test } from 'vitest';
import { readPhp } from '../../src/php/read-file.ts';
import { childrenOf } from '../../src/php/walk.ts';

const read = (code) => readPhp({ file: 'a.php', text: `<?php ${code}` });

/** A node on one line, with brackets around each operation. */
function show(node) {
  if (!node) return '_';
  if (node.kind === 'literal') return JSON.stringify(node.value);
  if (node.kind === 'variable') return `$${node.name}`;
  if (node.kind === 'class' || node.kind === 'constant') return node.name;
  if (node.kind === 'classConstant') return `${show(node.owner)}::${node.name}`;
  if (node.kind === 'hint') return `(hint $${node.variable} ${node.type.name})`;
  const parts = childrenOf(node).map(show);
  return node.kind === 'block'
    ? `{${parts.join(' ')}}`
    : `(${[node.operator ?? node.name ?? node.kind, ...parts].join(' ')})`;
}

function shown(code) {
  const { body, errorLine } = read(code);
  return errorLine ? `error in line ${errorLine}` : show(body).slice(1, -1);
}

test.each([
  ['!$a = b() or $c;', '(or (not (= $a (b _))) $c)'],
  ['$a && $b = $c ?? $d ?? 1;', '(&& $a (= $b (?? $c (?? $d 1))))'],
  ['$a ? 1 : $b . 2 + 3;', '(branch $a 1 (concat $b (+ 2 3)))'],
  ['(INT) 2 ** -$a;', '((int) _ (** 2 (- 0 $a)))'],
  ['!$a instanceof B;', '(not (instanceof $a B))'],
  ['$a ?: throw new E;', '(?: $a (leave (new E)))'],
  ['$a |> trim(...) |> f(...);', '(|> (|> $a (trim _ {})) (f _ {}))'],
  ['new A()->b()?->class;', '(class (b (new A)))'],
  ['clone ($a)->b; clone($a, [0755]);', '(b $a) (clone _ $a (array _ 493))'],
  ['$a ? yield : Enum::A; Enum instanceof B;', '(branch $a {} Enum::A) (instanceof Enum B)'],
  ['new $a->b(1);', '(new (b $a) 1)'],
  ['A::list(for: 1, ...$b)::$c::D;', '(c (list A (for 1) (spread $b)))::D'],
  ["['a' => $a, , &$b] = array(1_000, .5e1);", '(= (array "a" $a _ {} _ $b) (array _ 1000 _ 5))'],
  ['match ($a) { default => 0, 1, 2, => 3 };', '(branch (|| (== $a 1) (== $a 2)) 3 0)'],
  ['static fn&(A&B &...$a): ?int => yield 1 => 2;', '(closure (return {1 2}))'],
  [
    String.raw`'a\'\\\n' . b"\"\$a \{$b} ${'$'}{c} $d[k] $e->f {$g->h('}')}";`,
    String.raw`(concat "a'\\\\n" (concat "\"$a \\{" $b "} " $c " " (index $d "k") " " (f $e) " " (h $g "}")))`,
  ],
  [
    'f(<<<SQL\n  a $b\n  SQLS\n  SQL, <<<"E"\nE, <<<\'N\'\n$a\\\\\nN);',
    String.raw`(f _ (concat "  a " $b "\n  SQLS") "" "$a\\\\")`,
  ],
  [
    'if ($a): ?> b <?= 1, 3 ?><?PHP elseif ($c): // d ?> e() <?php else: 2; endif ?>',
    '(branch $a {{1 3}} (branch $c {} {2}))',
  ],
  ['switch ($a): ?><?php case 1; case 2: break; default: 3; endswitch;', '(branch (|| (== $a 1) (== $a 2)) {{}} {3})'],
  ['declare(strict_types=1); const A = 1; again: goto again; # b()', '{1} {}'],
  ['/** @var B $a */ ?><?php $a;', '(hint $a B) $a'],
  ['a(); __halt_compiler(); } "', '(a _)'],
  ['a();\n"b;\nc();', 'error in line 2'],
  ['a();\n/* b();', 'error in line 2'],
  ['a();\n$this>b = 1;', 'error in line 2'],
])('%s', (code, expected) => {
  expect(shown(code)).toBe(expected);
});

test('a class keeps its members, whatever version of PHP they are written for', () => {
  const { classes, errorLine } = read(String.raw`namespace A; use B\{C, D as E, function F};
    #[C(1)] final readonly class K extends C implements E, F {
      use T, U { U::a insteadof T; a as protected b; }
      final public const string|int X = 1, Y = 2;
      public private(set) ?E $open { get => $this->open; set(E $value) { $this->open = $value; } }
      protected static $shut = 1, $other;
      public function __construct(private (C&E)|null $given = new C { get => 1; }) {}
      abstract static function &new(): static;
    }
    enum S: string { case On = 'on'; case Off; }`);
  const [kite, state] = classes;
  expect(errorLine).toBeUndefined();
  expect(kite).toMatchObject({ name: 'A\\K', line: 2, parent: 'B\\C', interfaces: ['B\\D', 'A\\F'] });
  expect([kite.traits[0], ...kite.traitAliases, ...kite.constants.keys()]).toEqual(['A\\U', ['b', 'a'], 'X', 'Y']);
  expect([...kite.properties].map(([name, { isHidden }]) => (isHidden ? `-${name}` : name))).toEqual([
    'open',
    '-shut',
    '-other',
    'given',
  ]);
  expect(kite.methods.get('new')).toMatchObject({ isStatic: true, line: 8, returns: { name: 'static' } });
  expect([state.kind, ...[...state.constants.values()].map(show)]).toEqual(['enum', '"on"', '"Off"']);
});

test.each([
  ['a missing brace', 'if ($a) { b();', 3],
  ['a brace too many', 'b(); }', 3],
  ['a missing bracket', 'b($c, [1;', 2],
  ['a broken match', 'match ($a) { 1 2 };', 2],
])('%s costs no other method', (_, body, line) => {
  const { classes, errorLine } = read(`class A { public function a() {\n${body} }\npublic function z() { y(); } }`);
  expect([errorLine <= line && errorLine >= 2, show(classes[0].methods.get('z').body)]).toEqual([true, '{(y _)}']);
});

test.each([
  ['brackets', (count) => `${'f('.repeat(count)}${')'.repeat(count)};`],
  ['blocks', (count) => `${'if (1) '.repeat(count)};`],
  ['a chain', (count) => `$a${'->b()'.repeat(count)};`],
  ['a chain in a chain', (count) => `($a${'->b'.repeat(count / 2)})${' + 1'.repeat(count / 2)};`],
  ['strings', (count) => `${'"{$a['.repeat(count / 2)}1${']}"'.repeat(count / 2)};`],
  ['classes', (count) => `${'class A { '.repeat(count)}${'}'.repeat(count)}`],
])('%s may be nested, up to a limit', (_, nested) => {
  expect(read(nested(300)).file).toBe('a.php');
  expect(() => read(nested(50_000))).toThrow('a.php is nested too deeply to analyse; the limit is 1000 levels.');
});
