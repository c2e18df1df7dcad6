/** What every match ends with, as far as that is plain to see. It is far quicker to test than the expression for `**`. */
const endingOf = (glob: string): string => (/^[\w./*{},-]+$/.test(glob) ? (glob.split(/[/*{},]/).at(-1) ?? '') : '');

export async function globMatcher(patterns: string | string[]): Promise<(file: string) => boolean> {
  const { default: picomatch } = await import('picomatch');
  const all = [patterns].flat();
  const wanted = all.filter((pattern) => !pattern.startsWith('!'));
  const ignore = all.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  // picomatch's own matcher makes an object for each pattern and file, which takes longer than the match.
  const anyOf = (globs: string[]) => {
    const tests = globs.map((glob) => ({ ending: endingOf(glob), expression: picomatch.makeRe(glob, { dot: true }) }));
    return (file: string) =>
      globs.includes(file) || tests.some(({ ending, expression }) => file.endsWith(ending) && expression.test(file));
  };
  const [isWanted, isIgnored] = [anyOf(wanted.length > 0 ? wanted : ['**']), anyOf(ignore)];
  return (file) => isWanted(file) && !isIgnored(file);
}
