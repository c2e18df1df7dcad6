import { at, type Call, type Gap, type Location } from 'webscope/plugin';
import type { Analysis } from '../analysis/analysis.ts';
import type { Wire } from '../blade/wires.ts';
import { listed, type Trace } from '../tracer/scope.ts';
import { isHookOf } from './actions.ts';
import type { Component } from './components.ts';

const BUILT_IN =
  /^((next|previous|goto|set|reset)Page|closeModal|(un)?mount\w*Action|callMounted\w*Action|removeUpload)$/;

type Handler = Analysis['handlers'][number];

/** The actions that a screen's components can be made to run: by its templates, by a library, or by one another. */
export function actionCallsFinder({ tracer, livewire, handlers }: Analysis) {
  const byComponent = new Map<Component | undefined, Handler[]>();
  for (const handler of handlers.filter(({ endpoint }) => endpoint.action)) {
    const { component } = handler.endpoint;
    byComponent.set(component, [...(byComponent.get(component) ?? []), handler]);
  }

  // Every screen has the actions of the layout's components.
  const sent = new Map<Handler, Trace['signals']>();
  const signalsOf = (handler: Handler) => {
    const signals = sent.get(handler) ?? listed(handler.trace.closure(), 'signals');
    sent.set(handler, signals);
    return signals;
  };

  return (page: Trace[], layout: Trace[]): { calls: Omit<Call, 'screens'>[]; gaps: Gap[] } => {
    const calls = new Map<string, Omit<Call, 'screens'>>();
    const gaps: Gap[] = [];
    const shown = new Set<Component>();
    const called = new Set<Handler>();
    const namedProps = new Set<string>();
    const signals: Trace['signals'] = [];
    const seen = new Map<Trace, Set<Component | undefined>>();

    let own: Set<Component> | undefined;
    const isInLayout = ({ endpoint: { component } }: Handler) => component && own && !own.has(component);

    const add = (handler: Handler, { file, line }: Location, via?: string) => {
      const { method, path } = handler.endpoint.route;
      calls.set(`${path} ${at({ file, line })}`, {
        method,
        path,
        file,
        line,
        ...(via && { via: [via] }),
        ...(isInLayout(handler) && { layout: true }),
      });
      if (called.has(handler)) return;
      called.add(handler);
      for (const signal of signalsOf(handler)) {
        signals.push(signal);
        if (signal.opens)
          bind({ kind: 'opens', name: signal.opens, line: signal.line }, signal.file, handler.endpoint.component);
      }
    };

    const bind = ({ kind, name, line, prop }: Wire, file: string, component: Component | undefined): void => {
      const unread = (reason: string) => gaps.push({ file, line, reason, unread: true });
      const found = (byComponent.get(component) ?? []).filter(({ endpoint: { action } }) =>
        kind === 'property' ? action && isHookOf(action, name) : action?.name === name,
      );
      if (kind === 'maybe' && found.length > 0) namedProps.add(`${component?.label} ${prop}`);
      if (kind === 'event') signals.push({ file, line, name });
      else if (kind === 'opens') {
        const modal = livewire.components.find(name);
        if (modal) walk(livewire.mount(modal), modal, component);
        else unread(`the Livewire component ${name}`);
      } else if (kind === 'computed') {
        if (component && !(prop && namedProps.has(`${component.label} ${prop}`)))
          unread('Livewire actions whose name is computed');
      } else if (found.length > 0) for (const handler of found) add(handler, { file, line });
      else if (kind === 'action' && !BUILT_IN.test(name)) unread(`the Livewire action ${name}`);
    };

    const walk = (trace: Trace, outer: Component | undefined, outerParent: Component | undefined): void => {
      const mounted = livewire.owners.get(trace);
      const [component, parent] = mounted ? [mounted, mounted === outer ? outerParent : outer] : [outer, outerParent];
      if (seen.get(trace)?.has(component)) return;
      seen.set(trace, (seen.get(trace) ?? new Set<Component | undefined>()).add(component));
      if (mounted) {
        shown.add(mounted);
        for (const handler of byComponent.get(mounted) ?? [])
          if (handler.endpoint.action?.offered) add(handler, handler.endpoint.action.offered);
      }
      for (const wire of mounted ? [] : (tracer.templates.at(trace.file)?.wires ?? []))
        bind(wire, trace.file, wire.isParents ? parent : component);
      for (const inner of trace.templates) walk(inner, component, parent);
    };

    for (const trace of page) walk(trace, undefined, undefined);
    own = new Set(shown);
    for (const trace of layout) walk(trace, undefined, undefined);
    const listeners = [...shown].flatMap((component) => byComponent.get(component) ?? []);
    for (const signal of signals)
      for (const handler of listeners)
        if (handler.endpoint.action?.events.includes(signal.name)) add(handler, signal, `event ${signal.name}`);
    return { calls: [...calls.values()], gaps };
  };
}
