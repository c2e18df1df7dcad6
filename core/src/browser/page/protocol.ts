// What Node and the page say to each other. Both sides compile this file, so it names no DOM type.
import type { Flaw, Link } from './audit/findings.ts';
import type { Queried } from './layout/blocks.ts';

/** An element, as `frame:number`. It is never reused. */
export type Ref = string;

export type Click = 'click' | 'double' | 'right';

export interface Point {
  x: number;
  y: number;
}

export type FieldValue = string | boolean | string[];

export type FieldKind =
  | 'text'
  | 'textarea'
  | 'richtext'
  | 'password'
  | 'email'
  | 'url'
  | 'tel'
  | 'search'
  | 'number'
  | 'date'
  | 'time'
  | 'datetime-local'
  | 'month'
  | 'week'
  | 'color'
  | 'file'
  | 'select'
  | 'multiselect'
  | 'autocomplete'
  | 'tags'
  | 'checkbox'
  | 'checkboxes'
  | 'switch'
  | 'radio'
  | 'slider';

export interface Field {
  ref: Ref;
  /** `#N` for a nameless one. */
  label: string;
  /** The `name` attribute. */
  name?: string;
  kind: FieldKind;
  /** A password's is masked. */
  value: FieldValue;
  required: boolean;
  locked: boolean;
  limits: Partial<Record<'minlength' | 'maxlength' | 'min' | 'max' | 'step' | 'pattern', string>>;
  /** Known without opening the field: those of native selects, radio groups and checkbox groups. */
  options?: string[];
  error?: string;
  placeholder?: string;
  /** The decimal mark that its example, its value or the page's language suggests. */
  decimalMark?: '.' | ',';
  /** The browser itself reads the number, always with a point. */
  isNativeNumber?: boolean;
  /** It asks for a keypad, or is only a few characters wide. */
  isForDigits?: boolean;
  /** A code editor. Its value is the lines that it has drawn, which of a long text are those in view. */
  isCode?: boolean;
  /** An outline runs around more than the input, so there is room for chips. */
  isFramed?: boolean;
  /** How a value gets in: typed, assigned to a native picker, chosen from a popup, clicked, or typed part by part. */
  entry: 'typed' | 'assigned' | 'popup' | 'searchable' | 'clicked' | 'arrows' | 'segments' | 'boxes' | 'chips';
}

/** What a form would send for a field. */
export interface HeldValue extends Pick<Field, 'ref' | 'label' | 'name' | 'kind' | 'value'> {
  ids?: string[];
  purpose?: 'search' | 'confirmation';
  form: Ref;
  /** The path that its form is sent to, if the form says. */
  sentTo?: string;
  /** Its form has a hidden `id` that is empty, as a new record's is. */
  lacksId?: boolean;
  /** Made-up text does not belong in it: it is a decoy for robots and password managers, or suggests other records. */
  isNotForText?: boolean;
  /** It is for one more item of a list in the form, and counts only once the Add beside it is pressed. */
  isForItem?: boolean;
}

export interface Control {
  ref: Ref;
  /** Its text or accessible name; empty when it has neither. */
  name: string;
  icon?: string;
  /** A plus is drawn beside its words, as in "+ Customer". */
  hasPlus?: boolean;
  /** So is a pencil. */
  hasPencil?: boolean;
  /** It shows no words, whatever its name. */
  wordless?: boolean;
  role: 'button' | 'link' | 'tab' | 'item' | 'field' | 'text';
  disabled?: boolean;
  selected?: boolean;
  /** It says so, or shows a caret. */
  opensMenu?: boolean;
  /** It is in a menu, side bar or banner of the site, and not in the page's content. */
  inLayout?: boolean;
  /** It submits its form. */
  submits?: boolean;
  form?: Ref;
  /** That form has fields for a person to fill. */
  sendsFields?: boolean;
  /** One of them, which is no search box, has been typed in. */
  sendsTyped?: boolean;
  /** Where it leads or posts to, as far as the page says. It may hold secrets, so no answer shows it as it is. */
  address?: string;
  /** The text of its row. Rows get recycled, so the control is refused once this has changed. */
  row?: string;
}

export type Obstacle = 'disabled' | 'covered' | 'hidden';

/** Why no point hits a control. `problem` goes on from its name: "is disabled". */
export interface Missed {
  reason: Obstacle;
  problem: string;
}

