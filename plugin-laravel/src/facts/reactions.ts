import type { Context } from 'webscope/plugin';
import { analysisOf, traceMethod } from '../analysis/analysis.ts';
import type { ModelClass } from '../models/models.ts';
import { shortName } from '../php/names.ts';
import type { Trace } from '../tracer/scope.ts';

const LISTENS = String.raw`function\s+(handle\w*|__invoke|on[A-Z]\w*)\(\s*[\w\\|]+\s+\$|(::|->)listen\(|::class\s*=>\s*\[`;
const OBSERVES = String.raw`::observe\(|::class\s*=>.*Observer\b`;

/** Names the project's code that the framework runs because of what a handler does, and that is not followed. */
export async function reactionFinder(context: Context): Promise<(traces: Trace[], method: string) => string[]> {
  const { tracer } = await analysisOf(context);
  const { knowledge } = tracer;
  const { codebase } = knowledge;
  const [heard, observed] = await Promise.all([codebase.wordsOnLines(LISTENS), codebase.wordsOnLines(OBSERVES)]);
  const tablesIn = (traces: Trace[]) =>
    traces.flatMap(({ models, tables }) => [...tables, ...models.flatMap((model) => knowledge.tablesOf(model))]);

  function isObserved({ declaration }: ModelClass): boolean {
    const asks = codebase.member(
      declaration,
      ({ attributes, properties }) =>
        attributes.find(({ name }) => name.endsWith('\\ObservedBy')) ?? properties.get('dispatchesEvents'),
    );
    return Boolean(asks) || observed.has(shortName(declaration.name));
  }

  const tablesOfHooks = ({ declaration }: ModelClass): string[] =>
    codebase
      .lineage(declaration)
      .flatMap((each) => [...each.declaration.methods.values()])
      .filter(({ name, isStatic }) => isStatic && name.startsWith('boot'))
      .flatMap((hook) => tablesIn(traceMethod(tracer, declaration, hook).closure()));

  return (traces, method) => {
    const events = traces.flatMap((trace) => trace.events.map(shortName)).filter((event) => heard.has(event));
    const reached = new Set(tablesIn(traces));
    const changed = method === 'DELETE' ? reached : new Set(traces.flatMap(({ written }) => written));
    const watched = knowledge.classes
      .filter(({ isBase, model }) => !isBase && changed.has(model.table))
      .filter((each) => isObserved(each) || tablesOfHooks(each).some((table) => !reached.has(table)));
    return [
      ...new Set(events.map((event) => `listeners of ${event}`)),
      ...watched.map(({ model }) => `model events of ${shortName(model.name)}`),
    ];
  };
}
