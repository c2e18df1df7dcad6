// The screen's forms in outline: enough to tell which one signs in.
import { describeField, foregroundWidgets } from '../fields/describe.ts';
import { isShown } from '../looks.ts';
import type { FormOutline } from '../protocol.ts';
import { textOf } from '../text.ts';
import { all, closest } from '../tree.ts';
import { controlsIn, describeControl } from './controls.ts';
import { foreground, HEADING } from './layers.ts';

const MOST_FIELDS = 100;

const formOf = (element: Element) => (element as HTMLInputElement).form ?? closest(element, 'form');

/** The fields that are in no form element count as one form. */
export function forms(): FormOutline[] {
  const widgets = foregroundWidgets(document).slice(0, MOST_FIELDS);
  const inOrder = all('*', foreground());
  const controls = controlsIn(foreground());
  return [...new Set(widgets.map(formOf))].map((form) => {
    const fields = widgets.filter((widget) => formOf(widget) === form);
    const start = inOrder.indexOf(fields[0] as Element);
    const heading = inOrder.slice(0, start).findLast((element) => element.matches(HEADING) && isShown(element));
    return {
      heading: heading ? textOf(heading) : document.title,
      action: URL.parse(form?.getAttribute('action') ?? '', document.baseURI)?.href,
      fields: fields.map((widget) => ({
        ...describeField(widget),
        autocomplete: widget.getAttribute('autocomplete') ?? '',
      })),
      controls: controls
        .filter((control) => formOf(control) === form && inOrder.indexOf(control) > start)
        .map(describeControl),
    };
  });
}