export interface FormOutline {
  /** The nearest one above it, or else the page's title. */
  heading: string;
  action?: string;
  fields: (Field & { autocomplete: string })[];
  /** Those that follow its first field. */
  controls: Control[];
}

export interface Row {
  ref: Ref;
  cells: string[];
  controls: Control[];
  /** The box that selects it. */
  tick?: Control;
  /** That box is ticked, and no other row's. */
  isOnlyTicked?: boolean;
  /** Then also: the controls that stand with the list, in its form or under no heading of their own. */
  toolbar?: Ref[];
}

export interface FoundRow extends Row {
  /** What the record itself is called. */
  name: string;
  /** The heading over that name, unless it is a word such as "Name". "Customer" may head another record's name. */
  otherHeading?: string;
  /** The link or button around the sought text, or that text if a click on it can reach no other. */
  opener?: Control;
  /** Where in the page that text stands. A notice or a filter's chip with the same words stands elsewhere. */
  place: string;
  /** The names of the records beside it. */
  neighbours: string[];
}

/** What a list shows of the records that it has. */
export interface Listing {
  /** Its lines of text, by how often they occur. */
  once: string[];
  repeated: string[];
  names: string[];
  addresses: string[];
}

export interface Pager {
  /** The next page, or "Load more". */
  next?: Control;
  previous?: Control;
  /** The page in view has no control. */
  numbers: { number: number; control?: Control }[];
  /** A button under the list that might load more. */
  unknown?: Control;
}

export interface Table {
  ref: Ref;
  columns: string[];
  rowCount: number;
  /** The first few. */
  rows: Row[];
}

/** What a person sees: the topmost modal dialog, or else the page. */
export interface Snapshot {
  title: string;
  headings: string[];
  dialog?: Dialog;
  fields: Field[];
  /** Those outside table rows and fields. */
  controls: Control[];
  tables: Table[];
  notices: string[];
  /** The start of the text that is in no field, control or table. */
  text: string;
}

export interface Dialog {
  ref: Ref;
  title: string;
}

/** The little that is compared before and after a step. */
export interface Glance {
  dialogs: Dialog[];
  /** The items of open menus, lists and confirmation bubbles. */
  popup: string[];
  errors: { label: string; message: string }[];
  /** Red text that stands in or just above a form, and belongs to no field. */
  listedErrors: string[];
  /** Notices that only their look tells from other text. */
  banners: string[];
  /** The first lines of text that came and went since the mark, clocks aside. */
  came: string[];
  went: string[];
  /** A digest of the controls' values and states, and of the order of the text. */
  states: number;
  /** A service worker controls the page, and may send requests in its stead. */
  hasServiceWorker?: boolean;
}

export interface Query {
  target: string;
  /** Mere text is `pressable` when it is named in full, or the pointer treats it as a link. */
  among: 'controls' | 'pressable' | 'fields' | 'files' | 'anything';
  within?: Ref;
}

export interface Match extends Control {
  /** Lower is better; matches of equal rank are ambiguous. */
  rank: number;
  exact: boolean;
  behindDialog: boolean;
  /** Words that tell it from its namesakes. */
  place: string;
}

export interface Choice {
  ref: Ref;
  text: string;
  /** Its first line, when it has several. */
  title: string;
  selected: boolean;
  disabled: boolean;
}

export interface Choices {
  /** The open popup; missing for a group whose choices are always shown. */
  popup?: Ref;
  holdsFocus: boolean;
  multiple: boolean;
  choices: Choice[];
  /** The box inside the popup that narrows it. */
  search?: Ref;
  calendar?: Calendar;
}

export interface Calendar {
  /** Counted from the year 0. */
  month?: number;
  days: Choice[];
  /** With how far each turns it. */
  arrows: { ref: Ref; months: number }[];
  year?: { ref: Ref; isList: boolean };
  /** A select of the twelve months. */
  monthList?: Ref;
  /** The button that accepts the day. */
  done?: Ref;
}

/** A labelled field that is not on offer. With no toggle that shows it, it cannot be read. */
export interface Absent {
  label: string;
  toggle?: Pick<Control, 'ref' | 'name'>;
  /** It is required, and empty. */
  isWanting?: boolean;
}

/** The text is a whole cell, whole words of the row, any part of it, or a word in the address of one of its links. */
export type RowFit = 'cell' | 'words' | 'part' | 'link';

export interface RowsInView extends Pager {
  rows: FoundRow[];
  /** Of all rows, matching or not. */
  digest: number;
  /** Something inside the list, to scroll by. */
  list?: Ref;
}

