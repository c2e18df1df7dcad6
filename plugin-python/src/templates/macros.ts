import type { TemplateFile } from './library.ts';
import type { Tag } from './read.ts';
import { type RequestInTemplate, routesIn, type Target, targetOfAddress } from './requests.ts';

/** A Jinja macro, whose forms count only for the pages that call it. */
export interface Macro {
  name: string;
  parameters: Argument[];
  firstLine: number;
  lastLine: number;
}

export interface MacroCall {
  name: string;
  args: Argument[];
  line: number;
}

interface Argument {
  name?: string;
  code?: string;
}

export interface PlacedRequest {
  template: TemplateFile;
  request: RequestInTemplate;
  /** The template that shows it: its own, or the one that calls its macro. */
  shownBy?: TemplateFile;
}

const DEEPEST_CALL = 5;
/** Flask-Bootstrap's and Bootstrap-Flask's macros for a whole form. */
const LIBRARY_FORM = /^(quick|render)_form$/;

export function readMacros(tags: Tag[], lineAt: (offset: number) => number): { macros: Macro[]; calls: MacroCall[] } {
  const macros: Macro[] = [];
  const calls: MacroCall[] = [];
  const open: Macro[] = [];
  const aliases = new Map<string, string>();
  for (const { code, start } of tags) {
    const line = lineAt(start);
    const [head, name] = /^\s*macro\s+(\w+)\s*\(/.exec(code) ?? [];
    if (head && name) {
      const parameters = argumentsAt(code, head.length).map((one) => (one.name ? one : { name: one.code }));
      open.push({ name, parameters, firstLine: line, lastLine: line });
    } else if (/^\s*endmacro\b/.test(code))
      macros.push(...open.splice(-1).map((macro) => ({ ...macro, lastLine: line })));
    else if (/^\s*from\s/.test(code))
      for (const [, own = '', alias = ''] of code.matchAll(/(\w+)\s+as\s+(\w+)/g)) aliases.set(alias, own);
    else
      for (const { 0: all, 1: called = '', index } of code.matchAll(/\b(\w+)\s*\(/g))
        calls.push({ name: aliases.get(called) ?? called, args: argumentsAt(code, index + all.length), line });
  }
  return { macros, calls };
}

function argumentsAt(code: string, start: number): Argument[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of code.slice(start).matchAll(/"[^"]*"|'[^']*'|[^"'()[\]{},]+|./gs)) {
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    if (depth < 0) break;
    parts.push(token === ',' && depth === 0 ? '' : `${parts.pop()}${token}`);
  }
  return parts.flatMap((part) => {
    const [, name, value] = /^\s*(?:(\w+)\s*=(?!=))?\s*(.*?)\s*$/s.exec(part) ?? [];
    return value ? { name, code: value } : [];
  });
}

const macroAt = ({ macros }: TemplateFile, line: number): Macro | undefined =>
  macros.find(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);

/** The requests of a page's templates. One in a macro stands where its address is given, if the page calls that macro. */
export function requestsOfPage(parts: TemplateFile[]): PlacedRequest[] {
  function expand(placed: PlacedRequest, template: TemplateFile, line: number, depth: number): PlacedRequest[] {
    const macro = macroAt(template, line);
    if (!macro || depth > DEEPEST_CALL) return macro ? [] : [{ ...placed, shownBy: template }];
    return callsTo((name) => name === macro.name).flatMap(({ caller, call }) =>
      bind(placed, macro.parameters, caller, call).flatMap((bound) => expand(bound, caller, call.line, depth + 1)),
    );
  }
  const callsTo = (isIt: (name: string) => boolean) =>
    parts.flatMap((caller) => caller.calls.filter(({ name }) => isIt(name)).map((call) => ({ caller, call })));

  const own = parts.flatMap((template) =>
    template.requests.flatMap((request) => expand({ template, request }, template, request.line, 0)),
  );
  const isOfLibrary = (name: string) =>
    LIBRARY_FORM.test(name) && !parts.some(({ macros }) => macros.some((one) => one.name === name));
  const ofLibraries = callsTo(isOfLibrary).flatMap(({ caller, call }) => {
    const request = { method: 'ANY', methodCode: 'method', unresolved: '{{ action }}', line: call.line };
    const parameters = [{ name: 'form' }, { name: 'action', code: '""' }, { name: 'method', code: '"post"' }];
    return bind({ template: caller, request }, parameters, caller, call).flatMap((bound) =>
      expand(bound, caller, call.line, 0),
    );
  });
  const all = [...own, ...ofLibraries];
  // A `url_for` that became a form's target is no call of its own.
  const keyOf = ({ template, request }: PlacedRequest) => `${template.file}:${request.line} ${request.routeName}`;
  const aimed = new Set(all.filter(({ request }) => request.method !== 'ANY').map(keyOf));
  return all.filter((one) => one.request.method !== 'ANY' || !one.request.routeName || !aimed.has(keyOf(one)));
}

/** Puts a call's arguments in place of the parameters that stand for a request's method and address. */
function bind(
  placed: PlacedRequest,
  parameters: Argument[],
  caller: TemplateFile,
  { args, line }: MacroCall,
): PlacedRequest[] {
  const given = (wanted?: string): string | undefined => {
    const index = parameters.findIndex(({ name }) => name === wanted);
    const positional = args[index]?.name ? undefined : args[index];
    return index < 0
      ? undefined
      : ((args.find(({ name }) => name === wanted) ?? positional ?? parameters[index])?.code ?? '""');
  };
  const { unresolved, methodCode, ...rest } = placed.request;
  const method = given(methodCode) ?? methodCode;
  const literal = textIn(method);
  const request = { ...rest, ...(literal ? { method: literal.toUpperCase() } : { methodCode: method }) };
  const address = given(/^\{\{-?\s*(\w+)\s*(\|[^}]*)?-?\}\}$/.exec(unresolved ?? '')?.[1]);
  if (address === undefined) return [{ ...placed, request: { ...request, unresolved } }];
  return targetsOfCode(address).map((target) => ({ template: caller, request: { ...request, ...target, line } }));
}

const textIn = (code = ''): string | undefined => (/^[Nn]one$/.test(code) ? '' : /^(["'])([^"']*)\1$/.exec(code)?.[2]);

function targetsOfCode(code: string): Target[] {
  const text = textIn(code);
  if (text !== undefined) return targetOfAddress(text, code);
  const routes = routesIn(code);
  return routes.length > 0 ? routes : [{ unresolved: `{{ ${code} }}` }];
}
