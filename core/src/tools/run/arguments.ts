const MOST_CHARACTERS = 100_000;

/** Refuses arguments that would point a manifest script outside the project. */
export function checkScriptArguments(args: string[], acceptsSlash: boolean): void {
  if (args.join(' ').length > MOST_CHARACTERS) {
    throw new Error(`The arguments are longer than ${MOST_CHARACTERS} characters. Pass a file's path instead.`);
  }
  for (const argument of args) {
    // A path also travels as `--out=PATH`, `OUT=PATH` and `-oPATH`.
    const values = [...argument.split('='), argument.replace(/^-\w/, '')];
    if (values.some((value) => value.split(/[/\\]/).includes('..'))) {
      throw new Error(`${quote(argument)} has a ".." segment. Give a path inside the project, from its root.`);
    }
    if (!acceptsSlash && values.some((value) => /^([a-z]:)?[/\\]/i.test(value))) {
      const remedy = 'Give it from the project\'s root, or set "accepts_slash" on the script.';
      throw new Error(`${quote(argument)} is an absolute path. ${remedy}`);
    }
  }
}

export const quote = (argument: string): string => JSON.stringify(argument.slice(0, 100));

/** The first argument that a program could take for one of `rules`, and that rule. */
export function findListed(args: string[], rules: string[]): { argument: string; rule: string } | undefined {
  const subcommand = args.findIndex((argument) => !argument.startsWith('-'));
  for (const [index, argument] of args.entries()) {
    const rule = rules.find((listed) =>
      listed.startsWith('-')
        ? spellsFlag(argument, args[index + 1], listed)
        : spellsWord(argument.toLowerCase(), listed.toLowerCase(), index === subcommand),
    );
    if (rule !== undefined) return { argument, rule };
  }
  return undefined;
}

function splitFlag(word: string): [flag: string, value?: string] {
  const equals = word.indexOf('=');
  return equals < 0 ? [word] : [word.slice(0, equals), word.slice(equals + 1)];
}

function spellsFlag(argument: string, next: string | undefined, rule: string): boolean {
  const [given, givenValue = next] = splitFlag(argument);
  const [flag, value] = splitFlag(rule);
  if (value !== undefined && value !== givenValue) return false;
  if (given === flag) return true;
  // Short flags bundle: -rf.
  if (/^-\w$/.test(flag)) return /^-\w+/.exec(given)?.[0].includes(flag.charAt(1)) ?? false;
  const [name, wanted] = [given, flag].map((word) => word.replace(/^--?/, '').toLowerCase());
  if (!name || !given.startsWith('-')) return false;
  // Go's flags take one dash or two; only the long form is ever abbreviated.
  return name === wanted || (given.startsWith('--') && wanted?.startsWith(name) === true);
}

/** Consoles expand a subcommand part by part: `m:fr` runs `migrate:fresh`. */
function spellsWord(argument: string, rule: string, isSubcommand: boolean): boolean {
  if (splitFlag(argument)[0] === rule || argument === rule) return true;
  const [given, wanted] = [argument.split(':'), rule.split(':')];
  const mayBeAbbreviated = argument !== '' && (isSubcommand || wanted.length > 1);
  return mayBeAbbreviated && given.length === wanted.length && given.every((part, i) => wanted[i]?.startsWith(part));
}