export type Edit =
  /** Focuses it and selects what it holds. */
  | { do: 'focus' }
  | { do: 'blur' }
  /** Gives it the focus back, unless something else has that. */
  | { do: 'resume' }
  | { do: 'assign'; value: string }
  | { do: 'paste'; text: string }
  | { do: 'select'; options: string[] }
  /** Keeps the next Enter from submitting the form. */
  | { do: 'holdSubmit' }
  /** Keeps the next click from reaching anything else. */
  | { do: 'guardClick' };

export type Direction = 'up' | 'down' | 'left' | 'right' | 'top' | 'bottom';

/** What the page reports of its own accord. */
export type PageEvent =
  | { kind: 'notice'; text: string }
  | { kind: 'invalid'; label: string; message: string }
  | { kind: 'secret'; text: string };

/** Everything that Node can ask of a frame. */
export interface Primitives {
  snapshot(rows: number): Snapshot;
  /** `mark` makes this the state that the next glance is compared with. */
  glance(mark: boolean): Glance;
  /** The best matches; on a miss, the names on offer. */
  find(query: Query): { matches: Match[]; total: number; known: string[] };
  field(ref: Ref): Field;
  forms(): FormOutline[];
  /** The fields in the foreground, and those of `entered` that lie behind a dialog or in another tab of their form. */
  heldValues(entered: Ref[]): HeldValue[];
  /** Whether a field holds this text, which for a password only the page can tell. */
  holds(ref: Ref, text: string): boolean;
  /** What a field held before it was typed in; null if it has not been. */
  typedOver(ref: Ref): string | null;
  edit(ref: Ref, edit: Edit): Promise<void>;
  /** Whether the guarded click would have hit something else. */
  clickMissed(ref: Ref): boolean;
  /** The button that takes this value out of a field. */
  remover(ref: Ref, text: string): Ref | undefined;
  absentFields(): Absent[];
  /** The page is a preview, or is about to ask for its script. */
  isArriving(): boolean;
  /** The choices of a field, or of the menu that a control opened. */
  choices(ref: Ref): Choices;
  /** Scrolls to it, waits until it is still, and gives a point that hits it, or why there is none. */
  aim(ref: Ref, options: { row?: string; evenDisabled?: boolean }): Promise<Point | Missed>;
  /** The end of the target's column, when the target is only its heading. */
  dropZone(dragged: Ref, target: Ref): Point | undefined;
  /** Scrolls to it, and gives its middle, whatever covers it. */
  centre(ref: Ref): Point;
  /** Where a frame element's content starts; nothing when it is hidden or behind a dialog. */
  frameOrigin(ref: Ref): Point | undefined;
  /** `earlier` are lines that belong to other records. */
  rows(text: string, fit: RowFit, earlier: string[] | null): RowsInView;
  row(ref: Ref): Row;
  listing(): Listing;
  /** The label of the list's search box, if it has an empty one. */
  searchBox(): string | undefined;
  /** Scrolls what holds or lies in this element, or else the main view, by most of a screenful. */
  scroll(ref: Ref | null, direction: Direction): Promise<{ moved: boolean; percent: number }>;
  /** The visible text. */
  text(ref: Ref | null): string;
  /** The text that a caption stands for, such as the `dd` after a `dt`; else its own. */
  captioned(ref: Ref): string;
  /** Resolves once nothing has changed for `quietMs`; after `capMs`, to what is still going on. */
  quiet(quietMs: number, capMs: number): Promise<'quiet' | 'busy' | 'changing'>;
  /** Null when the selector matches nothing. The frame must have loaded `axe.js`. */
  audit(selector: string | null): Promise<Flaw[] | null>;
  /** Every link, shown or not. */
  links(): Link[];
  /** The frame's name and its content or that of one part, as JSON text: the protocol is slow to carry so many objects. */
  grid(part: string | null): string;
  /** The first words of the row that holds it. */
  record(ref: Ref): string;
  /** The visible text of an element or of the whole document, a line for each block. */
  lines(ref: Ref | null): string[];
  /** Null when the selector is not valid. */
  query(selector: string): Queried[] | null;
  /** Ends the watch on this document. */
  stop(): void;
}

/** Starts the message of an error about an element that has left the page. */
export const STALE = 'That element is gone';

export const NO_FOCUS = 'it does not take the focus';

export { MASK } from '../../api/secrets/names.ts';
