import { maskText, type ServerTrace, type TracedEffect, type TracedException, type TracedQuery } from 'webscope/plugin';
import { readStatement, type Statement } from '../sql/statement.ts';
import { type Attributes, type Span, SpanKind } from './otlp.ts';
import { Places } from './places.ts';

const MOST_QUERIES = 500;
const MOST_EFFECTS = 100;
const MOST_EXCEPTIONS = 20;
const MOST_VALUES = 100;
const LONGEST_TEXT = 300;

interface Origin {
  root: string;
  /** The folder from which the spans' paths start. */
  dir: string;
  /** The id that the browser's request carried. Its child is the request's own span. */
  parentId: string;
}

interface Folded {
  query: TracedQuery;
  first: Statement;
  runsByStack: Map<string | undefined, number>;
}

/** Folds spans as they come, so that memory does not grow with their number. */
export class TraceBuilder {
  readonly #places: Places;
  readonly #queries = new Map<string, Folded>();
  readonly #effects = new Map<string, TracedEffect>();
  readonly #byContent = new Map<string, TracedEffect>();
  readonly #exceptions = new Map<string, TracedException>();
  #request?: Pick<ServerTrace, 'handler' | 'at' | 'ms' | 'watches'>;
  #dropped = 0;

  constructor(private readonly origin: Origin) {
    this.#places = new Places(origin.root, origin.dir);
  }

  get hasEnded(): boolean {
    return this.#request !== undefined;
  }

  add(spans: Span[]): void {
    for (const span of spans) {
      const { attributes, kind, parentId, ms } = span;
      const sql = attributes['db.query.text'] ?? attributes['db.statement'];
      for (const exception of span.exceptions) this.#addException(exception);
      if (sql) this.#addQuery(span, sql);
      else if (kind !== SpanKind.server) this.#addEffect(span);
      else if (parentId === this.origin.parentId) {
        const route = attributes['http.route'];
        const handler = attributes['code.function.name'] ?? attributes['code.function'] ?? (route && `route ${route}`);
        const watches = attributes['webscope.watches'];
        this.#request = { handler: handler && oneLine(handler), at: this.#places.ofSpan(attributes), ms, watches };
        this.#dropped += Number(attributes['webscope.dropped']) || 0;
      }
    }
  }

  result(): ServerTrace | undefined {
    return (
      this.#request && {
        ...this.#request,
        queries: [...this.#queries.values()].map(({ query }) => query),
        exceptions: [...this.#exceptions.values()],
        effects: [...this.#effects.values()],
        dropped: this.#dropped,
        isExhaustive: (this.#request.watches ?? 'none') !== 'none' && this.#dropped === 0,
      }
    );
  }

  #addQuery({ attributes, ms }: Span, sql: string): void {
    const system = attributes['db.system.name'] ?? attributes['db.system'] ?? '';
    const read = readStatement(sql, system, (key) => attributes[`db.query.parameter.${key}`]);
    if (!read) return;
    const { shape, values, keys, ...facts } = read;
    const runs = Number(attributes['webscope.runs']) || 1;
    // A span that stands for several runs has the values of only one.
    const confinedTo = runs > 1 ? {} : facts.confinedTo;
    const where = {
      at: this.#places.ofSpan(attributes),
      library: attributes['webscope.library'],
      connection: attributes['webscope.connection'],
      database: attributes['db.namespace'] ?? attributes['db.name'],
    };
    const key = JSON.stringify([shape, where]);
    const stack = attributes['webscope.stack'];
    const folded = this.#queries.get(key);
    if (folded) {
      const { query, first, runsByStack } = folded;
      const inLoop = (runsByStack.get(stack) ?? 0) + runs;
      runsByStack.set(stack, inLoop);
      query.runsInLoop = Math.max(query.runsInLoop, inLoop);
      query.runs += runs;
      query.ms += ms;
      query.slowestMs = Math.max(query.slowestMs, ms / runs);
      query.isSame &&= values === first.values;
      query.isBatch &&= keys === first.keys;
      query.confinedTo = together(query.confinedTo, confinedTo);
    } else if (this.#queries.size < MOST_QUERIES * (facts.isWrite ? 2 : 1)) {
      const counts = { runs, runsInLoop: runs, ms, slowestMs: ms / runs };
      const query = { ...facts, ...where, ...counts, isSame: values !== undefined, confinedTo };
      this.#queries.set(key, { query, first: read, runsByStack: new Map([[stack, runs]]) });
    } else this.#dropped += runs;
  }

  #addEffect(span: Span): void {
    const [did, said] = effectOf(span) ?? [];
    if (!did || !said) return;
    const [what, at] = [oneLine(said), this.#places.ofSpan(span.attributes)];
    const key = JSON.stringify([did, what, at]);
    if (!this.#effects.has(key) && this.#effects.size >= MOST_EFFECTS) return;
    const effect = this.#effects.get(key) ?? { did, what, at, times: 0, isDuplicate: false };
    this.#effects.set(key, effect);
    effect.times += Number(span.attributes['webscope.runs']) || 1;
    const content = span.attributes['webscope.content'];
    if (!content) return;
    const twin = this.#byContent.get(`${did} ${what} ${content}`);
    if (twin) twin.isDuplicate = effect.isDuplicate = true;
    else this.#byContent.set(`${did} ${what} ${content}`, effect);
  }

  /** An SDK records one exception on each span that it passes through. */
  #addException(attributes: Attributes): void {
    const exception = {
      type: oneLine(attributes['exception.type'] ?? 'Error'),
      message: oneLine(attributes['exception.message'] ?? ''),
      frames: this.#places.ofStack(attributes['exception.stacktrace']),
    };
    // The last one is kept, since that is the one that ended the request.
    if (this.#exceptions.size >= MOST_EXCEPTIONS) this.#exceptions.delete([...this.#exceptions.keys()].at(-1) ?? '');
    this.#exceptions.set(JSON.stringify(exception), exception);
  }
}

function effectOf({ name, kind, attributes }: Span): [did: string, what: string] | undefined {
  const did = attributes['webscope.effect'];
  if (did) return [did, name];
  if (kind === SpanKind.producer) return ['queued', attributes['messaging.destination.name'] ?? name];
  const url = kind === SpanKind.client ? URL.parse(attributes['url.full'] ?? attributes['http.url'] ?? '') : null;
  const method = attributes['http.request.method'] ?? attributes['http.method'];
  // Credentials travel in the query, and before the host.
  return url ? ['sent', `${method} ${url.origin}${url.pathname}`] : undefined;
}

/** Drivers put a failed statement's values on the lines after the first. */
function oneLine(text: string): string {
  const line = maskText(text.trim().split('\n', 1)[0]?.slice(0, 4000) ?? '');
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT)}…` : line;
}

const together = (one: Record<string, string[]>, other: Record<string, string[]>) =>
  Object.fromEntries(
    Object.entries(one).flatMap(([column, values]) => {
      const all = Object.hasOwn(other, column) && [...new Set([...values, ...(other[column] ?? [])])];
      return all && all.length <= MOST_VALUES ? [[column, all]] : [];
    }),
  );
