// Tells a sign-in form from the others that ask for a password.
import type { Page } from '../../chrome/page.ts';
import type { Control, Field, FormOutline } from '../../page/protocol.ts';
import { means, meansOnly, mentions, wordsIn } from '../../page/vocabulary/index.ts';

const MOST_TYPED_FIELDS = 4;
const NAMING_KINDS = ['text', 'email', 'tel', 'number'];
const NAMES_A_USER = /user|mail|login|account|usuario|correo|benutzer|identifi/i;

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
    NAMES_A_USER.test([kind, label, name, autocomplete].join(' ')),
  );
  const user = named ?? naming.at(-1);
  const button = buttonOf(form);
  const pressed = button?.name ?? '';
  const isHeaded = mentions(form.heading, 'signIn') || isSignInPath(url);
  const isForAnotherJob =
    password?.autocomplete === 'new-password' ||
    mentions(password?.label ?? '', 'new', 'repeat') ||
    mentions(pressed, 'signUp', 'make', 'save', 'update', 'change', 'destroy') ||
    (!mentions(form.heading, 'signIn') && mentions(form.heading, 'signUp', 'create', 'change', 'update'));
  const fits = password
    ? means(pressed, 'signIn') || (!isForAnotherJob && (isHeaded || (isExpected && goesOn(pressed))))
    : naming.length === 1 &&
      (meansOnly(pressed, 'signIn') || (named && isHeaded && !isForAnotherJob && button && goesOn(pressed)));
  if (!fits) return undefined;
  const unanswered = fields.filter((field) => field !== user && field !== password && field.required && !field.value);
  return { user, password, button, unanswered, action: form.action };
}

/** A button that says nothing of what it does: "Next", "Submit", or an arrow. */
const goesOn = (name: string) => !/\p{L}/u.test(name) || means(name, 'continue', 'nextPage', 'submit', 'send', 'ok');

/** "Sign in" comes before "Sign in with a passkey", and an eye that shows the password comes last. */
function buttonOf({ controls }: FormOutline): Control | undefined {
  const buttons = controls.filter(({ role, address }) => role === 'button' || !address);
  const submits = buttons.filter((button) => button.submits);
  const worded = (submits.length > 0 ? submits : buttons).filter(({ wordless }) => !wordless);
  const isProviders = ({ name }: Control) => wordsIn(name).length > 3;
  return (
    buttons.find(({ name }) => meansOnly(name, 'signIn')) ??
    worded.find((button) => goesOn(button.name) && wordsIn(button.name).length === 1) ??
    worded.find((button) => means(button.name, 'signIn') && !isProviders(button)) ??
    worded.find(({ name }) => !mentions(name, 'view'))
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
