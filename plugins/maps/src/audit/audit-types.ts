import { type Answer, at, auditVerdict, type Context, count, fail, type Route, type Rule } from 'webscope/plugin';
import { gapLines, gapNote, mentioning, unknownModule } from '../names.ts';
import { audit, type Finding } from './findings.ts';

export async function auditTypes(context: Context, [module]: string[]): Promise<Answer> {
  const [rules, tables, models] = await Promise.all([
    context.facts('rule'),
    context.facts('table'),
    context.facts('model'),
  ]);
  let chosen: Rule[] = rules;
  let gaps = [...rules.gaps, ...tables.gaps];
  if (module) {
    const mentions = mentioning(module);
    const routes = await context.facts('route');
    const named = (route: Route) => mentions(route.path, route.name, route.handler, route.file);
    const handlers = new Set(routes.filter(named).map(at));
    chosen = rules.filter(
      (rule) => mentions(rule.file, rule.table) || rule.handlers.some((each) => handlers.has(at(each))),
    );
    const files = new Set(chosen.map(({ file }) => file));
    gaps = gaps.filter(({ file, within }) => within || files.has(file) || mentions(file));
    if (chosen.length + handlers.size === 0 && gaps.every(({ within }) => within))
      return fail([unknownModule(module, routes), ...gapLines(gaps)].join('\n'));
  }

  if (rules.length === 0 || tables.length === 0) {
    const missing = rules.length === 0 ? 'validation rules' : 'tables';
    return { text: [`Nothing was checked: no ${missing} were found in the code`, ...gapLines(gaps)].join('\n') };
  }
  const { findings, tied, undecided } = audit(chosen, tables, models);
  gaps = [...undecided, ...gaps];
  const certain = findings.filter(({ heuristic }) => !heuristic).length;
  const guessed = findings.length > certain ? ` and ${findings.length - certain} heuristic` : '';
  const scope = `${count(chosen.length, 'rule')} (${tied} tied to a column)`;
  const lines = [
    `${certain > 0 ? 'FAIL ' : ''}${count(certain, 'finding')}${guessed} in ${scope}${gapNote(gaps)}`,
    ...findings.map(findingLine),
    ...gapLines(gaps),
  ];
  return {
    text: lines.join('\n'),
    verdict: auditVerdict(certain, gaps.length + findings.length),
    more: 'Give a module.',
  };
}

function findingLine({ rule, table, column, faults, heuristic }: Finding): string {
  const target = `${table}.${column.name} ${column.declaredType}`;
  return `${at(rule)} ${rule.field}: ${faults.join(', ')}; ${rule.text} → ${target}${heuristic ? ' (heuristic)' : ''}`;
}
