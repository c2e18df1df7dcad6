import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Source } from 'webscope/script';
import { compileAstro } from '../src/compilers/astro.ts';
import { withAstroCompiler } from '../src/compilers/astro-compiler.ts';

const FIXTURE = 'fixtures/astro/src';
const FRONTMATTER = "\n---\nimport Card from './Card.astro';\nconst title = 'Kites';\n---\n";

const AS_JSX = {
  'no frontmatter': '<Card title="a" />',
  'an empty file': '',
  'plain elements around kept ones': `${FRONTMATTER}<div class={a()}>\n<my-box><form>{title}\n<input name="a" /></form></my-box></div>`,
  'markup in expressions': `${FRONTMATTER}{list.map((one) =>\n<li>{one.ok ? <Card {...one} /> : <b>{no()}</b>}</li>)}`,
  shorthands: `${FRONTMATTER}<Card a="x {y}" {title}\n b={c} {$d}>text {title}</Card>`,
  'a fragment and a namespace': `${FRONTMATTER}<Fragment slot="a"><ui.Card client:load /></Fragment>`,
  'comments and styles': `<!doctype html>\n<!-- <Old />\n-->\n<style lang="scss">\na > b { color: red }\n</style>\n<Card />`,
  scripts: `${FRONTMATTER}<script>\nif (a < b) fetch('/a');\n</script>\n<Card />\n  <script is:inline>go()</script>`,
};
const NOT_JSX = {
  'an element with no end': `${FRONTMATTER}<form><input name="a"><Card /></form>`,
  'ends that do not match': '<Card><p>a</Card></p><Card />',
  'attributes of Alpine': '<button @click.prevent="go" />',
  'several roots in an expression': '{ok && <Card /><Card />}',
  'raw text': '<div is:raw><Card /></div>',
  'a script with a source': '<script src="./a.ts"></script>',
  'a script that is data': '<script type="importmap">{}</script>',
  'a script in a sample': '<Code code={`\n<script>\nconst a = ...;\n</script>\n`} />',
  'a script in a comment': '{/*\n<script>\nfetch( ...\n</script>\n*/}',
  'a script in a text area': `<textarea>\n<script>fetch('/no')</script>\n</textarea>`,
  'an entity': '<form action="/a?b=1&amp;c=2" />',
  'a fence in the frontmatter': '---\nconst sample = `\n---\n`;\n---\n<Card />',
  'a comment before the frontmatter': `<!-- a -->${FRONTMATTER}<Card />`,
};

/** Without fragments and offsets, which decide nothing. */
function essence(node) {
  if (node instanceof Map || node instanceof Set) return essence([...node]);
  if (Array.isArray(node)) return node.map(essence).flatMap((one) => one?.fragment ?? [one]);
  if (typeof node !== 'object' || node === null) return node;
  if (node.type !== 'element') {
    const { start, end, id, ...rest } = node;
    return Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, essence(value)]));
  }
  const { tag, line } = node.element;
  const children = essence(node.children);
  // Astro's compiler gives `<html>` no place.
  if (tag) return { tag, line: tag === 'html' || line, props: essence(node.props), children };
  return children.length === 1 && children[0].tag ? children[0] : { fragment: children };
}

function read(text, compile) {
  const { script, problems, embedded } = new Source('a.astro', text, compile);
  return essence([script, problems, embedded.map((one) => one.script)]);
}

test.each(Object.entries(AS_JSX))("%s is read as JSX, as Astro's compiler would", (_, text) => {
  const { otherwise, ...asJsx } = compileAstro({ file: 'a.astro', text });
  expect(otherwise).toBeDefined();
  expect(read(text, () => asJsx)).toEqual(read(text, withAstroCompiler));
});

test.each(Object.entries(NOT_JSX))("%s is read as Astro's compiler does", (_, text) => {
  expect(read(text, compileAstro)).toEqual(read(text, withAstroCompiler));
});

test('so is each file of the fixture', () => {
  const files = readdirSync(FIXTURE, { recursive: true }).filter((file) => file.endsWith('.astro'));
  expect(files.length).toBeGreaterThan(5);
  for (const text of files.map((file) => readFileSync(`${FIXTURE}/${file}`, 'utf8')))
    expect(read(text, compileAstro)).toEqual(read(text, withAstroCompiler));
});
