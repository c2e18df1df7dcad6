import { at, type Rule } from 'webscope/plugin';
import { showCell } from '../show/cells.ts';
import { isSecretName, maskHashes } from '../show/secrets.ts';
import type { App } from './app.ts';
import { isEmpty } from './sent.ts';
import { ruleFor, type Tie } from './tie.ts';
import { decimalsOf, holdsValue, isCut, isRounded, textOf, zoneHours } from './values.ts';

export interface Finding {
  /** What it is about. Only the first defect and the first note on a subject are reported. */
  subject: string;
  isDefect: boolean;
  text: string;
}

/** Forms send these back as they got them, and the server rightly ignores them. */
const BOOKKEEPING = /^(created|updated|modified)_?(at|on)$/i;
/** These casts keep a value's meaning, so they do not explain a column that stayed as it was. */
const PLAIN_CAST =
  /^(bool|int|float|double|real|decimal|string|date|immutable_|timestamp|array|json|object|collection)/;
const IS_MASKED = /^[*•]{3,}$/;

/** What happened to one value on its way to its column; nothing when it arrived as it was sent. */
export function judge(app: App, rules: Rule[], tie: Tie): Finding | undefined {
  const { field, row, column } = tie;
  if (BOOKKEEPING.test(column.name) || (row.table.key.includes(column) && column.default === 'auto')) return undefined;
  const subject = `${row.table.name}.${column.name}`;
  const stored = row.after?.get(column.name) ?? null;
  const sent = textOf(field.value);
  const isSecret = isSecretName(column.name) || isSecretName(field.name);
  const show = (cell: string | null) => showCell(cell, { isSecret, width: 40 });
  const values = `sent ${show(field.value === null ? null : sent)}, stored ${show(stored)}`;
  const note = (text: string) => ({ subject, isDefect: false, text: `${field.path} ${text}` });
  const defect = (kind: string, detail: string) => ({
    subject,
    isDefect: true,
    text: `${kind} ${field.path} → ${subject}: ${detail}`,
  });

  const limits = declaredLimits(app, tie);
  const isOverScale = limits.scale !== undefined && decimalsOf(sent) > limits.scale;
  const length = (text: string) => [...text].length;
  if (holdsValue(stored, field.value, column)) {
    if (app.database.connection.engine !== 'sqlite') return undefined;
    if (isOverScale) return note(`${show(sent)} is kept only by SQLite: ${limits.type} is rounded elsewhere`);
    return length(stored ?? '') > (limits.length ?? Infinity)
      ? note(`is kept only by SQLite: too long for ${limits.type}`)
      : undefined;
  }

  const normal = app.normal.values ?? [];
  const model = app.models.find(({ table }) => table === row.table.appName);
  const cast = model?.casts?.[column.name];
  const isUntouched = row.before ? row.before.get(column.name) === stored : stored === (column.default ?? null);
  const obstacle = obstacleTo(app, rules, tie);
  if (isEmpty(field.value)) {
    if (stored === null && normal.includes('emptyToNull')) return note('empty → NULL');
    // Leaving a password blank keeps it.
    if (isSecret && isUntouched) return undefined;
    if (stored !== null && !row.before && !row.isUnwatched) return note(`was empty, and got ${show(stored)}`);
  }
  if (stored === null)
    return isEmpty(field.value) ? defect('altered', values) : defect('dropped', `sent ${show(sent)}${obstacle}`);
  if (maskHashes(stored) !== stored && (normal.includes('hash') || cast)) {
    return isUntouched ? defect('dropped', `the hash did not change${obstacle}`) : note('hashed');
  }
  if (IS_MASKED.test(sent)) {
    const isBare = /pass/i.test(column.name) && maskHashes(stored) === stored;
    return note(`is secret, and was not compared${isBare ? ', but it is not stored as a password hash' : ''}`);
  }
  if (holdsValue(stored, sent.trim(), column))
    return normal.includes('trim') ? note('trimmed') : defect('altered', values);
  if (cast && !PLAIN_CAST.test(cast) && !(obstacle && isUntouched)) return note(`cast by ${cast}`);

  if (isRounded(sent, stored) && (isOverScale || !isUntouched)) {
    return defect('rounded', `${values}${isOverScale ? ` by ${limits.type}` : ''}`);
  }
  const fillsColumn = length(stored) === limits.length;
  if (column.kind !== 'number' && isCut(sent, stored) && (fillsColumn || !isUntouched)) {
    return defect(
      'cut',
      `${length(stored)} of ${length(sent)} characters stored${fillsColumn ? ` in ${limits.type}` : ''}`,
    );
  }
  if (isUntouched || (obstacle && row.isUnwatched)) return defect('dropped', values + obstacle);
  const hours = column.kind === 'time' && column.type !== 'date' ? zoneHours(sent, stored) : undefined;
  if (hours) return note(`moved by ${hours} h, as a time zone would`);
  return cast && !/^\d{4}-/.test(sent) && column.kind === 'time' ? note(`cast by ${cast}`) : defect('altered', values);
}

/** SQLite may not know them, so the code's word comes second. */
function declaredLimits({ declared }: App, { row, column }: Tie): { type: string; length?: number; scale?: number } {
  const [, first, second] = /\((\d+)(?:, ?(\d+))?\)/.exec(column.type) ?? [];
  if (first && column.kind === 'text') return { type: column.type, length: Number(first) };
  if (second) return { type: column.type, scale: Number(second) };
  if (/^\w*int(eger)?\b/.test(column.type)) return { type: column.type, scale: 0 };
  const inCode = declared
    .find(({ name }) => name === row.table.appName)
    ?.columns.find(({ name }) => name === column.name);
  const isUnbounded = ['varchar', 'numeric'].includes(column.type);
  return inCode && isUnbounded ? { ...inCode, type: inCode.declaredType } : { type: column.type };
}

/** What in the code would keep the value from its column. */
function obstacleTo({ models }: App, rules: Rule[], { field, row, column }: Tie): string {
  const model = models.find(({ table }) => table === row.table.appName);
  if (model?.assignable) {
    const { assignable } = model;
    const isAssignable =
      'only' in assignable
        ? assignable.only.includes(column.name)
        : !assignable.except.some((name) => [column.name, '*'].includes(name));
    if (!isAssignable) return `; not mass-assignable in ${at(model)}`;
  }
  const [anyRule] = rules;
  return anyRule && !ruleFor(rules, field) ? `; it has no rule in ${anyRule.file}` : '';
}
