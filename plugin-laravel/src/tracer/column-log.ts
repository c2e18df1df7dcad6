import type { ColumnUse, Location } from 'webscope/plugin';
import type { Knowledge } from '../framework/knowledge.ts';
import { type Scope, symbolOf } from './scope.ts';

export type Access = 'read' | 'write';

/** The node tells apart two uses of a name on one line. */
export type Mention = Location & { node?: object };

export interface Tie extends Location {
  table: string;
  column: string;
  access: Access;
}

interface Site extends Location {
  symbol?: string;
  /** Missing until some path through the code ties it to a table. */
  ties?: { table: string; access: Access }[];
  /** Some path shows what it is, be that a column or not. */
  explained: boolean;
  /** When set, it can only be a column of these tables. */
  candidates?: Set<string>;
}

/** A name that was written in another file does not belong to the function that uses it. */
const symbolAt = (scope: Scope, { file }: Location) => (file === scope.file ? symbolOf(scope) : undefined);

/** Where each column's name is used. A place may be traced several times, each time knowing more or less. */
export class ColumnLog {
  /** The ties of strings and keys since the tracer began its outermost function, for `passedNames`. */
  readonly latest: Tie[] = [];
  private readonly sites = new Map<string, Map<string | object, Site>>();

  constructor(private readonly knowledge: Knowledge) {}

  /** Starts from what another log has. */
  copyFrom({ sites }: ColumnLog): void {
    const copy = (site: Site): Site => ({ ...site, candidates: site.candidates && new Set(site.candidates) });
    for (const [column, own] of sites)
      this.sites.set(column, new Map([...own].map(([key, site]) => [key, copy(site)])));
  }

  /** With no tables, the use is a `maybe` unless another path explains it. */
  use(scope: Scope, at: Location, tables: string[], column: string, access: Access): void {
    if (tables.length === 0) this.suspect(scope, at, column);
    for (const table of tables) this.tie({ ...at, symbol: symbolAt(scope, at) }, table, column, access);
  }

  tie(at: Mention & { symbol?: string }, table: string, column: string, access: Access): void {
    const site = this.site(at, column, at.symbol);
    if (!at.node) this.latest.push({ file: at.file, line: at.line, table, column, access });
    site.explained = true;
    const { ties = [] } = site;
    if (!ties.some((tie) => tie.table === table && tie.access === access)) site.ties = ties.concat({ table, access });
  }

  suspect(scope: Scope, at: Location, column: string): void {
    this.site(at, column, symbolAt(scope, at));
  }

  suspectIn(at: Location & { symbol?: string }, table: string, column: string): void {
    const site = this.site(at, column, at.symbol);
    site.candidates = (site.candidates ?? new Set<string>()).add(table);
  }

  /** The name here is no column: a request's field, a service's property. */
  dismiss(at: Location | undefined, column: string): void {
    if (at) this.site(at, column, undefined).explained = true;
  }

  columns(): string[] {
    return [...this.sites.keys()].filter((name) => this.knowledge.mayBeColumn(name));
  }

  /** The lines at which the name was met, whatever it proved to be. */
  linesOf(column: string): Set<string> {
    return new Set(this.sitesOf(column).map(({ file, line }) => `${file}:${line}`));
  }

  usesOf(table: string, column: string): ColumnUse[] {
    const uses = new Map<string, ColumnUse>();
    const isOwn = (tie: { table: string }) => tie.table === table && this.knowledge.mayHave(table, column);
    for (const { file, line, symbol, ties = [], explained, candidates } of this.sitesOf(column)) {
      const isMaybe = !explained && (candidates?.has(table) ?? true);
      for (const { access } of isMaybe ? [{ access: 'maybe' as const }] : ties.filter(isOwn)) {
        uses.set(`${file}:${line} ${access}`, { table, column, access, file, line, ...(symbol && { symbol }) });
      }
    }
    const isTied = ({ file, line }: Location) => uses.has(`${file}:${line} read`) || uses.has(`${file}:${line} write`);
    return [...uses.values()].filter((use) => use.access !== 'maybe' || !isTied(use));
  }

  /** Only reading the log takes every table, so tracing alone runs few migrations. */
  private sitesOf(column: string): Site[] {
    return this.knowledge.mayBeColumn(column) ? [...(this.sites.get(column)?.values() ?? [])] : [];
  }

  private site({ file, line, node }: Mention, column: string, symbol: string | undefined): Site {
    let sites = this.sites.get(column);
    if (!sites) {
      sites = new Map();
      this.sites.set(column, sites);
    }
    const key = node ?? `${file}:${line}`;
    let site = sites.get(key);
    if (!site) {
      site = { file, line, symbol, ties: undefined, explained: false };
      sites.set(key, site);
    }
    site.symbol ??= symbol;
    return site;
  }
}
