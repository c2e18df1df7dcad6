import type { Gap, Location } from '../../api/facts/index.ts';
import type { FunctionCode } from '../syntax/ir.ts';
import type { Source } from '../syntax/source.ts';
import type { Drawn } from './elements.ts';
import { Paths } from './paths.ts';
import { type Invocation, type Thing, thing, type Unknown, type Value } from './values.ts';

export interface Scope {
  variables: Thing;
  outer?: Scope;
  source: Source;
  /** Takes the assignments to names that `variables` supplies on demand. */
  store?: (name: string, value: Value) => void;
}

export interface Frame {
  /** Missing for a parent that hands props to a component. */
  code?: FunctionCode;
  args: Value[];
  /** Where it was called from. */
  at: Location;
}

/** A request as the code makes it, before its URL is made sense of. */
export interface Request extends Location {
  method: string;
  url: Value;
  unknownMethod?: Value;
  via: string[];
  link?: boolean;
  /** A plain `<a>`, which may lead anywhere. */
  isAnchor?: boolean;
  /** Why it cannot be taken as a request, when its URL is not the reason. */
  doubt?: string;
}

/** What a piece of code does that an answer cares about. */
export interface Effects {
  requests: Request[];
  /** Events that it emits and routes that it opens, in words. */
  notes: string[];
  /** The functions that it creates. */
  closures: Thing[];
  called: Set<FunctionCode>;
  /** The props that it compares with a text. */
  switches: string[];
  /** The files of the components that it hands to a function. */
  opened: string[];
  /** The code that it calls and that cannot be seen, each with its object where that has a name: `toast.error`. */
  unseen: string[];
}

/** The project and the libraries, as scripts see them. */
export interface World {
  sources: Pick<Map<string, Source>, 'get' | 'has' | 'values' | 'size'>;
  /** The project file that a specifier names. */
  resolve(specifier: string, from: string): string | undefined;
  /** The paths that a specifier may stand for, before extensions are tried; none for a package. */
  locate(specifier: string, from: string): string[];
  library(name: string): Value | undefined;
  /** A module that a tool writes into the project, by what is known of that tool. */
  generated?(specifier: string, from: string): Value | undefined;
  /** A name that is neither declared nor imported. */
  global(name: string, file: string): Value | undefined;
  /** Told of each JSX element that is evaluated, children first. Without it, all props are evaluated on the spot. */
  draw?(drawn: Drawn): void;
  /** Asked first when code calls what the source does not show. It gives the result of a call that it knows. */
  callUnseen?(callee: Unknown, invocation: Invocation): Value | undefined;
  /** What the build puts in the place of a function, such as a request for one that runs on the server. */
  replace?(code: FunctionCode): Thing | undefined;
}

interface Start {
  effects?: Effects;
  frames?: Frame[];
}

class TooMuchWork extends Error {}

const MOST_CALLS = 20_000;

export const noEffects = (): Effects => ({
  requests: [],
  notes: [],
  closures: [],
  called: new Set(),
  switches: [],
  unseen: [],
  opened: [],
});

export const innerScope = (outer: Scope): Scope => ({ variables: thing(), outer, source: outer.source });

/** The state of one reading of an app. It works on descriptions of values; no project code is executed. */
export class Machine {
  readonly paths = new Paths();
  readonly modules = new Map<string, Scope>();
  /** The exports being looked up, as file and name. */
  readonly resolving = new Set<string>();
  readonly gaps: Gap[] = [];
  /** One instance of every function met so far. */
  readonly functions = new Map<FunctionCode, Thing>();
  readonly called = new Set<FunctionCode>();
  /** For each reply that is followed, the requests that it may answer. */
  readonly replied: Request[][] = [];
  /** What happens outside any component. */
  readonly background = noEffects();
  effects = this.background;
  frames: Frame[] = [];
  #calls = 0;

  constructor(readonly world: World) {}

  spend(): void {
    if (++this.#calls > MOST_CALLS) throw new TooMuchWork();
  }

  /** Runs code on a stack and a budget of its own, and gathers what it does. */
  observe(at: Location, run: () => unknown, { effects = noEffects(), frames = [] }: Start = {}): Effects {
    const outer = { effects: this.effects, frames: this.frames, calls: this.#calls };
    this.effects = effects;
    this.frames = [...frames];
    this.#calls = 0;
    try {
      run();
    } catch (error) {
      // A RangeError is a stack overflow, from code or data that nests without end.
      if (!(error instanceof TooMuchWork || error instanceof RangeError)) throw error;
      this.gaps.push({ file: at.file, line: at.line, reason: 'too many calls to follow from here' });
    } finally {
      this.effects = outer.effects;
      this.frames = outer.frames;
      this.#calls = outer.calls;
    }
    return effects;
  }
}
