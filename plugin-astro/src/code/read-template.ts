import { parse } from '@astrojs/compiler/sync';
import type { AttributeNode, ElementNode, ExpressionNode, Node } from '@astrojs/compiler/types';
import { type Expr, emptyBlock, type Field, type Module, UNKNOWN } from './expr.ts';
import { readExpression, readScript } from './read-script.ts';
import { importOf, mayAct } from './script-reader.ts';
import { lineAt } from './syntax.ts';

/** The attributes of other plain elements decide nothing that the maps show. */
const ELEMENTS_KEPT = new Set(['html', 'body', 'slot', 'form', 'input', 'select', 'textarea', 'button', 'script']);
const SCRIPT_TYPES = /^(module|(text|application)\/(java|type)script|text\/partytown)$/;

/** Adds an Astro file's frontmatter and markup to the module. */
export function readTemplate(module: Module, text: string): void {
  // An empty file has no list of children at all.
  for (const node of parse(text, { position: true }).ast.children ?? []) {
    if (node.type === 'frontmatter') readScript(module, { text: node.value, line: lineAt(text, text.indexOf('---')) });
    else module.body.push(...readNodes(module, [node]));
  }
}

const lineOf = (node: Node | AttributeNode): number => node.position?.start.line ?? 1;

const readNodes = (module: Module, nodes: Node[]): Expr[] =>
  nodes.flatMap((node) => readNode(module, node)).filter(mayAct);

function readNode(module: Module, node: Node): Expr[] {
  if (node.type === 'expression') return [readBraces(module, node)];
  if (!('attributes' in node)) return [];
  if (node.type === 'element' && node.name === 'script') return readScriptTag(module, node);
  const children = readNodes(module, node.children);
  const isKept = node.type === 'component' || ELEMENTS_KEPT.has(node.name);
  if (!isKept) return children;
  const fields = node.attributes.map((attribute) => readAttribute(module, attribute));
  return [{ kind: 'element', tag: node.name, props: { kind: 'object', fields }, children, line: lineOf(node) }];
}

function readAttribute(module: Module, attribute: AttributeNode): Field {
  const { kind, name, value } = attribute;
  const line = lineOf(attribute);
  if (kind === 'quoted' || kind === 'empty')
    return { name, value: { kind: 'literal', value: kind === 'empty' || value, line }, line };
  const text = { expression: value, 'template-literal': `\`${value}\``, spread: name, shorthand: name }[kind];
  return { name: kind === 'spread' ? undefined : name, value: readExpression(module, { text, line }) ?? UNKNOWN, line };
}

/** The compiler gives `{…}` as script text with markup in between. Each run of markup becomes a name, and the whole is parsed. */
function readBraces(module: Module, node: ExpressionNode): Expr {
  const markup = new Map<string, Expr>();
  let run: Expr[] | undefined;
  let text = '';
  for (const child of node.children) {
    if (child.type === 'text') {
      text += child.value;
      if (child.value.trim()) run = undefined;
      continue;
    }
    if (!run) {
      const name = `$markup${markup.size}`;
      run = [];
      markup.set(name, { kind: 'other', inner: run });
      text += name;
    }
    run.push(...readNodes(module, [child]));
  }
  const line = lineOf(node.children[0] ?? node);
  return readExpression(module, { text, line }, markup) ?? { kind: 'other', inner: [...markup.values()] };
}

function readScriptTag(module: Module, node: ElementNode): Expr[] {
  const attribute = (name: string) => node.attributes.find((each) => each.name === name);
  const [type, src] = [attribute('type'), attribute('src')];
  if (type?.kind === 'quoted' && !SCRIPT_TYPES.test(type.value)) return [];
  const line = lineOf(node);
  const block = emptyBlock();
  // Astro bundles a script only when `src` is its one attribute; any other is fetched as it stands.
  if (src?.kind === 'quoted' && node.attributes.length === 1 && !/^(\/|https?:)/.test(src.value)) {
    block.body.push(importOf(module, src.value, '', line));
  }
  for (const child of node.children)
    if (child.type === 'text') readScript(module, { text: child.value, line: lineOf(child) }, block);
  return [{ kind: 'script', block, line }];
}
