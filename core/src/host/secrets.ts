import { KnownSecrets } from '../api/secrets/known.ts';
import { maskText } from '../api/secrets/mask.ts';

/** The values that the host has learnt are secrets, and the mask that every answer passes through. */
export class Secrets extends KnownSecrets {
  /** An answer may quote code, so a bare word after `password:` stays. */
  mask(text: string): string {
    return maskText(this.maskDistinct(text), 'code');
  }

  /** For what a program printed. */
  maskOutput(text: string): string {
    return maskText(this.maskEchoes(text), 'settings');
  }
}
