import type { ElementNode, TemplateChildNode } from '@vue/compiler-core';
import { baseParse, NodeTypes } from '@vue/compiler-core/dist/compiler-core.cjs.prod.js';
import { load } from 'js-yaml';
import { type Compiled, type Compiler, camelCase, type Element } from 'webscope/script';

const VOID_TAGS = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));

export const compileVue: Compiler = ({ text }, onError) => {
  const root = baseParse(text, {
    parseMode: 'sfc',
    comments: false,
    isVoidTag: (tag) => VOID_TAGS.has(tag),
    onError: ({ message, loc }) => onError(`syntax error: ${message}`, loc?.start.line ?? 1),
  });
  const sfc: Compiled & { messages: string[] } = { scripts: [], messages: [] };
  for (const block of root.children) {
    if (block.type !== NodeTypes.ELEMENT) continue;
    const element = readElement(block);
    const { source = '', start } = block.children[0]?.loc ?? {};
    const { lang = 'js', setup, src } = element.attributes;
    if (block.tag === 'template') sfc.template = element;
    if (block.tag === 'i18n') sfc.messages.push(source);
    if (block.tag === 'route')
      sfc.scripts.push({ text: routeCall(source, lang), line: start?.line ?? 1, language: 'js', isSetup: false });
    if (block.tag !== 'script') continue;
    sfc.scripts.push({
      text: src ? `export { default } from ${JSON.stringify(src)}` : source,
      line: start?.line ?? element.line,
      language: lang,
      isSetup: setup !== undefined,
    });
  }
  return sfc;
};

/** A `<route>` block says what `definePage` does. JSON and JSON5 are script as they stand. */
function routeCall(text: string, language: string): string {
  if (!/^ya?ml$/.test(language)) return `definePage(${text}\n)`;
  try {
    return `definePage(${JSON.stringify(load(text))})`;
  } catch {
    return 'definePage({ path: unreadable })';
  }
}

function readElement({ tag, loc, props, children }: ElementNode): Element {
  const element: Element = {
    tag,
    line: loc.start.line,
    attributes: {},
    directives: {},
    children: children.flatMap(readChild),
  };
  for (const prop of props) {
    if (prop.type === NodeTypes.ATTRIBUTE) {
      if (prop.name !== 'class') element.attributes[camelCase(prop.name)] = prop.value?.content ?? '';
      continue;
    }
    const argument = camelCase(prop.arg?.loc.source ?? '');
    const key = { bind: `:${argument}`, on: `@${argument}` }[prop.name] ?? `v-${prop.name}`;
    const shorthand = prop.name === 'bind' ? argument : '';
    const text = prop.exp?.type === NodeTypes.SIMPLE_EXPRESSION ? prop.exp.content.trim() : shorthand;
    if (key === '@submit') element.preventsSubmit = prop.modifiers.some(({ content }) => content === 'prevent');
    const earlier = element.directives[key];
    // `@keyup.enter` and `@keyup.esc` share a key, so the later one keeps its modifiers.
    element.directives[earlier ? `${key}.${prop.modifiers.map(({ content }) => content).join('.')}` : key] = {
      text,
      line: (prop.exp ?? prop).loc.start.line,
    };
  }
  return element;
}

function readChild(node: TemplateChildNode): Element['children'] {
  if (node.type === NodeTypes.ELEMENT) return node.tag === 'svg' ? [] : [readElement(node)];
  if (node.type === NodeTypes.TEXT) return node.content.trim() ? [node.content] : [];
  if (node.type !== NodeTypes.INTERPOLATION) return [];
  return [{ text: node.content.loc.source, line: node.content.loc.start.line }];
}
