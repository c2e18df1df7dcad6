// What happened to one value on its way to its column.
import { at, isPasswordHash, isSecretName, type Rule } from 'webscope/plugin';
import type { LiveColumn } from '../catalog/catalog.ts';
import type { TableRow } from '../changes/watch.ts';
import { showCell, showSome } from '../show/cells.ts';
import { isSecretCell } from '../show/secrets.ts';
import type { App } from './app.ts';
import { type Claim, isInLine, nameOf } from './claims.ts';
import { keepsWhole, mayHide } from './documents.ts';
import { type Finding, nameRow } from './finding.ts';
import type { Placement } from './place.ts';
import { pointsAt } from './related.ts';
import { namesTrail } from './roles.ts';
import { isEmpty, isIndex } from './sent.ts';
import { holds, isColumnOf, type Slot, slotsOf } from './slots.ts';
import { zoneHours } from './times.ts';
import {
  decimalsOf,
  holdsWithin,
  isBlank,
  isCut,
  isRounded,
  isTelling,
  textOf,
  tidying,
  truthOf,
  unquoted,
} from './values.ts';

export interface Scene {
  app: App;
  /** The rules that the handler applies. */
  rules: Rule[];
  own: TableRow;
  /** The column that a rule, or an earlier save of this record, gives a value. */
  knownColumn(claim: Claim): LiveColumn | undefined;
  /** The logs, revisions and the like that were written meanwhile. */
  trails: TableRow[];
  /** The own row's empty columns that no field answers to. */
  vacant: string[];
}

/** These casts keep a value's meaning, so they do not explain a column that holds another. */
const PLAIN_CAST =
  /^(bool|int|float|double|real|decimal|string|date|immutable_|timestamp|array|json|object|collection)/;
const CIPHERTEXT = /^[\w+/=\\$:.-]{40,}$/;

export const ruleFor = (rules: Rule[], { path }: Claim): Rule | undefined =>
  rules.find(({ field }) => field === path.map((step) => (isIndex(step) ? '*' : step)).join('.'));

const lengthOf = (text: string) => [...text].length;

const isSecretClaim = (claim: Claim) => claim.kind === 'secret' || [nameOf(claim), claim.label].some(isSecretName);

function describeValue(claim: Claim, isSecret = isSecretClaim(claim)): string {
  const text = claim.value === null ? null : textOf(claim.value);
  const verb = { entered: 'entered', given: 'sent', sent: 'sent', there: 'the form had' }[claim.source];
  return `${verb} ${showCell(text, { isSecret, width: 40 })}`;
}

const trailWith = ({ trails }: Scene, { value, kind }: Claim) =>
  isTelling(value) && kind !== 'secret'
    ? trails.find(({ after }) => [...(after?.values() ?? [])].some((cell) => cell && holdsWithin(cell, textOf(value))))
    : undefined;

/** The reopened form settles whether a document is where the app keeps the value. */
function inDocument(claim: Claim, { row, column }: Slot, is: 'is' | 'may be', beside = ''): Finding {
  const { label } = claim;
  const document = `${row.table.name}.${column.name}`;
  return {
    level: 'doubt',
    kind: 'absent',
    subject: `${document} ${label}`,
    text: `not compared ${label}: ${describeValue(claim)}, which ${is} inside ${document}${beside}`,
    ifShown: { label, note: `kept in ${document}` },
  };
}

/** A choice may only narrow another: an item has a model, and only the model has a category. */
function isKeptByParent({ app: { links }, own }: Scene, claim: Claim): boolean {
  const parents = links.flatMap(({ child, column, parent }) =>
    child === own.table && own.after?.get(column.name) ? parent : [],
  );
  return links.some(
    ({ child, column }) =>
      parents.includes(child) && [nameOf(claim), claim.label].some((name) => isColumnOf(name, child, column)),
  );
}

