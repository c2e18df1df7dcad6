import { type Context, type FileReader, type MarkupElement, markupReader } from 'webscope/plugin';
import type { AppMap, MappedScreen } from './app-map.ts';

const TEMPLATE_CODE = /\{\{.*?\}\}|\{%.*?%\}|\{!!.*?!!\}|<%.*?%>|<\?.*?\?>/gs;
const NAMES_SCRIPT = /\w\.(m?js|[jt]sx|ts)\b|href=["'](javascript:|#["'])/;
/** Custom elements count too, but not the components that a server expands, such as `x-input`. */
const SCRIPTED_TAG = /^(script|canvas|iframe)$|^(?![xc]-)\w+-/;
const SCRIPTED_ATTRIBUTE =
  /^(on|@(click|change|input|key|submit)|[xv]-|\w+:|components?$|data-(?!(bs-)?(toggle|dismiss|target)$|test))/;
const CONTROL = /^(button|input|select|textarea)$/;

/**
 * Whether a screen is a form that works with no script: it sends its own write, and its own templates hold nothing
 * for a script to take hold of. What the layout or a bundle may send then says nothing about this screen.
 */
export async function isPlainForm(context: Context, map: AppMap, screen: MappedScreen): Promise<boolean> {
  const writes = screen.links.some(({ call, route }) => route && !call.link && !/GET|ANY/.test(call.method));
  if (!writes || screen.mounts?.length) return false;
  const signsOf = (file: string) => context.cachedFile(file, readSigns).catch(() => undefined);
  const own = await signsOf(screen.file);
  if (!own || own.isScripted || own.hasLooseControls) return false;
  const frameFiles = await map.frameFiles();
  const parts = await Promise.all((screen.parts ?? []).filter((file) => !frameFiles.has(file)).map(signsOf));
  // A part's fields may lie in the form of the template that includes it.
  return parts.every((signs) => signs && !signs.isScripted);
}

/** It opens or closes something on the page, as Bootstrap's buttons do. */
const togglesOnly = (attributes: MarkupElement['attributes']): boolean =>
  [...attributes.keys()].some((name) => /^data-(bs-)?(toggle|dismiss)$/.test(name));

const readSigns: FileReader<{ isScripted: boolean; hasLooseControls: boolean }> = async ({ text }) => {
  const code = [...text.matchAll(TEMPLATE_CODE)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    prints: false,
  }));
  const elements = (await markupReader())(text, code);
  const isScripted = ({ tag, attributes, end }: MarkupElement) => {
    const names = [...attributes.keys()];
    const type = attributes.get('type');
    const isButton = type && text.slice(type.start, type.end) === 'button' && !togglesOnly(attributes);
    const isMountPoint = tag === 'div' && attributes.has('id') && text.slice(end).trimStart().startsWith('</');
    return isButton || isMountPoint || SCRIPTED_TAG.test(tag) || names.some((name) => SCRIPTED_ATTRIBUTE.test(name));
  };
  return {
    isScripted: NAMES_SCRIPT.test(text) || elements.some(isScripted),
    hasLooseControls: elements.some(
      ({ tag, form, attributes }) => CONTROL.test(tag) && !form && !togglesOnly(attributes),
    ),
  };
};
