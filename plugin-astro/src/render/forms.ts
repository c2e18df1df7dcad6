import type { Gap, Location } from 'webscope/plugin';
import {
  exactly,
  isBlank,
  type Machine,
  member,
  noteRequest,
  type Source,
  text,
  truthOf,
  type Value,
} from 'webscope/script';
import { lineAt } from '../compilers/markup.ts';
import type { Finding, FormField, Page } from '../site/page.ts';

export function fieldOf(machine: Machine, tag: string, props: Value): FormField[] {
  const written = (name: string) => exactly(member(machine, props, name));
  const type = tag === 'input' ? (written('type') ?? 'text') : tag;
  if (/^(submit|reset|button)$/.test(type)) return [];
  const required = written('required') === '' || truthOf(member(machine, props, 'required')) === true;
  return [{ name: written('name') || written('id') || undefined, type, required }];
}

/** Nothing is sent for a form that names neither a URL nor POST: a script handles it, or it reloads the page. */
export function submit(machine: Machine, props: Value, page: string, at: Location): void {
  const [action, method] = [member(machine, props, 'action'), member(machine, props, 'method')];
  const verb = exactly(method)?.toUpperCase();
  if (verb === 'DIALOG' || (action.kind === 'thing' && action.closure)) return;
  const url = machine.paths.each(action, (one) => (isBlank(one) && verb === 'POST' ? text(page) : one));
  noteRequest(machine, { method, url, at });
}

/** Forms that name no target, on a page where no script was seen to send anything for them. */
export function unaimedForms({ findings, gaps }: Page): Gap[] {
  const sendsFor = ({ within }: Finding) =>
    findings.some((other) => other.kind === 'request' && other.inBrowser && (other.within === within || !other.within));
  return findings
    .filter((form) => form.kind === 'form' && !form.request && !sendsFor(form))
    .filter((form) => !gaps.some(({ file }) => file === form.file))
    .map(({ file, line }) => ({ file, line, reason: 'forms with no known target', unread: true }));
}

/** The form in a Vue or Svelte island, whose template is not read. */
export function unreadForms({ file, text }: Source): Gap[] {
  const start = text.indexOf('<form');
  return start < 0
    ? []
    : [{ file, line: lineAt(text, start), reason: 'forms in Vue and Svelte templates', unread: true }];
}
