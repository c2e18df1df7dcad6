// Every Livewire request goes to one address, with each component's whole state in it and in its reply.
import type { Operation, RawRequest, RequestHooks } from 'webscope/plugin';

interface Call {
  method: string;
  params?: unknown[];
}

interface Commit {
  snapshot: string;
  updates?: Record<string, unknown>;
  calls?: Call[];
  effects?: Record<string, unknown>;
}

/** These only draw the component again. */
const REDRAWS = ['$refresh', '$commit', '__lazyLoad'];

export const livewireRequests: RequestHooks = {
  operationOf: livewireOperation,
  // `/livewire-bf7b6433/update` comes from the app's key.
  perMachine: /(?<=\/livewire-)[\da-f]{8}(?=\/)/,
};

function livewireOperation({ headers, sent }: RawRequest): Operation | undefined {
  const commits = 'x-livewire' in headers ? commitsIn(sent) : [];
  if (commits.length === 0) return undefined;
  const acting = commits.filter(
    ({ updates = {}, calls = [] }) =>
      Object.keys(updates).length > 0 || calls.some(({ method }) => !REDRAWS.includes(method)),
  );
  return {
    name: (acting.length > 0 ? acting : commits).flatMap(namesOf).join('+'),
    isRead: acting.length === 0,
    shown: commits.map((commit) => ({
      component: memoOf(commit).name,
      updates: commit.updates,
      calls: commit.calls?.map(({ method, params }) => ({ method, params })),
    })),
    shownReply(reply) {
      const results = commitsIn(reply).map((commit) => {
        const { redirect, returns, dispatches } = commit.effects ?? {};
        const { name, errors = {} } = memoOf(commit);
        const refused = Object.keys(errors).length > 0 ? errors : undefined;
        return { component: name, errors: refused, redirect, returns, dispatches };
      });
      return results.length > 0 ? results : undefined;
    },
  };
}

function commitsIn(body: unknown): Commit[] {
  const { components } = Object(body);
  return Array.isArray(components) ? components.filter((commit) => typeof commit?.snapshot === 'string') : [];
}

const memoOf = ({ snapshot }: Commit): { name: string; errors?: object } => JSON.parse(snapshot).memo;

/** `EditOrder.save`, or `EditOrder.$set` when it only sends a field's value. */
function namesOf(commit: Commit): string[] {
  const component = memoOf(commit).name.split(/[\\.]/).at(-1);
  const methods = commit.calls?.map((call) => nameOfCall(commit, call)) ?? [];
  const implied = Object.keys(commit.updates ?? {}).length > 0 ? '$set' : '$refresh';
  return (methods.length > 0 ? methods : [implied]).map((method) => `${component}.${method}`);
}

/**
 * Filament opens every action with one method, which gives `mountAction(delete)`, and confirms it with another, which
 * gives `delete`. A bulk action shares its name with a row's, so it keeps the method's.
 */
function nameOfCall({ snapshot }: Commit, { method, params: [opened, , context] = [] }: Call): string {
  if (/^mount(Table)?Action$/.test(method))
    return typeof opened === 'string' && !Object(context).bulk ? `${method}(${opened})` : method;
  const kind = /^callMounted((Table)?Action)$/.exec(method)?.[1];
  const stack = kind && plain(JSON.parse(snapshot).data?.[`mounted${kind}s`]);
  const last = Array.isArray(stack) ? plain(stack.at(-1)) : undefined;
  // Filament 3 keeps only the names.
  const action = typeof last === 'string' ? { name: last } : Object(last);
  return typeof action.name === 'string' && !Object(plain(action.context)).bulk ? action.name : method;
}

/** A snapshot holds each PHP array as `[value, {"s": "arr"}]`. */
const plain = (value: unknown): unknown => (Array.isArray(value) && value[1]?.s === 'arr' ? value[0] : value);