/** A value that no cell holds, and that no column is named for. */
export function judgeMissing(scene: Scene, claim: Claim): Finding | undefined {
  const { label, value, source, kind } = claim;
  if (isEmpty(value) || value === false || source === 'there') return undefined;
  const subject = `${scene.own.table.name} ${label}`;
  if (source === 'sent' && !isTelling(value)) return { level: 'note', subject, text: `${label}: in no column` };
  const trail = trailWith(scene, claim);
  if (trail && namesTrail(label)) return { level: 'note', subject, text: `${label}: kept in ${trail.table.name}` };
  const hiding = claim.isUnsent ? undefined : mayHide(scene.own, claim);
  if (hiding) return inDocument(claim, hiding, 'may be');
  const where = claim.isUnsent
    ? 'the page never sent it'
    : `it is ${trail ? `only in ${trail.table.name}` : 'in no column'}`;
  const vacant =
    scene.vacant.length > 0 && !isInLine(claim) ? `; empty in ${nameRow(scene.own)}: ${showSome(scene.vacant, 4)}` : '';
  const detail = `${label}: ${describeValue(claim)}, and ${where}${vacant}`;
  const ifShown = trail ? undefined : { label, note: 'in no column as entered' };
  // A tick may be an order, such as "Send a welcome mail", and a page sends more than data.
  const isMasked = kind === 'secret' && !/pass/i.test(`${label} ${nameOf(claim)}`);
  const narrows = kind === 'choice' && isKeptByParent(scene, claim);
  const isOpen =
    narrows ||
    source === 'sent' ||
    claim.isGuess ||
    kind === 'toggle' ||
    isMasked ||
    (scene.app.watch.lost.size > 0 && !claim.isUnsent);
  return isOpen
    ? {
        level: 'doubt',
        kind: 'absent',
        subject,
        text: `not found ${detail}. If it is not meant to be stored, list it under accept`,
        ifShown,
      }
    : { level: 'defect', kind: 'absent', subject, text: `dropped ${detail}`, ifShown };
}

