import { createRequire } from 'node:module';
import type { AttributeNode, ExpressionNode, Node, TagLikeNode } from '@astrojs/compiler/types';
import { type Compiled, type Compiler, isDottedName, OPAQUE, readExpression } from 'webscope/script';
import { keeps, lineAt } from './markup.ts';

const SCRIPT_TYPES = /^(module|(text|application)\/(java|type)script|text\/partytown)$/;
const JSX_NAME = /^[A-Za-z_$][\w$-]*(:[A-Za-z_$][\w$-]*)?$/;

const lineOf = (node: Node | AttributeNode): number => node.position?.start.line ?? 1;

/** A malformed expression would take the whole template with it. */
const isValid = (text: string): boolean =>
  isDottedName(text) || readExpression({ file: '', text, line: 1, language: 'tsx' }) !== OPAQUE;

/** Astro's compiler takes a moment to start, and many sites never need it. */
let compiler: typeof import('@astrojs/compiler/sync') | undefined;

/** The frontmatter and the markup run at each use. The markup becomes JSX on the same lines. */
export const withAstroCompiler = ({ text }: Parameters<Compiler>[0]): Compiled => {
  compiler ??= createRequire(import.meta.url)('@astrojs/compiler/sync') as NonNullable<typeof compiler>;
  // An empty file has no list of children at all.
  const nodes = compiler.parse(text, { position: true }).ast.children ?? [];
  const writer = new JsxWriter();
  const markup = `<>${writer.nodes(nodes)}</>`;
  const frontmatter = nodes.flatMap((node) =>
    node.type === 'frontmatter' ? { text: node.value, line: lineAt(text, text.indexOf('---')), language: 'ts' } : [],
  );
  return {
    scripts: [...frontmatter, { text: markup, line: 1, language: 'tsx' }].map((code) => ({ ...code, isSetup: true })),
    embedded: writer.embedded,
  };
};

class JsxWriter {
  readonly embedded: NonNullable<Compiled['embedded']> = [];
  #line = 1;

  nodes(nodes: Node[]): string {
    return nodes.map((node) => this.#node(node)).join('');
  }

  #node(node: Node): string {
    if (node.type === 'expression') return this.#braces(node);
    if (!('attributes' in node)) return '';
    if (node.type === 'element' && node.name === 'script') return this.#script(node);
    if (!keeps(node.name)) return this.nodes(node.children);
    const start = this.#moveTo(lineOf(node));
    const attributes = node.attributes.map((attribute) => this.#attribute(attribute)).join('');
    return `${start}<${node.name}${attributes}>${this.nodes(node.children)}</${node.name}>`;
  }

  #attribute(attribute: AttributeNode): string {
    const { kind, name, value } = attribute;
    if (kind !== 'spread' && !JSX_NAME.test(name)) return '';
    if (kind === 'empty') return ` ${name}`;
    if (kind === 'quoted') return ` ${name}={${JSON.stringify(value)}}`;
    const written = { expression: value, 'template-literal': `\`${value}\``, spread: name, shorthand: name }[kind];
    const start = this.#moveTo(lineOf(attribute));
    const code = this.#counted(isValid(written) && !/\/\/[^\n'"`]*$/.test(written) ? written : '$unread');
    return `${start} ${kind === 'spread' ? `{...${code}}` : `${name}={${code}}`}`;
  }

  /** The compiler gives `{…}` as script text with markup in between. Each run of markup becomes one fragment. */
  #braces({ children }: ExpressionNode): string {
    const pieces: (Node[] | { text: string; line: number })[] = [];
    for (const child of children) {
      const last = pieces.at(-1);
      if (child.type === 'text' && (child.value.trim() || !Array.isArray(last)))
        pieces.push({ text: child.value, line: lineOf(child) });
      else if (Array.isArray(last)) last.push(child);
      else pieces.push([child]);
    }
    const outline = pieces.map((piece) => (Array.isArray(piece) ? '<></>' : piece.text)).join('');
    if (isDottedName(outline.trim())) return '';
    if (!isValid(outline) || /\/\/[^\n'"`]*$/.test(outline)) return this.nodes(children);
    const written = pieces.map((piece, index) => {
      if (Array.isArray(piece)) return `<>${this.nodes(piece)}</>`;
      return (index === 0 ? this.#moveTo(piece.line) : '') + this.#counted(piece.text);
    });
    return `{${written.join('')}}`;
  }

  /** Becomes `<script embedded={index} />`. */
  #script(node: TagLikeNode): string {
    const attribute = (name: string) => node.attributes.find((each) => each.name === name);
    const [type, src] = [attribute('type'), attribute('src')];
    if (type?.kind === 'quoted' && !SCRIPT_TYPES.test(type.value)) return '';
    // Astro bundles a script only when `src` is its one attribute; any other is fetched as it stands.
    const isBundled = src?.kind === 'quoted' && node.attributes.length === 1 && !/^(\/|https?:)/.test(src.value);
    const [body] = node.children;
    const text = isBundled ? `import ${JSON.stringify(src.value)}` : body?.type === 'text' ? body.value : '';
    const index = this.embedded.push({ text, line: lineOf(body ?? node), language: 'ts' }) - 1;
    return `${this.#moveTo(lineOf(node))}<script embedded={${index}} />`;
  }

  #moveTo(line: number): string {
    return this.#counted('\n'.repeat(Math.max(0, line - this.#line)));
  }

  #counted(text: string): string {
    this.#line += text.split('\n').length - 1;
    return text;
  }
}
