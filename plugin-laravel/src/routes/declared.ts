import type { Location } from 'webscope/plugin';
import { type Invocation, Native, textOf, type Value } from '../evaluate/values.ts';
import type { Fn } from '../php/ast.ts';
import { type Attributes, applyAttribute } from './attributes.ts';

export type Action =
  | { kind: 'controller'; class: string; method: string }
  | { kind: 'closure'; fn: Fn }
  /** Served by the framework or a package: a view, a redirect, an Inertia page. */
  | { kind: 'builtIn'; label: string; view?: string; page?: string }
  /** A Livewire component, by its class or its name. */
  | { kind: 'component'; name: string }
  | { kind: 'unresolved' };

/** A route as the route files leave it. Its whole path is in `attributes.prefix`. */
export interface DeclaredRoute {
  methods: string[];
  attributes: Attributes;
  action: Action;
  at: Location;
  isFallback?: boolean;
}

/** What `Route::get()` and `Route::resource()` return: later calls on it still change its routes. */
export abstract class Pending extends Native {
  abstract routes(): DeclaredRoute[];
}

export class PendingRoute extends Pending {
  constructor(
    private readonly route: DeclaredRoute,
    private readonly resolveAction: (action: Value | undefined) => Action,
  ) {
    super();
  }

  call(invocation: Invocation): Value {
    if (invocation.name === 'fallback') this.route.isFallback = true;
    else if (invocation.name === 'uses' && textOf(invocation.args[0])) {
      this.route.action = this.resolveAction(invocation.args[0]);
    } else applyAttribute(this.route.attributes, invocation);
    return this;
  }

  routes(): DeclaredRoute[] {
    return [this.route];
  }
}
