import { MASK } from '../page/protocol.ts';

const SECRET_NAME =
  /pass(word|wd|code|phrase)|(^|[^a-z])(pass|pwd|otp|pin|jwt)($|[^a-z])|contrase|secret|token|csrf|xsrf|api_?-?key|authorization|cookie|session_?id/i;
const MOST_PASSWORDS = 50;
/** Shorter ones are masked only as whole values: inside text they would garble ordinary words. */
const SHORTEST_IN_TEXT = 4;

/** Keeps a tab's passwords, and whatever is named like a secret, out of answers. */
export class Redactor {
  readonly #passwords = new Set<string>();

  add(password: string): void {
    if (password) this.#passwords.add(password);
    if (this.#passwords.size > MOST_PASSWORDS) this.#passwords.delete([...this.#passwords][0] as string);
  }

  text(text: string): string {
    return [...this.#passwords]
      .filter((password) => password.length >= SHORTEST_IN_TEXT)
      .flatMap((password) => [
        password,
        JSON.stringify(password).slice(1, -1),
        encodeURIComponent(password.toWellFormed()),
      ])
      .sort((a, b) => b.length - a.length)
      .reduce((masked, spelling) => masked.replaceAll(spelling, MASK), text);
  }

  /** A parsed body. */
  data(value: unknown, name = ''): unknown {
    if (Array.isArray(value)) return value.map((item) => this.data(item, name));
    if (value !== null && typeof value === 'object') {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.data(item, key)]));
    }
    if (typeof value !== 'string' || value === '') return value;
    return SECRET_NAME.test(name) || this.#passwords.has(value) ? MASK : value;
  }

  /** A body of any kind. */
  body(text: string): string {
    try {
      const parsed: unknown = JSON.parse(text);
      const masked = JSON.stringify(this.data(parsed));
      // Parsing rounds big integers, so a body with nothing to hide is given as it came.
      return masked === JSON.stringify(parsed) ? text : masked;
    } catch {
      return this.text(text).replace(/<(input|meta)\b[^>]*>/gi, (tag) =>
        SECRET_NAME.test(tag) ? tag.replace(/\b(value|content)=("[^"]*"|'[^']*')/i, `$1="${MASK}"`) : tag,
      );
    }
  }

  url(url: string): string {
    return url.replace(/^(\w+:\/\/)[^/@]*@/, '$1').replace(/([?&#])([^=&#?]+)=([^&#]+)/g, (pair, start, name) => {
      const value = [...new URLSearchParams(pair.slice(1)).values()][0];
      return this.data(value, name) === MASK ? `${start}${name}=${MASK}` : pair;
    });
  }
}
