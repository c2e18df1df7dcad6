import { describe, expect, test } from 'vitest';
import { Project } from '../../src/project/project.ts';
import { symbolsOf } from '../../src/project/symbols/of-file.ts';
import { qualifiedName } from '../../src/project/symbols/symbol.ts';
import { tempProject, writeFiles } from '../support/index.ts';

async function symbolsIn(file, content, project = new Project(tempProject())) {
  writeFiles(project.root, { [file]: content });
  const symbols = await symbolsOf(project, file);
  return symbols.map((symbol) => `${symbol.first}-${symbol.last} ${symbol.kind} ${qualifiedName(symbol)}`);
}

const SAMPLES = {
  'Cart.php': [
    `<?php
// Not its comment.

/** A café's cart. */
#[Entity]
final class Cart {
    public const LIMIT = 3; // Not the next one's.
    /** @var array */
    protected $items = [];
    public function add($item) {
        return "function fake() {";
    }
}
enum Size { case Small; }
function helper() {}`,
    '4-13 class Cart; 7-7 const Cart.LIMIT; 8-9 property Cart.$items; 10-12 method Cart.add; 14-14 enum Size; 14-14 case Size.Small; 15-15 function helper',
  ],
  'cart.ts': [
    `/** Café. */
export const total = (items: Item[]) => {
  const doubled = items.map((item) => item);
  const round = () => 1;
};
export function parse(a: string): void;
export function parse(a: unknown) {}
@Injectable()
export class Cart {
  // Adds.
  @Log()
  add() {}
  #clear = () => {};
}
export const api = { users: { list() {}, 'find': async () => {} }, data: { a: 1 } } as const;
interface Item { price(): number }
type Id = string;`,
    '1-5 function total; 4-4 function total.round; 6-7 function parse; 8-14 class Cart; 10-12 method Cart.add; 13-13 method Cart.#clear; 15-15 const api; 15-15 object api.users; 15-15 method api.users.list; 15-15 method api.users.find; 16-16 interface Item; 16-16 signature Item.price; 17-17 type Id',
  ],
  'Row.tsx': [
    'export const Row = memo(() => {\n  const save = useCallback(() => {}, []);\n  return <b>café</b>;\n});',
    '1-4 function Row; 2-2 function Row.save',
  ],
  'old.js': [
    "const fs = require('fs');\n// Café.\nCart.prototype.add = function () {};\nexports.load = () => {};\nmodule.exports = function main() {};",
    '2-3 function Cart.add; 4-4 function load; 5-5 function main',
  ],
  'cart.py': [
    'LIMIT = 3\nclass Cart:\n    # Café.\n    @property\n    def total(self):\n        local = 1\n        return local\n\n    size: int = 0\n\nasync def load(): pass',
    '1-1 variable LIMIT; 2-9 class Cart; 3-7 function Cart.total; 9-9 property Cart.size; 11-11 function load',
  ],
  'cart.go': [
    'package cart\n// Café.\ntype Cart[T any] struct{}\nconst (\n\tA = 1\n\tB = 2\n)\n// Add adds.\nfunc (c *Cart[T]) Add() {\n\tvar local int\n}\nfunc New() {}',
    '2-3 type Cart; 5-5 const A; 6-6 const B; 8-11 method Cart.Add; 12-12 function New',
  ],
  'cart.rs': [
    '/// Café.\n#[derive(Debug)]\npub struct Cart<T>(T);\nimpl<T> Display for Cart<T> {\n    /// Shows.\n    fn fmt(&self) {}\n}',
    '1-3 struct Cart; 4-7 impl Cart; 5-6 function Cart.fmt',
  ],
  'Cart.java': [
    'class Cart {\n  private int size;\n  Cart() {}\n  /** Café. */\n  @Override\n  public void add() {}\n}',
    '1-7 class Cart; 2-2 field Cart.size; 3-3 constructor Cart.Cart; 4-6 method Cart.add',
  ],
  'Cart.cs': [
    'namespace Shop;\npublic class Cart {\n  public int Size { get; }\n  /// Café.\n  [HttpPost]\n  public void Add() {}\n}',
    '2-7 class Cart; 3-3 property Cart.Size; 4-6 method Cart.Add',
  ],
  'cart.rb': [
    'class Shop::Cart\n  # Café.\n  def empty?\n  end\n  def self.build; end\nend',
    '1-6 class Shop.Cart; 2-4 method Shop.Cart.empty?; 5-5 method Shop.Cart.build',
  ],
  'Form.vue': [
    '<template><p>café</p></template>\n<!-- <script>function no() {}</script> -->\n<script setup lang="ts" generic="T extends A<B>">\nfunction save(a: T) { return a < 1; }\n</script>\n<script>export default { methods: { close() {} } }</script>',
    '4-4 function save; 6-6 object methods; 6-6 method methods.close',
  ],
  'page.astro': [
    '---\n// Café <script>.\nconst title: string = "a";\n---\n<script src="a.js" />\n<script>\nfunction open() {}\n</script>',
    '2-3 const title; 7-7 function open',
  ],
  'Card.svelte': [
    '<script lang="ts">\n  export let name: string = "café";\n</script>\n{#if a < b}x{/if}',
    '2-2 let name',
  ],
  'index.HTML': [
    '<p>café</p>\n<script type="text/template">function no() {}</script>\n<SCRIPT>\nfunction start() {}\n</SCRIPT>',
    '4-4 function start',
  ],
  'notes.md': [
    '---\ntitle: café\n---\n# Guide\n\n## Set `up`\n```sh\n# not a heading\n```\n\nUse\n---\ntext\n',
    '4-13 heading Guide; 6-9 heading Set up; 11-13 heading Use',
  ],
};

