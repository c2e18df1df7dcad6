export interface Outcome {
  name: string;
  text: string;
  failed: boolean;
  seconds: number;
}

/** XML cannot hold most control characters, even as references. */
const escaped = (text: string) =>
  text
    .toWellFormed()
    .replace(/(?![\t\n])[\p{Cc}\uFFFE\uFFFF]/gu, ' ')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function junitReport(outcomes: Outcome[]): string {
  const cases = outcomes.map(({ name, text, failed, seconds }) => {
    const failure = failed ? `<failure message="${escaped(text.split('\n')[0] ?? '')}">${escaped(text)}</failure>` : '';
    return `    <testcase classname="flows" name="${escaped(name)}" time="${seconds.toFixed(3)}">${failure}</testcase>`;
  });
  const totals = `tests="${outcomes.length}" failures="${outcomes.filter(({ failed }) => failed).length}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="webscope replay" ${totals}>`,
    ...cases,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
