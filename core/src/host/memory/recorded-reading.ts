import type { Context, Files, Hit, Snippet, SourceFile, Syntax } from '../../api/context.ts';
import { restOnProcess } from '../../project/dotenv.ts';
import { isSourceCode } from '../../project/secret-files.ts';
import { settledStamp } from '../../project/stamps.ts';
import { languageOf, parserFor, refuseLarge, withinLimits } from '../../project/syntax.ts';
import type { Call } from '../call.ts';
import type { Memory, Reading } from './memory.ts';
import { type Question, UNSTAMPED } from './witness.ts';

/** The part of a context that reads the project. Each answer is recorded in the plugin's memory. */
export function recordedReading(
  call: Call,
  memory: () => Memory,
  isKept: boolean,
): Pick<Context, 'files' | 'parse' | 'reader' | 'cachedFile' | 'flows'> {
  const { project, memories, archive } = call.host;
  const { witness } = memories;

  const ask = <Answer>(...question: Question) => witness.tell<Answer>(memory, question);

  // A handler, or a provider that runs programs, may look for what it has just written.
  const isRefreshed = () => isKept && !memory().isLoose;
  // The listing has waited until its stamps vouch for what is read after them.
  const isVouchedFor = (file: string) => isRefreshed() && project.isListed(file);

  const files: Files = {
    exists: (path) => ask('exists', path),
    read: async (path) =>
      isVouchedFor(path) ? readRecorded(path, project.stampOf(path), true).text : ask('read', path),
    list: (folder) => ask('list', folder),
    tail: (path, range = {}) => ask('tail', path, range),
    async glob(patterns) {
      await call.refreshed();
      return ask('glob', patterns);
    },
    async search(query, options = {}) {
      const hits = await witness.tell<Hit[]>(memory, ['search', query, options], isRefreshed());
      // Only a search finds that a listed file cannot be opened, and answers must go on saying so.
      if ([...project.unreadable].some((path) => project.isListed(path))) memories.loosen(memory());
      return hits;
    },
    async dotenv(path, dialect) {
      const variables = await (dialect
        ? ask<Record<string, string>>('dotenv', path, dialect)
        : ask<Record<string, string>>('dotenv', path));
      if (restOnProcess.has(variables)) memories.loosen(memory());
      archive?.withhold(variables);
      return variables;
    },
  };

  function readRecorded(file: string, stamp: string, isListed: boolean): { reading: Reading; text: string } {
    const { answer, failure, ...reading } = witness.read(file, stamp, isListed);
    record(file, reading);
    if (failure) throw failure.error;
    return { reading, text: answer as string };
  }

  const record = (file: string, reading: Reading) => memory().record(JSON.stringify(['read', file]), reading);

  /** What was made of a file outlasts the memory, so it carries its reading to each memory that uses it. */
  async function ofFile<Result>(
    file: string,
    key: object,
    make: (text: string, others: Set<string>) => Promise<Result> | Result,
  ) {
    const isListed = isVouchedFor(file);
    const stamp = isListed ? project.stampOf(file) : await settledStamp(project.root, file);
    const read = async (): Promise<{ reading: Reading; others: Set<string>; result: Result }> => {
      const { reading, text } = readRecorded(file, stamp, isListed);
      const others = new Set<string>();
      return { reading, others, result: await make(text, others) };
    };
    try {
      const { reading, others, result } = await project.perFile(file, key, read, stamp);
      record(file, reading);
      // Whoever asked while it was being made shares the result, and so rests on these too.
      for (const other of others) await files.read(other).catch(() => {});
      return result;
    } catch (error) {
      // The failure may be that of another plugin's attempt, which recorded nothing here.
      await files.read(file);
      throw error;
    }
  }

  async function parse<Result>(source: string | Snippet, read: (syntax: Syntax) => Result): Promise<Result> {
    if (typeof source !== 'string')
      return withinLimits(await parserFor(source.language), { file: '', ...source }, read);
    const language = languageOf(source);
    if (!language) throw new Error(`No grammar reads ${source}. Pass { text, language } for code inside it.`);
    return ofFile(source, read, async (text) =>
      withinLimits(await parserFor(language), { file: source, text, language }, read),
    );
  }

  function readAtOnce<Result>(file: string, compute: (source: SourceFile) => Result): Result {
    // A file that is not listed cannot be waited for here, until its stamp has settled.
    const stamp = project.isListed(file) ? project.stampOf(file) : UNSTAMPED;
    const kept = stamp === UNSTAMPED ? undefined : project.madeOf(file, stamp).values;
    let made = kept?.get(compute) as { reading: Reading; result: Result } | undefined;
    if (made) record(file, made.reading);
    else {
      const { reading, text } = readRecorded(file, stamp, stamp !== UNSTAMPED);
      if (isSourceCode(file)) refuseLarge(file, text);
      made = { reading, result: compute({ file, text }) };
      kept?.set(compute, made);
    }
    return made.result;
  }

  return {
    files,
    parse,
    reader: () => call.refreshed().then(() => readAtOnce),
    cachedFile: (file, compute) =>
      ofFile(file, compute, (text, others) => {
        if (isSourceCode(file)) refuseLarge(file, text);
        const parseWithin: typeof parse = (source, read) => {
          // A result that rests on a second file cannot be kept by the first alone.
          if (typeof source === 'string' && source !== file) {
            others.add(source);
            project.forget(file, compute);
          }
          return parse(source, read);
        };
        return compute({ file, text }, { parse: parseWithin });
      }),
    flows: () => ask('flows'),
  };
}
