import type { Node, PhpClass } from '../php/ast.ts';
import { childrenOf, stringOf } from '../php/walk.ts';
import type { Tracer } from '../tracer/tracer.ts';

const MODEL_LISTS = /^(fillable|guarded|casts|dates|hidden|visible|attributes|sortable|searchable\w*)$/;
const NAMES_SOMETHING_ELSE = /^(__|trans\w*|lang|route|to_route|view|config|name|routeIs|can|authorize|setting)$/;

/** Notes, as `maybe`, the strings of a class that look like columns: in its lists, or spelled `table.column`. */
export function suspectListedColumns({ knowledge, log }: Tracer, declared: PhpClass): void {
  const { file } = declared;
  const ownTables = knowledge.tablesOf(declared.name);
  const lists = [...[...declared.properties].map(([name, { value }]) => [name, value] as const), ...declared.constants];
  // Any case may reach a query, as in `orderBy($sort->value)`.
  const cases = [...(declared.kind === 'enum' ? declared.constants.values() : [])].flatMap((value) =>
    value.kind === 'literal' ? { value, line: value.line } : [],
  );
  for (const [name, list] of [...lists, ['', { kind: 'array', items: cases }] as [string, Node]]) {
    if (list?.kind !== 'array') continue;
    const isModelList = MODEL_LISTS.test(name) && ownTables.length > 0;
    const items = list.items.flatMap(({ key, value, line }) => {
      const column = key && !isModelList ? undefined : stringOf(key ?? value);
      return column ? [{ column, line }] : [];
    });
    const tables = isModelList ? ownTables : knowledge.tablesWithMostOf(items.map(({ column }) => column));
    for (const table of tables) for (const { column, line } of items) log.suspectIn({ file, line }, table, column);
  }
  const visit = (node: Node | undefined): void => {
    if (!node || (node.kind === 'call' && NAMES_SOMETHING_ELSE.test(node.name))) return;
    if (node.kind !== 'literal') {
      for (const child of childrenOf(node)) visit(child);
      return;
    }
    const [, table = '', column = ''] = /^(\w+)\.(\w+)$/.exec(stringOf(node) ?? '') ?? [];
    if (knowledge.columnsOf(table)?.has(column)) log.suspectIn({ file, line: node.line }, table, column);
  };
  for (const [, list] of lists) visit(list);
  for (const { body } of declared.methods.values()) visit(body);
}
