import { isEverydayWord, KnownSecrets } from '../../api/secrets/known.ts';
import { isSecretValue, maskData, maskDocument, maskText } from '../../api/secrets/mask.ts';
import { isSecretName, MASK } from '../../api/secrets/names.ts';

const MOST_PASSWORDS = 50;

/** Applies the rule for secrets to a tab's requests, and adds the passwords that were typed in it. */
export class Redactor {
  readonly #passwords = new KnownSecrets(MOST_PASSWORDS);

  add(password: string): void {
    this.#passwords.add(password);
  }

  /** Only the typed passwords: the host masks the rest in answers, and a program gets what it asked for. */
  text(text: string): string {
    return this.#passwords.maskEchoes(text);
  }

  /** What a page sent. */
  data(value: unknown, name = ''): unknown {
    return maskData(value, name, (text) => (this.#passwords.has(text) ? MASK : this.#inside(text)));
  }

  /** A body of any kind. In a reply, `"role": "admin"` is no echo of the password `admin`. */
  body(text: string): string {
    return maskDocument(text, (part) =>
      this.#passwords.has(part) && !isEverydayWord(part) ? MASK : this.#inside(withoutSecretTags(part)),
    );
  }

  url(url: string): string {
    const masked = url
      .replace(/^(\w+:\/\/)[^/@]*@/, '$1')
      .replace(/([?&#])([^=&#?]+)=([^&#]+)/g, (pair, start, written) => {
        const [[name = '', value = ''] = []] = new URLSearchParams(pair.slice(1));
        const isTyped = this.#passwords.has(value) && !isEverydayWord(value);
        return isTyped || isSecretValue(name, value) ? `${start}${written}=${MASK}` : pair;
      });
    return maskText(masked, 'code');
  }

  #inside(text: string): string {
    return maskText(this.#passwords.maskEchoes(text), 'code');
  }
}

/** In a tag the value may come before the name. */
const withoutSecretTags = (text: string): string =>
  text.replace(/<(input|meta)\b[^<>]*>/gi, (tag) =>
    [...tag.matchAll(/\b(?:name|id|type)=["']?([^"'\s>]+)/gi)].some(([, name = '']) => isSecretName(name))
      ? tag.replace(/\b(value|content)=("[^"]+"|'[^']+')/i, `$1="${MASK}"`)
      : tag,
  );
