// Tells a sign-in form from the others that ask for a password.
import type { Page } from '../../chrome/page.ts';
import type { Control, Field, FormOutline } from '../../page/protocol.ts';
import { type Meaning, means, meansOnly, mentions, wordsIn } from '../../page/vocabulary/index.ts';

const MOST_TYPED_FIELDS = 4;
const NAMING_KINDS = ['text', 'email', 'tel', 'number'];
const OTHER_JOBS: Meaning[] = ['signUp', 'create', 'save', 'update', 'change', 'destroy', 'setPassword'];

export interface SignInForm {
  /** One of the two is missing where the app asks for them one after the other. */
  user?: Field;
  password?: Field;
  /** With none, Enter sends it. */
  button?: Control;
  /** What else it requires, such as a company or a code. */
  unanswered: Field[];
  action?: string;
}

/** `/users/sign_in`, `/login.php` and `/#/login`, but not `/login-history`. */
export function isSignInPath(address: string): boolean {
  const { pathname, hash } = new URL(address, 'http://localhost');
  const last = `${pathname}/${hash.slice(1).split('?')[0]}`.split('/').findLast(Boolean) ?? '';
  const words = wordsIn(last.replace(/\.\w+$/, ''));
  return [1, 2].some((count) => meansOnly(words.slice(-count).join(' '), 'signIn'));
}

/** The sign-in form in the main frame. With `isExpected`, the app has led here, so the form need not say what it is. */
export async function signInFormOn(page: Page, isExpected: boolean): Promise<SignInForm | undefined> {
  const found = (await page.ask('forms')).flatMap((form) => asSignInForm(form, page.url, isExpected) ?? []);
  return found.find(({ password }) => password) ?? found[0];
}

function asSignInForm(form: FormOutline, url: string, isExpected: boolean): SignInForm | undefined {
  const fields = form.fields.filter(({ kind, locked }) => !locked && [...NAMING_KINDS, 'password'].includes(kind));
  const [password, secondPassword] = fields.filter(({ kind }) => kind === 'password');
  if (secondPassword || fields.length > MOST_TYPED_FIELDS) return undefined;
  const naming = password ? fields.slice(0, fields.indexOf(password)) : fields;
  const named = naming.findLast(({ kind, label, name, autocomplete }) =>
    mentions([kind, label, name, autocomplete].join(' '), 'user', 'account'),
  );
  const user = named ?? naming.at(-1);
  const button = buttonOf(form);
  const pressed = button?.name ?? '';
  const isHeaded = mentions(form.heading, 'signIn') || isSignInPath(url);
  const firstJob = buttonsOf(form).find((one) => one === button || isForAnotherJob(one));
  // "Create account", and after it a "Sign in" for those who have one.
  if (firstJob && isForAnotherJob(firstJob) && (firstJob === button || !mentions(form.heading, 'signIn')))
    return undefined;
  const doubts = [
    password?.autocomplete === 'new-password',
    !mentions(form.heading, 'signIn') && mentions(form.heading, ...OTHER_JOBS),
  ].filter(Boolean).length;
  // Some sign-in forms say new-password to keep the browser from filling them, so one doubt does not outweigh the button.
  const fits = password
    ? !mentions(password.label, 'new', 'repeat') &&
      !means(password.label, 'setPassword') &&
      (means(pressed, 'signIn') ? doubts < 2 : doubts === 0 && (isHeaded || (isExpected && goesOn(pressed))))
    : naming.length === 1 &&
      doubts === 0 &&
      (meansOnly(pressed, 'signIn') || (named && isHeaded && button && goesOn(pressed)));
  if (!fits) return undefined;
  const unanswered = fields.filter((field) => field !== user && field !== password && field.required && !field.value);
  return { user, password, button, unanswered, action: form.action };
}

/** A button that says nothing of what it does: "Next", "Submit", or an arrow. */
const goesOn = (name: string) => !/\p{L}/u.test(name) || means(name, 'continue', 'nextPage', 'submit', 'send', 'ok');

const isForAnotherJob = ({ name }: Control) => !means(name, 'signIn') && mentions(name, ...OTHER_JOBS);

/** Those that may send the form. Beside a submit button, "Sign in" only leads to another form. */
function buttonsOf({ controls }: FormOutline): Control[] {
  const buttons = controls.filter(({ role, address }) => role === 'button' || !address);
  const worded = buttons.filter(({ wordless, name }) => !wordless || means(name, 'signIn'));
  const submits = worded.filter((button) => button.submits && !mentions(button.name, 'view'));
  return submits.length > 0 ? submits : worded;
}

/** "Sign in" comes before "Sign in with a passkey", and "Show" is the password's own button. */
function buttonOf(form: FormOutline): Control | undefined {
  const buttons = buttonsOf(form);
  return (
    buttons.find(({ name }) => meansOnly(name, 'signIn')) ??
    buttons.find(({ name }) => goesOn(name) && wordsIn(name).length === 1) ??
    buttons.find(({ name }) => means(name, 'signIn') && wordsIn(name).length <= 3) ??
    buttons.find(({ name }) => !mentions(name, 'view'))
  );
}

/** The link or button that leads to the form. */
export async function signInLinkOn(page: Page): Promise<Control | undefined> {
  const { controls } = await page.ask('snapshot', 0);
  return controls.find(
    ({ name, address, sendsFields, disabled }) =>
      !sendsFields &&
      !disabled &&
      (meansOnly(name, 'signIn') || (means(name, 'signIn') && isSignInPath(address ?? ''))),
  );
}