describe.each(Object.entries(SAMPLES))('%s', (file, [text, expected]) => {
  test.each([
    ['UTF-8', text],
    ['CRLF and a BOM', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['Latin-1', Buffer.from(text, 'latin1')],
  ])('saved with %s', async (_, content) => {
    expect(await symbolsIn(file, content)).toEqual(expected.split('; '));
  });
});

test.each([
  ['a.php', '<?php\nfunction before() {}\nfunction broken() { $a = ; }\nfunction after() {}'],
  ['a.ts', '\nfunction before() {}\nfunction broken() { const = ; }\nfunction after() {}'],
  ['a.py', '\ndef before(): pass\ndef broken(): a = = 1\ndef after(): pass'],
])('a syntax error in %s costs nothing around it', async (file, text) => {
  expect(await symbolsIn(file, text)).toEqual(['2-2 function before', '3-3 function broken', '4-4 function after']);
});

test.each([
  ['a.py', 'def one(:\n  x = (1,\n\ndef two():\n  pass\n\nclass Three:\n  def m(self): pass\n', '4-5 function two'],
  ['a.py', 'class B:\n  def one(self):\n    x = [(1,\n\n  def two(self):\n    pass\n', '5-6 function B.two'],
  ['a.ts', 'class B {\n  one() {\n    if (a) {\n  }\n  /** Two. */\n  two() { return 1; }\n}\n', '5-6 method B.two'],
  [
    'a.php',
    '<?php\nclass B\n{\n  function one() {\n    f([(\n  }\n  public function two() {}\n}\n',
    '7-7 method B.two',
  ],
])('an open bracket in %s does not hide what follows', async (file, text, following) => {
  expect(await symbolsIn(file, text)).toContain(following);
});

test('quoted code in a broken file is not a declaration', async () => {
  const text = 'const a = `\nfunction quoted() {}\n`;\nfunction broken() { const = ; }';
  expect(await symbolsIn('a.ts', text)).toEqual(['1-3 const a', '4-4 function broken']);
});

test('nesting is followed 16 levels deep', async () => {
  expect(await symbolsIn('a.js', 'function f() {\n'.repeat(3000) + '}\n'.repeat(3000))).toHaveLength(16);
});

test('symbols are kept until their file changes', async () => {
  const project = new Project(tempProject());
  expect(await symbolsIn('a.js', 'function one() {}', project)).toEqual(['1-1 function one']);
  expect(await symbolsOf(project, 'a.js')).toBe(await symbolsOf(project, 'a.js'));
  expect(await symbolsIn('a.js', '\nfunction two() {}', project)).toEqual(['2-2 function two']);
});
