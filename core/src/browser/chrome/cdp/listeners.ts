import { LISTENS_EVENT } from '../../page/layout/blocks.ts';

/** Runs among the app's own scripts, with the console's functions: only there can its listeners be seen. */
export const REVEAL_LISTENERS = `(function reveal(root) {
  for (const element of root.querySelectorAll('*')) {
    if (element.shadowRoot) reveal(element.shadowRoot);
    if (element.matches('button, button *, a[href], a[href] *, input, select, option')) continue;
    const { click, mousedown, pointerdown } = getEventListeners(element);
    if (click || mousedown || pointerdown) element.dispatchEvent(new Event('${LISTENS_EVENT}', { composed: true }));
  }
})(document)`;
