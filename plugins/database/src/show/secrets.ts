export const MASK = '•••';

// The secret word ends the name: `password_changed_at` and `token_count` are not secrets.
const SECRET_NAME =
  /(^|_)(pass(word|wd|phrase|code)?|pwd|secret|token|salt|otp|cvv|credentials?|(api|private|secret|access|session|encryption)_?key|recovery_codes)(_(hash|digest|encrypted|confirmation)|\d)?$/;
const PASSWORD_HASH =
  /\$2[aby]\$\d\d\$[./\w\\]{53,}|\$argon2\w*\$[\w$=,+/\\]+|\b(pbkdf2[_:]|scrypt[$:])[\w$:=+/\\]{20,}/g;

export const isSecretName = (name: string): boolean =>
  SECRET_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])|[ .-]/g, '_').toLowerCase());

/** Hides password hashes wherever they stand, as in a row that was turned into JSON. */
export const maskHashes = (text: string): string => text.replace(PASSWORD_HASH, MASK);
