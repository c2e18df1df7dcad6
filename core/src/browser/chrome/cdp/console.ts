import type { Protocol } from 'devtools-protocol';
import type { Session } from '../connection.ts';
import type { Journal } from '../journal.ts';

const LONGEST_MESSAGE = 2000;

/** Writes warnings and errors to the journal. */
export function watchConsole(session: Session, journal: Journal): Promise<unknown> {
  const add = (level: 'error' | 'warning', source: 'script' | 'browser' | 'network', text: string) =>
    journal.add({ kind: 'console', level, source, text: text.slice(0, LONGEST_MESSAGE) });
  session.on('Runtime.consoleAPICalled', ({ type, args }) => {
    if (type === 'error' || type === 'assert' || type === 'warning')
      add(type === 'warning' ? type : 'error', 'script', format(args));
  });
  session.on('Runtime.exceptionThrown', ({ exceptionDetails }) =>
    add('error', 'script', `Uncaught ${thrownText(exceptionDetails)}`),
  );
  session.on('Log.entryAdded', ({ entry: { level, source, text } }) => {
    if (level === 'error' || level === 'warning') add(level, source === 'network' ? source : 'browser', text);
  });
  return session.send('Log.enable');
}

export const thrownText = ({ exception, text }: Protocol.Runtime.ExceptionDetails): string =>
  exception ? show(exception) : text;

function format(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = '', ...rest] = args.map(show);
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    const value = rest.shift() ?? mark;
    return mark === '%c' ? '' : value;
  });
  return [filled, ...rest].join(' ');
}

function show({ value, description, preview, subtype, type }: Protocol.Runtime.RemoteObject): string {
  if (preview && subtype !== 'error')
    return `{${preview.properties.map(({ name, value }) => `${name}: ${value}`).join(', ')}}`;
  return String(value ?? description ?? type);
}
