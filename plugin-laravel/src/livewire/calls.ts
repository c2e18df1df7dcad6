import { at, type Call, type Context, type Gap, type Location } from 'webscope/plugin';
import { appOf } from '../analysis/app.ts';
import { allHandlersOf, analysisFor } from '../analysis/handlers.ts';
import type { Page } from '../analysis/pages.ts';
import type { Wire } from '../blade/wires.ts';
import type { Endpoint } from '../routes/endpoints.ts';
import { listed, type Trace } from '../tracer/scope.ts';
import { isHookOf } from './actions.ts';
import type { Component } from './components.ts';

const BUILT_IN =
  /^((next|previous|goto|set|reset)Page|closeModal|(un)?mount\w*Action|callMounted\w*Action|removeUpload)$/;

type Signal = Trace['signals'][number];

interface Found {
  calls: Omit<Call, 'screens'>[];
  gaps: Gap[];
}

/**
 * The actions that a page's components can be made to run: by its templates, by a library, or by one another. With
 * `wanted`, only the actions of those pages are traced for what they set off.
 */
export async function actionCallsFinder(context: Context, wanted?: Page[]) {
  const app = await appOf(context);
  const actions = app.endpoints.filter(({ action }) => action);
  const alone = await analysisFor(context, actions);
  // When all of the actions are needed, other questions can use their traces too.
  const analysis = !wanted && actions.length > 0 ? await allHandlersOf(context) : alone;
  const byComponent = new Map<Component | undefined, Endpoint[]>();
  for (const handler of actions)
    byComponent.set(handler.component, [...(byComponent.get(handler.component) ?? []), handler]);

  // Every screen has the actions of the layout's components.
  const sent = new Map<Endpoint, Signal[]>();
  const traceSignals = (handler: Endpoint) => {
    const signals = sent.get(handler) ?? listed(analysis.follow(handler).closure(), 'signals');
    sent.set(handler, signals);
    return signals;
  };

  const callsOn = ({ root, layout }: Page, signalsOf: (handler: Endpoint) => Signal[]): Found => {
    const calls = new Map<string, Omit<Call, 'screens'>>();
    const gaps: Gap[] = [];
    const shown = new Set<Component>();
    const called = new Set<Endpoint>();
    const namedProps = new Set<string>();
    const signals: Signal[] = [];
    const seen = new Map<Trace, Set<Component | undefined>>();

    let own: Set<Component> | undefined;
    const isInLayout = ({ component }: Endpoint) => component && own && !own.has(component);

    const add = (handler: Endpoint, { file, line }: Location, via?: string) => {
      const { method, path } = handler.route;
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
          bind({ kind: 'opens', name: signal.opens, line: signal.line }, signal.file, handler.component);
      }
    };

    const bind = ({ kind, name, line, prop }: Wire, file: string, component: Component | undefined): void => {
      const unread = (reason: string) => gaps.push({ file, line, reason, unread: true });
      const found = (byComponent.get(component) ?? []).filter(({ action }) =>
        kind === 'property' ? action && isHookOf(action, name) : action?.name === name,
      );
      if (kind === 'maybe' && found.length > 0) namedProps.add(`${component?.label} ${prop}`);
      if (kind === 'event') signals.push({ file, line, name });
      else if (kind === 'opens') {
        const modal = app.components.find(name);
        if (modal) walk(alone.livewire.mount(modal), modal, component);
        else unread(`the Livewire component ${name}`);
      } else if (kind === 'computed') {
        if (component && !(prop && namedProps.has(`${component.label} ${prop}`)))
          unread('Livewire actions whose name is computed');
      } else if (found.length > 0) for (const handler of found) add(handler, { file, line });
      else if (kind === 'action' && !BUILT_IN.test(name)) unread(`the Livewire action ${name}`);
    };

    const walk = (trace: Trace, outer: Component | undefined, outerParent: Component | undefined): void => {
      const mounted = analysis.livewire.mountedBy(trace);
      const [component, parent] = mounted ? [mounted, mounted === outer ? outerParent : outer] : [outer, outerParent];
      if (seen.get(trace)?.has(component)) return;
      seen.set(trace, (seen.get(trace) ?? new Set<Component | undefined>()).add(component));
      if (mounted) {
        shown.add(mounted);
        for (const handler of byComponent.get(mounted) ?? [])
          if (handler.action?.offered) add(handler, handler.action.offered);
      }
      for (const wire of mounted ? [] : (analysis.tracer.templates.at(trace.file)?.wires ?? []))
        bind(wire, trace.file, wire.isParents ? parent : component);
      for (const inner of trace.templates) walk(inner, component, parent);
    };

    walk(root, undefined, undefined);
    own = new Set(shown);
    if (layout) walk(layout, undefined, undefined);
    const listeners = [...shown].flatMap((component) => byComponent.get(component) ?? []);
    for (const signal of signals)
      for (const handler of listeners)
        if (handler.action?.events.includes(signal.name)) add(handler, signal, `event ${signal.name}`);
    return { calls: [...calls.values()], gaps };
  };

  // Every page then counts the signals that these have found.
  for (const page of wanted ?? []) callsOn(page, traceSignals);
  return (page: Page) => callsOn(page, wanted ? (handler) => sent.get(handler) ?? [] : traceSignals);
}
