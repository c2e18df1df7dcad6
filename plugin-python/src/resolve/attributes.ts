import { posix } from 'node:path';
import { invoke } from './calls.ts';
import { inherited, isA, isDecorated, isProperty } from './classes.ts';
import { readSettingsField } from './environment.ts';
import { type Frame, newFrame } from './frame.ts';
import type { Resolver } from './resolver.ts';
import {
  type Class,
  type Constant,
  constant,
  dict,
  library,
  list,
  type Made,
  shortName,
  UNKNOWN,
  type Value,
} from './values.ts';

export const FASTAPI_APP = /^(fastapi|starlette)\b.*\.(FastAPI|Starlette)$/;
export const FLASK_APP = /^(flask|quart|apiflask)\b.*\.(Flask|Quart|APIFlask)$/;

export function attribute(owner: Value, name: string, resolver: Resolver, frame?: Frame): Value {
  switch (owner.kind) {
    case 'module': {
      const own = owner.scope.own(name);
      if (own) return own;
      const submodule = resolver.sources.index.join(owner.path, name);
      if (resolver.sources.index.has(submodule)) return resolver.moduleAt(submodule);
      return owner.scope.starred ? library(`${owner.scope.starred}.${name}`) : UNKNOWN;
    }
    case 'library':
      return (
        (owner.name === 'django.conf.settings' && resolver.setting(name)) || library(`${owner.name}.${name}`, name)
      );
    case 'class':
      return classAttribute(owner, owner, name, frame);
    case 'made':
      return instanceAttribute(owner, name, resolver, frame);
    case 'generic':
      return attribute(owner.base, name, resolver, frame);
    case 'constant':
      return constantAttribute(owner, name);
    case 'function':
      return name === '__name__' ? constant(owner.name) : UNKNOWN;
    case 'unknown':
      return UNKNOWN;
    default:
      return { kind: 'member', of: owner, name };
  }
}

function instanceAttribute(owner: Made, name: string, resolver: Resolver, frame?: Frame): Value {
  if (name === 'config' && !owner.attributes.has(name) && isA(owner, FLASK_APP)) owner.attributes.set(name, dict());
  const own = owner.attributes.get(name);
  if (own) return own;
  const { by } = owner;
  if (by.kind === 'library' && by.name === 'builtins.super') {
    const [after, self] = owner.args;
    const cls = self?.kind === 'made' ? self.by : self;
    return self && cls?.kind === 'class' && after?.kind === 'class'
      ? classAttribute(self, cls, name, frame, after)
      : UNKNOWN;
  }
  if (by.kind !== 'class') return { kind: 'member', of: owner, name };
  const value = classAttribute(owner, by, name, frame);
  const isField =
    isA(by, /\.BaseSettings$/) && by.lineage.some((base) => base.kind === 'class' && base.scope.declarations.has(name));
  return isField ? readSettingsField(by, name, value, resolver) : value;
}

function classAttribute(self: Value, cls: Class, name: string, frame?: Frame, after?: Class): Value {
  const value = inherited(cls, name, after);
  // A Django manager is bound to the model that it is read from.
  const isManager =
    value?.kind === 'made' &&
    (/Manager$|^(as_manager|from_queryset)$/.test(shortName(value)) || isA(value, /Manager$/));
  if (!value || (isManager && self.kind === 'class')) return { kind: 'member', of: self, name };
  if (value.kind !== 'function' || !value.owner || isDecorated(value, /^staticmethod$/)) return value;
  const isOnClass = isDecorated(value, /^(classmethod|classonlymethod|declared_attr|directive)$/);
  if (self.kind === 'class' && !isOnClass) return value;
  const bound = { ...value, self: isOnClass ? cls : self };
  return isProperty(value) ? invoke(bound, { args: [], kwargs: new Map() }, frame ?? newFrame(value.scope)) : bound;
}

/** Paths and enum members are held as their text. */
function constantAttribute(owner: Constant, name: string): Value {
  if (name === 'value') return owner;
  if (typeof owner.value !== 'string') return UNKNOWN;
  const path = owner.value;
  const up = (levels: number) => constant(posix.join(path, '../'.repeat(levels), '.'), owner.assumed);
  if (name === 'parent') return up(1);
  if (name === 'parents') return list(path.split('/').map((_, index) => up(index + 1)));
  return { kind: 'member', of: owner, name };
}
