import { posix } from 'node:path';
import type { Gap } from 'webscope/plugin';
import type { Expression, Script } from './ir.ts';
import { type Code, emptyScript, readExpression, readModule } from './parse.ts';
import { type Binding, type Element, readSfc } from './sfc.ts';

/** One script or component file, read once and kept until it changes. */
export class Source {
  readonly script: Script = emptyScript();
  readonly problems: Gap[] = [];
  readonly template?: Element;
  /** The text of its `<i18n>` blocks. */
  readonly messages: string[] = [];
  /** Vue reads a template's expressions as TypeScript only beside such a script. */
  readonly #templateLanguage: string = 'js';
  readonly #expressions = new Map<Binding, Expression>();

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    if (!file.endsWith('.vue')) {
      this.#read({ file, text, line: 1, language: posix.extname(file) }, 'body');
      return;
    }
    const { scripts, template, messages } = readSfc(text, (message, line) => this.#fail(message, line));
    for (const script of scripts) this.#read({ ...script, file }, script.isSetup ? 'setup' : 'body');
    if (scripts.some(({ language }) => language.includes('ts'))) this.#templateLanguage = 'ts';
    this.template = template;
    this.messages = messages;
    const language = template?.attributes.lang ?? 'html';
    if (language !== 'html')
      this.problems.push({ file, line: template?.line ?? 1, reason: `${language} template not read` });
  }

  /** Template expressions are parsed only when they matter. */
  expression(binding: Binding, read = readExpression): Expression {
    const expression = this.#expressions.get(binding) ?? read(this.inTemplate(binding));
    this.#expressions.set(binding, expression);
    return expression;
  }

  inTemplate({ text, line }: Binding): Code {
    return { file: this.file, text, line, language: this.#templateLanguage };
  }

  #read(code: Code, part: 'body' | 'setup'): void {
    try {
      this.script[part] = readModule(code, this.script);
    } catch (error) {
      const { message, loc } = error as Error & { loc?: { line: number } };
      this.#fail(message.replace(/ \(\d+:\d+\)$/, ''), loc?.line ?? code.line);
    }
  }

  #fail(message: string, line: number): void {
    if (this.problems.length === 0) this.problems.push({ file: this.file, line, reason: `syntax error: ${message}` });
  }
}

export const readSource = ({ file, text }: { file: string; text: string }): Source => new Source(file, text);
