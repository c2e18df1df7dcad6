import { parse } from '@babel/parser';

/** `eval` takes no `await` at the top level, so such a script becomes a function that returns its last value. */
export function forEval(script: string): string {
  const program = script.includes('await') ? programOf(script) : undefined;
  if (!program?.extra?.topLevelAwait) return script;
  const last = program.body.at(-1);
  const at = last?.type === 'ExpressionStatement' ? (last.start ?? 0) : undefined;
  const body = at === undefined ? script : `${script.slice(0, at)};return ${script.slice(at)}`;
  return `(async () => {${body}\n})()`;
}

function programOf(script: string) {
  try {
    return parse(script, { sourceType: 'module', errorRecovery: true, allowReturnOutsideFunction: true }).program;
  } catch {
    // The page words the syntax error.
    return undefined;
  }
}
