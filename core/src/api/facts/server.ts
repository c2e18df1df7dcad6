import type { Location } from './location.ts';

export interface Stack {
  name: string;
  version?: string;
  dir: string;
  /** The few files where a reader should start. */
  entryPoints: string[];
}

/** An endpoint. Its location is the handler's, or the declaration's when the handler is not in the project. */
export interface Route extends Location {
  /** `GET`, `PUT|PATCH` or `ANY`. A HEAD that GET implies is left out. `ACTION` is a component's, which has no URL of its own. */
  method: string;
  /** Starts with `/`. Parameters keep the framework's spelling: `{id}`, `:id`, `<int:id>`, `[id]`. An action's name. */
  path: string;
  handler: string;
  name?: string;
  middleware?: string[];
  domain?: string;
  /** Regular expressions that parameters must match, by name. */
  constraints?: Record<string, string>;
  declared?: Location;
  /** Its router takes the first route that fits, not the most specific. */
  ordered?: boolean;
  /** What was taken at its default, such as a prefix that comes from settings. */
  assumed?: string;
  /** Only the booted app knows it, and its handler is an installed package's. */
  isInPackage?: boolean;
  /** The client-side pages that the handler names in its reply, such as `Users/Edit`. */
  pages?: string[];
  /** For the pages whose props are all known: their names, shared ones too, and where the page is rendered. */
  pageProps?: (Location & { page: string; names: string[] })[];
}

/** What the handler at this location really calls. */
export interface Reach extends Location {
  /** Where several handlers share a location, as the methods that a class inherits do: the route's `handler`. */
  handler?: string;
  /** Methods and functions, such as `InvoiceService::create`. */
  services: (Location & { name: string })[];
  /** The classes that check its request, such as forms, where a `rule` may not stand. A change to one touches the handler. */
  inputs?: Location[];
  /** Names of `model` facts. */
  models: string[];
  /** Tables that it queries without a model. */
  tables: string[];
  /** The tables whose rows it may add, change or delete, with a model or without. Missing when the pack cannot tell. */
  writes?: string[];
  /**
   * Route names by the page prop that carries their URL, dotted, with `*` for any index: `tags.*.url.destroy`.
   * A step such as `[type=notes]` keeps only the objects whose field has that value.
   */
  links?: Record<string, string>;
  /** The same for the fields of its JSON reply. */
  replyLinks?: Record<string, string>;
}
