import type { Driver } from './driver.ts';
import { type Effect, step } from './effect.ts';

const LONGEST_REPLY = 200_000;
const CREDENTIAL_HEADER = /^(authorization|x-(.*-)?(requested-with|token|csrftoken|key|tenant.*|company.*))$/;

/** Runs in the page. Each pair is a place where apps keep a CSRF token, and the header that carries it back. */
const SEND = `async ({ url, method, headers, body, longest }) => {
  const cookie = (name) => document.cookie.split('; ').find((pair) => pair.startsWith(name + '='))?.slice(name.length + 1);
  const stated = (selector) => { const element = document.querySelector(selector); return element?.content ?? element?.value; };
  const xsrf = cookie('XSRF-TOKEN');
  const tokens = {
    'x-xsrf-token': xsrf && decodeURIComponent(xsrf),
    'x-csrftoken': cookie('csrftoken') ?? stated('[name=csrfmiddlewaretoken], [name=csrf_token]'),
    'x-csrf-token': xsrf ? undefined : stated('meta[name=csrf-token], [name=_token], [name=authenticity_token], [name=_csrf]'),
  };
  if (method !== 'GET') for (const [name, token] of Object.entries(tokens)) if (token) headers[name] = token;
  const send = (credentials) => fetch(url, { method, headers, body, credentials });
  const reply = await send(headers.authorization ? 'same-origin' : 'include').catch(() => undefined);
  return reply && { status: reply.status, text: (await reply.text()).slice(0, longest) };
}`;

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
    ...Object.fromEntries(
      Object.entries(sameOrigin.at(-1)?.headers ?? {}).filter(([name]) => CREDENTIAL_HEADER.test(name)),
    ),
    accept: 'application/json, */*;q=0.5',
    ...(hasBody && {
      'content-type': typeof body === 'string' ? 'application/x-www-form-urlencoded' : 'application/json',
    }),
  };
  const payload = !hasBody ? undefined : typeof body === 'string' ? body : JSON.stringify(body);
  const call = `(${SEND})(${JSON.stringify({ url, method, headers, body: payload, longest: LONGEST_REPLY })})`;
  let answer: { status: number; text: string } | undefined;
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
