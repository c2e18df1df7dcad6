import type { Fn, Node, PhpClass, PhpFile } from '../php/ast.ts';
import { type Codebase, isAppCode } from '../php/codebase.ts';
import { childrenOf, stringOf } from '../php/walk.ts';
import { signatureOf } from '../tracer/signature.ts';
import { Analysis } from './analysis.ts';
import type { App } from './app.ts';
import { traceMethod } from './methods.ts';

/** The methods to trace in each file. */
export type Carriers = Map<string, Set<Fn>>;

/** A line that is a comment, and not the rest of a product such as `* $row->total`. */
const PROSE = /^\s*(\/\/|\* (@|[A-Z][a-z]* [^$'"]*$))/;

/** A method, a function, a constant or a property. */
interface Member {
  name: string;
  code: (Node | undefined)[];
  fn?: Fn;
  owner?: PhpClass;
}

interface Naming {
  column: string;
  files: string[];
}

const whereOn = (column: string): string => String.raw`(or)?where\w*${column.replaceAll('_', '')}\w*`;

async function filesWith(codebase: Codebase, words: string): Promise<string[]> {
  const hits = await codebase.linesMatching(String.raw`(?i)(^|::\$|[^$])\b(${words})\b`);
  return [...new Set(hits.flatMap(({ file, text }) => (isAppCode(file) && !PROSE.test(text) ? file : [])))].sort();
}

/** The code that may name a column, which must be one word. */
export const namingOf = async (codebase: Codebase, column: string): Promise<Naming> => ({
  column,
  files: await filesWith(codebase, `${column}|${whereOn(column)}`),
});

/**
 * Outside the holders of a table, what may still be a use of its column: code that names the column, and code that gets
 * the name from there, as from a constant or from a method that returns `['note' => 1]`.
 */
export async function carriersOf(
  app: App,
  holders: Set<string>,
  table: string,
  { column, files }: Naming,
): Promise<Carriers> {
  const { codebase } = app.knowledge;
  const { tracer } = new Analysis(app);
  const carriers: Carriers = new Map();
  /** Of the members that pass the column's name on. */
  const names = new Set<string>();

  function passedOnBy({ name, fn, owner }: Member): string[] {
    if (!fn) return [name];
    const { result, state = new Map() } = owner ? traceMethod(tracer, owner, fn) : tracer.trace(fn, undefined, []);
    return [[name, result], ...state].flatMap(([key, shape]) => (signatureOf(shape).includes(column) ? key : []));
  }

  function addMembers(paths: string[], mentions: (node: Node) => boolean): void {
    for (const file of codebase.files(paths.filter((path) => !holders.has(path)))) {
      const methods = carriers.get(file.file) ?? new Set<Fn>();
      carriers.set(file.file, methods);
      for (const member of membersOf(file).filter(({ code }) => code.some((node) => has(node, mentions)))) {
        if (member.fn) methods.add(member.fn);
        for (const name of passedOnBy(member)) if (/^\w+$/.test(name)) names.add(name);
      }
    }
  }

  // A method or a constant that merely has the column's name is no use of it.
  const [isWhere, namesColumn] = [anyOf(whereOn(column)), anyOf(column)];
  addMembers(files, (node) => (node.kind === 'call' ? isWhere(node.name) : namesColumn(wordsIn(node))));
  for (let searched = 0; searched < names.size; ) {
    const words = [...names].slice(searched).join('|');
    const isPassedOn = anyOf(words);
    searched = names.size;
    addMembers(await filesWith(codebase, words), (node) => isMember(node) && isPassedOn(node.name));
  }
  // Another method of the class may show what such a use is of.
  for (const { file } of tracer.log.usesOf(table, column))
    for (const { fn } of codebase.files([file]).flatMap(membersOf)) if (fn) carriers.get(file)?.add(fn);
  return carriers;
}

function membersOf({ classes, functions }: PhpFile): Member[] {
  const ofFunction = (fn: Fn, owner?: PhpClass): Member => ({
    name: fn.name,
    code: [fn.body, ...fn.parameters.map((parameter) => parameter.default)],
    fn,
    owner,
  });
  return [
    ...functions.map((fn) => ofFunction(fn)),
    ...classes.flatMap((owner) => [
      ...[...owner.methods.values()].map((fn) => ofFunction(fn, owner)),
      ...[...owner.properties].map(([name, { value }]) => ({ name, code: [value] })),
      ...[...owner.constants].map(([name, value]) => ({ name, code: [value] })),
    ]),
  ];
}

function anyOf(words: string): (text: string | undefined) => boolean {
  const pattern = new RegExp(String.raw`\b(${words})\b`, 'i');
  return (text) => text !== undefined && pattern.test(text);
}

/** A string, a property's name, and the case in `Column::note->name`. */
function wordsIn(node: Node): string | undefined {
  if (node.kind !== 'property') return stringOf(node);
  return node.name === 'name' && node.object.kind === 'classConstant' ? `name ${node.object.name}` : node.name;
}

const isMember = (node: Node) => node.kind === 'property' || node.kind === 'call' || node.kind === 'classConstant';

const has = (node: Node | undefined, mentions: (node: Node) => boolean): boolean =>
  node !== undefined && (mentions(node) || childrenOf(node).some((child) => has(child, mentions)));
