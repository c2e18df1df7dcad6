import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';

/** JSON as people save it: with a BOM, comments or trailing commas. */
export function parseJsonc(source: string): unknown {
  if (source.includes('\0')) throw new Error('it is saved as UTF-16, or is binary. Save it as UTF-8');
  const text = source.replace(/^\uFEFF/, '');
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  throw new Error(`not valid JSON: ${fault.toLowerCase()} on line ${text.slice(0, first.offset).split('\n').length}`);
}
