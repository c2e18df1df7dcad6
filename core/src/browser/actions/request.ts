import { isSecretName, maybeSecretName } from '../../api/secrets/names.ts';
import { csrfOdds } from './csrf.ts';
import type { Driver } from './driver.ts';
import { type Effect, step } from './effect.ts';
import { type Outgoing, sendFromPage } from './send-from-page.ts';

const LONGEST_REPLY = 200_000;
/** No secrets, but the app answers otherwise without them. */
const CONTEXT_HEADER = /^x-(.*-)?(requested-with|tenant.*|company.*)$/;

const isRepeated = (header: string): boolean =>
  isSecretName(header) || maybeSecretName(header) || CONTEXT_HEADER.test(header);

/** Calls the app from inside the tab. An object goes as JSON, and text as a form. There is no `reply` if the connection failed. */
export async function sendRequest(
  driver: Driver,
  method: string,
  address: string,
  body?: unknown,
): Promise<{ effect: Effect; status?: number; reply?: string }> {
  const { page, tabs } = driver;
  const earlier = page.transport.traffic
    .since(0)
    .filter(({ type }) => type === 'XHR' || type === 'Fetch')
    .map((one) => one.unmasked());
  const url = addressFor(
    address,
    page.url,
    earlier.map((one) => one.url).filter((one) => tabs.scope.includesOriginOf(one)),
  );
  if (!tabs.scope.includesOriginOf(url.href)) throw new Error(tabs.scope.refusal(url.href));
  await driver.checkRemote(url.href);
  const hasBody = body !== undefined && body !== null;
  if (hasBody && ['GET', 'HEAD'].includes(method))
    throw new Error(`A ${method} has no body. Put the values in its query.`);
  const sameOrigin = earlier.filter((one) => new URL(one.url).origin === url.origin);
  const headers = {
    ...Object.fromEntries(Object.entries(sameOrigin.at(-1)?.headers ?? {}).filter(([name]) => isRepeated(name))),
    accept: 'application/json, */*;q=0.5',
    ...(hasBody && {
      'content-type': typeof body === 'string' ? 'application/x-www-form-urlencoded' : 'application/json',
    }),
  };
  const payload = !hasBody ? undefined : typeof body === 'string' ? body : JSON.stringify(body);
  const csrf = tabs.requestHooks.flatMap((hooks) => hooks.csrf ?? []);
  const outgoing: Outgoing = { url: url.href, method, headers, body: payload, longest: LONGEST_REPLY, csrf };
  const call = `(${sendFromPage})(${JSON.stringify(outgoing)}, ${csrfOdds})`;
  let answer: Awaited<ReturnType<typeof sendFromPage>>;
  const effect = await step(driver, { action: 'request', args: [`${method} ${address}`, body] }, async () => {
    answer = await page.evaluate(call);
  });
  return { effect, status: answer?.status, reply: answer && page.transport.journal.redactor.body(answer.text) };
}

/** A bare path goes to the origin where the page itself sends paths that start that way. */
function addressFor(address: string, pageUrl: string, called: string[]): URL {
  if (!URL.canParse(address, pageUrl)) throw new Error(`${JSON.stringify(address)} is not an address.`);
  const firstSegment = (url: string) => new URL(url, pageUrl).pathname.split('/')[1];
  const precedent = address.startsWith('/')
    ? called.findLast((url) => firstSegment(url) === firstSegment(address))
    : undefined;
  return new URL(address, precedent ?? pageUrl);
}