/** Nothing when it arrived as it was entered. */
export function judgePlaced(scene: Scene, claim: Claim, { slot, fit }: Placement): Finding | undefined {
  const { app } = scene;
  const { row, column, cell, isNew } = slot;
  const { label, kind } = claim;
  const subject = `${row.table.name}.${column.name}`;
  const text = textOf(claim.value);
  const isSecret = isSecretClaim(claim) || isSecretCell(row.table, row.after, column);
  const stored = showCell(cell, { isSecret, width: 40 });
  const values = `${describeValue(claim, isSecret)}, stored ${stored}`;
  const note = (words: string): Finding => ({ level: 'note', subject, text: `${label}: ${words}` });
  const found = (word: string, detail: string): Finding => ({
    level: 'defect',
    subject,
    text: `${word} ${label} → ${subject}: ${detail}`,
  });
  const absent = (word: string, detail: string): Finding => ({ ...found(word, detail), kind: 'absent' });
  const unlessShown = (finding: Finding): Finding => ({ ...finding, ifShown: { label, note: `stored as ${stored}` } });
  const limits = declaredLimits(app, slot);
  const isOverScale = kind === 'text' && limits.scale !== undefined && decimalsOf(text) > limits.scale;

  if (fit === 'part') return undefined;
  if (fit === 'holds') {
    if (app.database.connection.engine !== 'sqlite') return undefined;
    if (isOverScale) return note(`kept only by SQLite, as ${limits.type} is rounded elsewhere`);
    return lengthOf(cell ?? '') > (limits.length ?? Infinity)
      ? note(`kept only by SQLite, as it is too long for ${limits.type}`)
      : undefined;
  }

  const isUntouched = row.before ? !isNew : cell === (column.default ?? null);
  const obstacle = obstacleTo(scene, claim, slot);
  // Only its name ties the column to the field, and the row has another place for the value.
  const besideDocument = (): Finding | undefined => {
    const isKey = row.table.key.includes(column);
    if (claim.isUnsent || (scene.knownColumn(claim) === column && !isKey)) return undefined;
    const keeping = slotsOf(scene.own).find((other) => other.column !== column && keepsWhole(claim, other));
    const document = keeping ?? (isKey ? mayHide(scene.own, claim) : undefined);
    if (!document) return undefined;
    const finding = inDocument(claim, document, keeping ? 'is' : 'may be', `, while ${subject} holds ${stored}`);
    return isBlank(cell) ? { ...finding, ifShown: undefined } : finding;
  };
  const dropped = () => {
    const detail = `${cell === null ? describeValue(claim, isSecret) : values}${obstacle}`;
    const draft = row.before && isUntouched && trailWith(scene, claim);
    if (draft && pointsAt(app, scene.own, draft))
      return {
        ...absent('not found', `${detail}; it is in ${nameRow(draft)}, as a draft would be`),
        level: 'doubt' as const,
      };
    const finding = absent('dropped', detail);
    return besideDocument() ?? (fit === 'guessed' && !trailWith(scene, claim) ? unlessShown(finding) : finding);
  };
  // A page sends back what it was given, such as a total that the server works out anew.
  if (
    claim.source === 'sent' &&
    row.before &&
    holds(claim, { cell: row.before.get(column.name) ?? null, column }) &&
    !isBlank(cell)
  )
    return undefined;
  if (isEmpty(claim.value)) {
    if (kind === 'secret' || fit === 'guessed' || truthOf(cell) === false) return undefined;
    return row.before && isUntouched ? dropped() : note(`was empty, and got ${stored}`);
  }
  if (kind === 'secret') {
    if (isBlank(cell) || (row.before && !isNew)) return absent('dropped', `it did not change${obstacle}`);
    if (isPasswordHash(cell ?? '') || CIPHERTEXT.test(cell ?? '')) return note('hashed');
    return note(
      `secret, so not compared${/pass/i.test(column.name) ? ', but it is not stored as a password hash' : ''}`,
    );
  }
  if (column.kind === 'number' && kind === 'text' && !/\d/.test(text) && (isBlank(cell) || cell === '0'))
    return { ...found('not compared', `${values}, but the column takes only numbers. Enter one`), level: 'doubt' };
  if (cell === null || isBlank(cell)) return dropped();
  // A tick is often kept as the time at which it was set.
  if (kind === 'toggle' && claim.value === (truthOf(cell) ?? true) && (isNew || column.kind === 'time'))
    return undefined;

  const tidied = tidying(text, cell, column);
  if (tidied) return note(tidied);
  const hours =
    column.type === 'date'
      ? undefined
      : claim.spellings
          .flat()
          .map((one) => zoneHours(textOf(one), cell))
          .find((one) => one !== undefined);
  if (hours !== undefined) return hours === 0 ? undefined : note(`moved by ${hours} h, as a time zone would`);
  const isMarkup = kind === 'richtext' || /^[<{[]/.test(cell);
  if (isMarkup && holdsWithin(cell, text)) return undefined;
  const cast = app.models.find(({ table }) => table === row.table.appName)?.casts?.[column.name];
  if (cast && !PLAIN_CAST.test(cast) && !isUntouched && !isCut(text, cell)) return note(`cast by ${cast}`);

  if (kind === 'text' && isRounded(text, cell) && (isOverScale || !isUntouched))
    return found('rounded', `${values}${isOverScale ? ` by ${limits.type}` : ''}`);
  const fillsColumn = lengthOf(cell) === limits.length;
  const start = unquoted(cell);
  const whole = claim.spellings
    .flat()
    .map((one) => (start === cell ? textOf(one) : unquoted(textOf(one))))
    .findLast((one) => isCut(one, start));
  if (whole && !['number', 'time'].includes(column.kind) && (fillsColumn || !isUntouched))
    return found(
      'cut',
      `${lengthOf(start)} of ${lengthOf(whole)} characters stored${fillsColumn ? ` in ${limits.type}` : ''}`,
    );
  const isScaled =
    Number(text) !== 0 && [100, 1000, 1e6].some((factor) => Math.round(Number(text) * factor) === Number(cell));
  const isUnknownOption = kind === 'choice' && claim.spellings.flat().length === 1;
  if (isScaled || isUnknownOption || (!isUntouched && CIPHERTEXT.test(cell)))
    return unlessShown({ ...found('not compared', `${values}, which may be an encoding`), level: 'doubt' });
  if (isUntouched || kind === 'toggle' || cell === '0') return dropped();
  return besideDocument() ?? unlessShown(found('altered', values));
}

/** SQLite may not know them, so the code's word comes second. */
function declaredLimits({ declared }: App, { row, column }: Slot): { type: string; length?: number; scale?: number } {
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

/** What in the page or the code would keep the value from its column. */
function obstacleTo({ app, rules }: Scene, claim: Claim, { row, column }: Slot): string {
  if (claim.isUnsent && !isEmpty(claim.value)) return '; the page never sent it';
  const model = app.models.find(({ table }) => table === row.table.appName);
  if (model?.assignable) {
    const { assignable } = model;
    const isAssignable =
      'only' in assignable
        ? assignable.only.includes(column.name)
        : !assignable.except.some((name) => [column.name, '*'].includes(name));
    if (!isAssignable) return `; not mass-assignable in ${at(model)}`;
  }
  const [anyRule] = rules;
  return anyRule && claim.path.length > 0 && !ruleFor(rules, claim) ? `; it has no rule in ${anyRule.file}` : '';
}
