/** Offsets into a template's text. */
export interface Span {
  start: number;
  end: number;
}

/** A piece of the template's own language, such as `{{ user.name }}` or `@if (…)`. */
export interface TemplateCode extends Span {
  /** It writes text into the page. */
  prints: boolean;
}

/** An opening tag. */
export interface MarkupElement extends Span {
  /** In lower case, as are the names of `attributes` apart from those that start with `:`. */
  tag: string;
  /** Where each one's value is. */
  attributes: Map<string, Span>;
  /** The form that it lies in or names; a form's is itself. */
  form?: MarkupForm;
  requests: MarkupRequest[];
}

/** From its opening tag to its closing one. */
export interface MarkupForm extends Span {
  /** The one that it spoofs with `_method`, else its own; `ANY` when that is computed. */
  method: string;
}

export interface MarkupRequest {
  method: string;
  /** Where its address is written. A form without one goes to its `page`, or to what is `unknown` if a script sends it. */
  target: Span | 'page' | 'unknown';
  /** A link that a person may follow. */
  link?: true;
}

const PRINTED = '~';
/** `form`, and components such as `x-form` and `c-ui.form`. */
const FORM = /^(\w+[-:].*)?form$/;
const HTMX = /^(?:data-)?hx-(get|post|put|patch|delete)$/;
const ONLY_ASKS = /^return\s+(window\.)?confirm\(/;
const HOLDS_BACK = /prevent|event\b|\bfalse\b|\(this\b|:action\b|submit=["'][\w.]+["']/;
const SCRIPT_SUBMITS = /^(@|x-on:|v-on:|on)submit\b|^:action$/;

/** The elements of a server's template, each with the requests that it makes as a form, a link or through htmx. */
export type ReadMarkup = (text: string, code: TemplateCode[]) => MarkupElement[];

/** Loads the HTML parser, which a server that reads no template does without. */
export async function markupReader(): Promise<ReadMarkup> {
  const { Tokenizer } = await import('htmlparser2');
  return (text, code) => {
    const html = mask(text, code);
    return withRequests(parseElements(html, Tokenizer), html);
  };
}

function withRequests(elements: MarkupElement[], html: string): MarkupElement[] {
  const textOf = ({ attributes }: MarkupElement, name: string): string | undefined => {
    const span = attributes.get(name);
    return span && html.slice(span.start, span.end).trim();
  };
  const methodIn = (element: MarkupElement, name: string): string | undefined =>
    textOf(element, name)
      ?.toUpperCase()
      .replace(/^(.*\W.*|)$/s, 'ANY');

  const forms = elements.filter(({ tag }) => FORM.test(tag));
  for (const element of elements) {
    const owner = textOf(element, 'form');
    if (owner) element.form = forms.find((form) => textOf(form, 'id') === owner)?.form;
    if (!element.form) continue;
    // A component has a default method of its own.
    if (FORM.test(element.tag))
      element.form.method = methodIn(element, 'method') ?? (element.tag === 'form' ? 'GET' : 'ANY');
    else if (textOf(element, 'name') === '_method') element.form.method = methodIn(element, 'value') ?? 'ANY';
  }
  for (const element of elements)
    element.requests = requestsOf(
      element,
      methodIn(element, 'formmethod'),
      ONLY_ASKS.test(textOf(element, 'onsubmit') ?? '') || letsSubmit(element, html),
    );
  return elements;
}

/** A form that posts, with a handler that is not seen to hold it back, such as one that shows a spinner. */
const letsSubmit = ({ tag, form, start, end }: MarkupElement, html: string): boolean =>
  tag === 'form' && form?.method === 'POST' && !HOLDS_BACK.test(html.slice(start, end));

function requestsOf(
  { tag, attributes, form }: MarkupElement,
  ownMethod: string | undefined,
  onlyAsks: boolean,
): MarkupRequest[] {
  const requests = [...attributes].flatMap(([name, target]): MarkupRequest[] => {
    const verb = HTMX.exec(name)?.[1];
    if (verb) return [{ method: verb.toUpperCase(), target }];
    if (name === 'href' && /^a$|[-:]/.test(tag)) return [{ method: 'GET', target, link: true }];
    const submits = name === 'formaction' || (name === 'action' && FORM.test(tag));
    return submits ? [{ method: ownMethod ?? form?.method ?? 'ANY', target }] : [];
  });
  const isScripted = !onlyAsks && [...attributes.keys()].some((name) => SCRIPT_SUBMITS.test(name));
  if (form?.method === 'DIALOG' && tag === 'form') return [];
  if (requests.length > 0 || !(tag === 'form' || isScripted)) return requests;
  const isPlain = !isScripted && attributes.has('method');
  return [isPlain ? { method: form?.method ?? 'ANY', target: 'page' } : { method: 'ANY', target: 'unknown' }];
}

/** Hides the code from the HTML parser, keeping every offset. */
function mask(text: string, code: TemplateCode[]): string {
  let masked = '';
  for (const { start, end, prints } of code)
    masked += text.slice(masked.length, start) + (prints ? PRINTED : ' ').repeat(end - start);
  return masked + text.slice(masked.length);
}

/** Tokens are enough, and a tree would mislead: the branches of a template each open and close tags. */
function parseElements(html: string, Tokenizer: typeof import('htmlparser2').Tokenizer): MarkupElement[] {
  const elements: MarkupElement[] = [];
  let element: MarkupElement;
  let form: MarkupForm | undefined;
  let outerForm: MarkupForm | undefined;
  let name = '';
  let value: Span | undefined;
  const ignore = () => {};
  const finish = (end: number) => {
    element.end = end + 1;
    elements.push(element);
  };
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname(start, end) {
        const tag = html.slice(start, end).toLowerCase();
        outerForm = form;
        if (FORM.test(tag)) form = { start: start - 1, end: html.length, method: 'GET' };
        element = { tag, start: start - 1, end, attributes: new Map(), form, requests: [] };
      },
      onattribname(start, end) {
        const written = html.slice(start, end);
        // As in `<form {{ attrs }}method="post">`.
        name = written.startsWith(':') ? written : written.replace(/^~+/, '').toLowerCase();
        value = undefined;
      },
      onattribdata(start, end) {
        value = { start: value?.start ?? start, end };
      },
      onattribend(_, end) {
        element.attributes.set(name, value ?? { start: end, end });
      },
      onopentagend: finish,
      onselfclosingtag(end) {
        finish(end);
        if (!form || form === outerForm) return;
        form.end = end;
        form = outerForm;
      },
      onclosetag(start, end) {
        if (!form || !FORM.test(html.slice(start, end).toLowerCase())) return;
        form.end = end;
        form = undefined;
      },
      onattribentity: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontext: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return elements;
}
