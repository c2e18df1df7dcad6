import { parseBody } from '../chrome/bodies.ts';
import type { Mock } from '../chrome/cdp/mocks.ts';
import { isWriteMethod } from '../chrome/traffic.ts';
import type { Driver } from './driver.ts';
import { addressOf } from './report.ts';

/** A request that is about to leave the page. */
export interface Leaving {
  method: string;
  url: string;
  isWrite: boolean;
  /** It would replace the page, as a link or a plain form does. */
  isPageLoad: boolean;
  /** The fields of a JSON or form body; any other body as text. Nothing in it is masked. */
  sent: unknown;
}

/** Keeps the requests that a rule forbids from reaching the server. */
export class Guard {
  /** The method and address of each request that it has held. */
  readonly held: string[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly forbids: (request: Leaving) => boolean,
  ) {}

  during<Value>(work: () => Promise<Value>): Promise<Value> {
    const matches: Mock['matches'] = (method, url, sent) => {
      const fields = sent && parseBody(sent.body, sent.contentType);
      const isHeld = this.forbids({
        method,
        url,
        isWrite: isWriteMethod(method),
        isPageLoad: sent?.isPageLoad ?? true,
        sent: fields,
      });
      if (isHeld) this.held.push(`${method} ${addressOf(this.driver, url)}`);
      return isHeld;
    };
    return this.driver.wrapped(
      { mock: { matches, isGuard: true, status: 0, body: '', contentType: '', hits: 0 } },
      work,
    );
  }
}
