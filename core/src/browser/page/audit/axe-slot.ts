// Where the page script finds axe-core, which is bundled and loaded apart from it.
import type Axe from 'axe-core';

const SLOT = Symbol.for('webscope.axe');
const world = globalThis as { [SLOT]?: typeof Axe };

export function keepAxe(axe: typeof Axe): void {
  world[SLOT] ??= axe;
}

export function loadedAxe(): typeof Axe {
  const axe = world[SLOT];
  if (!axe) throw new Error('The page was replaced during the audit. Try again.');
  return axe;
}
