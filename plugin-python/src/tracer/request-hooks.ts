import { memoize } from '../memoize.ts';
import { libraryBases, libraryName, methodOf } from '../resolve/classes.ts';
import { argument, type Made, shortName, textsOf, type Value } from '../resolve/values.ts';
import type { Endpoint } from '../routes/endpoint.ts';
import { mayRecordRequests, packageOf } from './packages.ts';
import { mayWrite, type Trace } from './trace.ts';
import type { Tracer } from './tracer.ts';

const OF_OWNER = /^(before|after|teardown)_request$/;
const OF_APP = /^(before|after|teardown)_app_request$/;
const MIDDLEWARE_METHODS = ['__call__', 'dispatch', 'process_request', 'process_view', 'process_response'];

/** The project's middleware and request hooks that write as this endpoint is served. */
export function writingHooks({ owners = [] }: Endpoint, tracer: Tracer): Trace[] {
  const own = owners.flatMap(({ calls }) => hooksNamed(OF_OWNER, calls));
  return [...aroundAll(tracer), ...writing(own, tracer)];
}

const hooksNamed = (name: RegExp, calls: Made[]) =>
  calls.filter((call) => name.test(shortName(call))).map(({ args }) => args[0]);

const aroundAll = memoize((tracer: Tracer): Trace[] => writing(hooksOfApp(tracer), tracer));

/** The libraries whose middleware may write, which is not followed. */
export const recordingLibraries = memoize((tracer: Tracer): string[] => {
  const names = hooksOfApp(tracer).flatMap((hook) =>
    hook?.kind === 'class' ? libraryBases(hook) : hook ? libraryName(hook) : [],
  );
  return [...new Set(names.filter((name) => mayRecordRequests(name, tracer.resolver)).map(packageOf))];
});

const hooksOfApp = memoize(({ resolver }: Tracer): (Value | undefined)[] => {
  return [
    ...textsOf(resolver.setting('MIDDLEWARE')).map((path) => resolver.importDotted(path)),
    ...hooksNamed(OF_APP, resolver.made),
    ...resolver.callsOf('middleware').flatMap(({ calls }) => calls.map(({ args }) => args[0])),
    ...resolver.callsOf('add_middleware').map((call) => argument(call, 'dispatch', -1) ?? call.args[0]),
  ];
});

const writing = (hooks: (Value | undefined)[], tracer: Tracer): Trace[] =>
  hooks
    .flatMap((hook) => {
      if (hook?.kind !== 'class') return hook?.kind === 'function' ? tracer.trace(hook) : [];
      const methods = MIDDLEWARE_METHODS.flatMap((name) => methodOf(hook, name) ?? []);
      return methods.map((method) => tracer.trace(method, tracer.selfFor(method, hook)));
    })
    .filter(mayWrite);
