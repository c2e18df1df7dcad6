import type { ColumnUse } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { inApp, listSources } from '../sources.ts';
import { loadTemplates } from '../templates/library.ts';
import { loadTracer } from './tracer.ts';

const NOT_A_USE = /^\s*(#|\{#|(from|import)\s)/;
/** A key of what the browser or the settings supply. */
const FOREIGN = '(form|args|files|GET|POST|FILES|META|headers|environ|config)';
const FOREIGN_KEY = new RegExp(
  String.raw`\b${FOREIGN}(\[|\.get\()\s*["']\w+["']|["']\w+["']\s+(not\s+)?in\s+[\w.]+\.${FOREIGN}\b`,
  'g',
);

/** `.column`, `["column"]`, `"column" in row` and the like on lines where tracing never met the name, whatever kept it from them. */
export async function neverMet(
  context: PythonContext,
  table: string,
  column: string,
  spellings: string[],
): Promise<ColumnUse[]> {
  const names = spellings.filter((name) => /^\w+$/.test(name));
  if (names.length === 0) return [];
  const { met } = await context.cached(loadTracer);
  const sources = new Set((await context.cached(listSources)).files);
  const templates = new Set((await context.cached(loadTemplates)).all.map(({ file }) => file));
  const name = `(?:${names.join('|')})`;
  const byText = String.raw`(?:[\w)\]]\[|\.(?:get|pop)\(|(?:getter|attr)\((?:[^()]*,)?|attribute=)\s*["']${name}["']|["']${name}["']\s+(?:not\s+)?in\s|[=!]=\s*["']${name}["']|\bin\s+[(\[{][^)\]}]*["']${name}["']`;
  const inPython = String.raw`${byText}|(?:[\w)\]]|^\s*)\.${name}(?:[^\w(]|$)`;
  const [inCode, inTemplate] = [new RegExp(inPython), new RegExp(byText)];
  const hits = await context.files.search(inPython, {
    regex: true,
    glob: inApp(context, '**/*.{py,html,htm,txt,j2,jinja,jinja2}'),
  });
  return hits
    .filter(({ file, line, text }) => {
      const pattern = sources.has(file) ? inCode : templates.has(file) && inTemplate;
      const wasMet = names.some((one) => met.has(`${file}:${line} ${one}`));
      return pattern && !wasMet && !NOT_A_USE.test(text) && pattern.test(text.replace(FOREIGN_KEY, ''));
    })
    .map(({ file, line }) => ({ table, column, access: 'maybe', file, line }));
}
