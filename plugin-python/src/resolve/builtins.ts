import { posix } from 'node:path';
import { attribute } from './attributes.ts';
import type { Frame } from './frame.ts';
import { concatenate, joinPaths, truthOf } from './operators.ts';
import {
  type Arguments,
  argument,
  assume,
  assumptionOf,
  constant,
  dict,
  itemsOf,
  list,
  type Made,
  scalarOf,
  textOf,
  UNKNOWN,
  type Value,
} from './values.ts';

const SAME_AS_ARGUMENT =
  /^(os\.(path\.(abspath|realpath|normpath)|fspath)|builtins\.(sorted|staticmethod))$|\.u?gettext(_lazy|_noop)?$/;

/** The few standard functions that settings and route tables are built with. */
export function callBuiltin(name: string, given: Arguments, frame: Frame): Value | undefined {
  const { args, kwargs } = given;
  const [first = UNKNOWN, second] = args;
  const { resolver, file } = frame.scope;
  const text = textOf(first);
  const assumed = assumptionOf(first);
  switch (name) {
    case 'builtins.str':
      return first.kind === 'made' ? first : concatenate([first]);
    case 'builtins.int': {
      const number = Number(scalarOf(first) ?? Number.NaN);
      return Number.isNaN(number) ? UNKNOWN : constant(number, assumed);
    }
    case 'builtins.len':
      return text === undefined ? UNKNOWN : constant(text.length, assumed);
    case 'builtins.bool': {
      const truth = truthOf(first);
      return truth === undefined ? UNKNOWN : constant(truth, assumed);
    }
    case 'builtins.list':
    case 'builtins.tuple':
    case 'builtins.set':
    case 'builtins.frozenset':
      return args.length === 0 || first.kind === 'list' ? list([...itemsOf(first)]) : first;
    case 'builtins.dict':
      return {
        ...dict([...(first.kind === 'dict' ? first.entries : []), ...kwargs]),
        open: args.length > 0 && first.kind !== 'dict',
      };
    case 'builtins.getattr': {
      const wanted = textOf(second);
      if (wanted === undefined) return UNKNOWN;
      // An object that is loaded at run time, such as a site's own configuration.
      const isOpaque = first.kind === 'unknown' || (first.kind === 'made' && first.by.kind !== 'class');
      if (isOpaque && args[2] && wanted === wanted.toUpperCase()) return assume(args[2], `${wanted} at its default`);
      const isSettings = first.kind === 'library' && first.name === 'django.conf.settings';
      return isSettings ? (resolver.setting(wanted) ?? args[2] ?? UNKNOWN) : attribute(first, wanted, resolver, frame);
    }
    case 'typing.cast':
      return second;
    case 'importlib.import_module': {
      const anchor = text?.startsWith('.') ? textOf(argument(given, 'package', 1)) : '';
      return text === undefined || anchor === undefined ? UNKNOWN : resolver.importModule(anchor + text, file);
    }
    case 'django.utils.module_loading.import_string':
    case 'werkzeug.utils.import_string':
      return text === undefined ? UNKNOWN : resolver.importDotted(text);
    case 'os.path.join':
    case 'pathlib.Path':
      return joinPaths(args);
    case 'os.path.dirname':
      return text === undefined ? UNKNOWN : constant(posix.dirname(text), assumed);
    case 'urllib.parse.urlparse':
    case 'urllib.parse.urlsplit':
      return text === undefined ? UNKNOWN : splitUrl(text, assumed, file);
    default:
      return SAME_AS_ARGUMENT.test(name) ? first : undefined;
  }
}

function splitUrl(url: string, assumed: string | undefined, file: string): Made {
  const path = url.replace(/^\w+:\/\/[^/]*|[?#].*/g, '');
  const attributes = new Map([['path', constant(path, assumed)]]);
  return { kind: 'made', by: UNKNOWN, args: [], kwargs: new Map(), attributes, calls: [], file, line: 1 };
}
