import type { Templates } from '../framework/templates.ts';
import type { Codebase } from '../php/codebase.ts';
import { attributesNamed, callsIn, stringOf } from '../php/walk.ts';
import type { Component } from './components.ts';

/** The template around a component that is a whole page. `configured` is the one in config/livewire.php. */
export function layoutOf(
  codebase: Codebase,
  templates: Templates,
  { class: declared }: Component,
  configured?: string,
) {
  const render = codebase.method(declared, 'render')?.declaration;
  const [stated] = [
    ...callsIn(render?.body).filter(({ name }) => name === 'layout' || name === 'extends'),
    ...(render ? attributesNamed(render, 'Layout') : []),
    ...codebase.lineage(declared).flatMap(({ declaration }) => attributesNamed(declaration, 'Layout')),
  ];
  const names = stated ? [stringOf(stated.args[0])] : [configured, 'components.layouts.app', 'layouts.app'];
  return names.flatMap((name) => (name && templates.find(name)) || [])[0];
}
