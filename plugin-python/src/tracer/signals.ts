import type { Location } from 'webscope/plugin';
import { entityOf } from '../django/relations.ts';
import { memoize } from '../memoize.ts';
import { libraryName } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import { argument, itemsOf, library, locationOf, type Made, shortName, textOf, type Value } from '../resolve/values.ts';
import type { Entity } from '../schema/entity.ts';
import { FOREIGN, mapping, rowOf } from './shapes.ts';
import type { Given, Tracer } from './tracer.ts';
import type { Walk } from './walk.ts';

/** A function that is connected to one of Django's or Blinker's signals, or to an event of SQLAlchemy's. */
export interface Receiver extends Location {
  /** A library's signal by its name, and the project's own by identity. */
  signal: string | Value;
  sender?: Value;
  listener?: Value;
}

const CONNECTS = /^(receiver|listen(s_for)?|connect(_via)?)$/;
const EVENTS = {
  save: /^((pre|post)_save|(before|after)_(insert|update|flush|commit))$/,
  delete: /^((pre|post)_delete|(before|after)_(delete|flush|commit))$/,
  login: /^user_logged_in$/,
};

export const receiversOf = memoize((resolver: Resolver): Receiver[] =>
  resolver.made.filter((call) => CONNECTS.test(shortName(call))).flatMap(connectedBy),
);

function connectedBy(call: Made): Receiver[] {
  const { by, args } = call;
  if (by.kind === 'made') return [];
  const name = shortName(call);
  const decorated = call.calls[0]?.args[0];
  const connect = (signal: Value | undefined, sender: Value | undefined, listener: Value | undefined): Receiver[] =>
    signal
      ? [
          {
            ...locationOf(call),
            signal: textOf(signal) ?? (signal.kind === 'library' ? shortName(signal) : signal),
            sender,
            listener,
          },
        ]
      : [];
  if (name === 'receiver') {
    const signals = args[0]?.kind === 'list' ? itemsOf(args[0]) : [argument(call, 'signal', 0)];
    return signals.flatMap((signal) => connect(signal, call.kwargs.get('sender'), decorated));
  }
  if (/\bevent\.listen(s_for)?$/.test(libraryName(call))) return connect(args[1], args[0], args[2] ?? decorated);
  if (name !== 'connect' && name !== 'connect_via') return [];
  const signal: Value = by.kind === 'member' ? by.of : library(libraryName(by).replace(/\.\w+$/, ''));
  return name === 'connect'
    ? connect(signal, argument(call, 'sender', 1), argument(call, 'receiver', 0))
    : connect(signal, undefined, decorated);
}

/** Follows what listens to a model. */
export function fire(event: keyof typeof EVENTS, entity: Entity, walk: Walk): void {
  const row = rowOf(entity);
  const keywords = mapping();
  for (const name of ['instance', 'user']) keywords.entries.set(name, { shape: row, site: walk.at(entity) });
  keywords.entries.set('sender', { shape: { kind: 'model', entity }, site: walk.at(entity) });
  const given = { args: entity.label ? [] : [FOREIGN, FOREIGN, row], keywords };
  const heard = ({ signal, sender }: Receiver) =>
    typeof signal === 'string' && EVENTS[event].test(signal) && isSentBy(sender, entity, walk.tracer);
  notify(heard, given, walk);
}

function isSentBy(sender: Value | undefined, entity: Entity, { schema }: Tracer): boolean {
  const label = textOf(sender)?.toLowerCase();
  if (label) return label === entity.label;
  // SQLAlchemy's listeners may be on a base class.
  if (sender?.kind === 'class')
    return (
      sender === entity.source ||
      (!entity.label && entity.source?.kind === 'class' && entity.source.lineage.includes(sender))
    );
  return sender?.kind !== 'unknown' && (entityOf(sender, schema) ?? entity) === entity;
}

export function notify(isHeard: (receiver: Receiver) => boolean, given: Given, { tracer, trace }: Walk): void {
  for (const { listener } of receiversOf(tracer.resolver).filter(isHeard)) {
    if (listener?.kind !== 'function') continue;
    trace.calls.add(tracer.trace(listener, listener.self && tracer.shapeOf(listener.self), given));
  }
}
