import { posix } from 'node:path';
import type { FileReader } from '../../api/context.ts';
import { messageOf } from '../../api/errors.ts';
import type { Gap } from '../../api/facts/index.ts';
import type { Expression, Script } from './ir.ts';
import type { Binding, Element } from './markup.ts';
import { type Code, emptyScript, readExpression, readModule } from './parse.ts';

/** A file that is one component, taken apart. */
export interface Compiled {
  /** `isSetup`: it runs for each use of the component, not once for the module. */
  scripts: (Omit<Code, 'file'> & { isSetup: boolean })[];
  template?: Element;
  /** Scripts in its markup that are modules of their own. */
  embedded?: (Binding & { language: string })[];
  /** The text of its blocks of translations. */
  messages?: string[];
  /** Reads the file instead if one of these scripts has a syntax error. */
  otherwise?: Compiler;
}

/** Reads one file format. Markup errors go to `onError`, and the rest of the file is still read. */
export type Compiler = (
  source: { file: string; text: string },
  onError: (message: string, line: number) => void,
) => Compiled;

const HEADER = 1500;
const GENERATED = /^\s*(?:\/[/*]|\*).*(?:auto.?generated|generated (?:by|using|via|from)|do not edit)/im;

/** What parsing makes of a file. */
interface Parsed {
  script: Script;
  problems: Gap[];
  template?: Element;
  messages: string[];
  embedded: Source[];
  /** A template's expressions are TypeScript only beside such a script. */
  templateLanguage: string;
}

/** One script or component file. It is parsed when more than its text is first needed, and kept until it changes. */
export class Source {
  /** A compiler reads it, so its default export is the file as a whole. */
  readonly isComponent: boolean;
  /** A tool wrote it, as its first lines say. */
  readonly isGenerated: boolean;
  readonly #expressions = new Map<Binding, Expression>();
  #known?: Parsed;

  constructor(
    readonly file: string,
    readonly text: string,
    private readonly compile?: Compiler,
  ) {
    this.isComponent = Boolean(compile);
    this.isGenerated = GENERATED.test(text.slice(0, HEADER));
  }

  get #parsed(): Parsed {
    this.#known ??= parseFile(this, this.compile ?? asScript);
    return this.#known;
  }

  get script(): Script {
    return this.#parsed.script;
  }

  get problems(): Gap[] {
    return this.#parsed.problems;
  }

  get template(): Element | undefined {
    return this.#parsed.template;
  }

  get messages(): string[] {
    return this.#parsed.messages;
  }

  get embedded(): Source[] {
    return this.#parsed.embedded;
  }

  /** Template expressions are parsed only when they matter. */
  expression(binding: Binding, read = readExpression): Expression {
    if (binding.code) return binding.code;
    const expression = this.#expressions.get(binding) ?? read(this.inTemplate(binding));
    this.#expressions.set(binding, expression);
    return expression;
  }

  inTemplate({ text, line }: Binding): Code {
    return { file: this.file, text, line, language: this.#parsed.templateLanguage };
  }
}

const asScript: Compiler = ({ file, text }) => ({
  scripts: [{ text, line: 1, language: posix.extname(file), isSetup: false }],
});

function parseFile(source: Source, compile: Compiler): Parsed {
  const { file, text } = source;
  const problems: Gap[] = [];
  // Later errors mostly follow from the first.
  const fail = (reason: string, line: number) => problems.length === 0 && problems.push({ file, line, reason });
  let compiled: Compiled = { scripts: [] };
  try {
    compiled = compile({ file, text }, fail);
  } catch (error) {
    fail(`could not be read: ${messageOf(error)}`, 1);
  }
  const { scripts, template, messages = [] } = compiled;
  const script = emptyScript();
  for (const { isSetup, text, line, language, keeps } of scripts) {
    const part = isSetup ? 'setup' : 'body';
    try {
      script[part] = script[part].concat(readModule({ file, text, line, language, keeps }, script));
    } catch (error) {
      if (compiled.otherwise) return parseFile(source, compiled.otherwise);
      const { message, loc } = error as Error & { loc?: { line: number } };
      fail(`syntax error: ${message.replace(/ \(\d+:\d+\)$/, '')}`, loc?.line ?? line);
    }
  }
  const embedded = (compiled.embedded ?? []).map(
    (code) => new Source(file, text, () => ({ scripts: [{ ...code, isSetup: false }] })),
  );
  problems.push(...embedded.flatMap((one) => one.problems));
  const markup = template?.attributes.lang ?? 'html';
  if (markup !== 'html') problems.push({ file, line: template?.line ?? 1, reason: `${markup} template not read` });
  const templateLanguage = scripts.some(({ language }) => language.includes('ts')) ? 'ts' : 'js';
  return { script, problems, template, messages, embedded, templateLanguage };
}

export const readSource = ({ file, text }: { file: string; text: string }): Source => new Source(file, text);

const readers = new WeakMap<Compiler, FileReader<Source>>();

/** The same function for the same compiler, as `context.cachedFile` needs. */
export function readerFor(compile: Compiler | undefined): FileReader<Source> {
  if (!compile) return readSource;
  const reader: FileReader<Source> = readers.get(compile) ?? (({ file, text }) => new Source(file, text, compile));
  readers.set(compile, reader);
  return reader;
}
