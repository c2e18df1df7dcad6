// What fields held before anyone typed in them, which tells whose record a form shows.

type Box = HTMLInputElement | HTMLTextAreaElement;

const edits = new WeakMap<Element, { before: string; after?: string }>();

function boxOf(event: Event): Box | undefined {
  const [target] = event.composedPath();
  const isBox = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  return isBox && target.type !== 'password' ? target : undefined;
}

export function noteTyping(options: AddEventListenerOptions): void {
  const before = (event: Event) => {
    const box = boxOf(event);
    // A form that is used again has had another record put into it since.
    if (box && edits.get(box)?.after !== box.value) edits.set(box, { before: box.value });
  };
  const after = (event: Event) => {
    const box = boxOf(event);
    const edit = box && edits.get(box);
    if (edit) edit.after = box.value;
  };
  addEventListener('beforeinput', before, options);
  addEventListener('input', after, options);
}

export function typedOver(widget: Element): string | null {
  const edit = edits.get(widget);
  const { value } = widget as Box;
  return edit ? (edit.after === value ? edit.before : value) : null;
}
