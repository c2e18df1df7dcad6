import type { Wanted } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { sendRequest } from '../../actions/request.ts';
import { parseBody } from '../../chrome/bodies.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Field } from '../../page/protocol.ts';
import { fold } from '../../page/wording.ts';

type Body = Record<string, unknown>;

/**
 * Sends a form's request again with one value changed, past the form's own rules. Gives the status, or nothing when
 * the field cannot be told in the body.
 */
export async function resendWith(
  driver: Driver,
  write: Exchange,
  field: Field,
  value: Wanted,
): Promise<number | undefined> {
  const { url, headers, body = '' } = write.unmasked();
  const type = headers['content-type'] ?? '';
  const parsed = parseBody(body, type);
  const place = isBody(parsed) ? placeOf(field, parsed) : undefined;
  if (!place || write.isMessage) return undefined;
  const [holder, key] = place;
  const isJson = type.includes('json');
  holder[key] = isJson && value === '' && typeof holder[key] !== 'string' ? null : value;
  const pairs = Object.entries(parsed as Body).flatMap(([name, sent]) =>
    [sent].flat().map((one): [string, string] => [name, String(one)]),
  );
  const { status = 0 } = await sendRequest(
    driver,
    write.method,
    url,
    isJson ? parsed : new URLSearchParams(pairs).toString(),
  );
  return status;
}

/** The name under which a write carried a field. */
export function keyOf(field: Field, write: Exchange): string | undefined {
  const { headers, body = '' } = write.unmasked();
  const parsed = parseBody(body, headers['content-type'] ?? '');
  return isBody(parsed) ? placeOf(field, parsed)?.[1] : undefined;
}

const isBody = (value: unknown): value is Body => typeof value === 'object' && value !== null && !Array.isArray(value);

/** By the field's name or label, or else as the only key that holds its value. */
function placeOf({ name, label, value }: Field, body: Body): [Body, string] | undefined {
  const places = placesIn(body);
  const plain = (text: string) => fold(text).replace(/[_-]|_?id$/g, '');
  const tests = [
    ([, key]: [Body, string]) => key === name,
    ([, key]: [Body, string]) => plain(key) === plain(label),
    ([holder, key]: [Body, string]) => String(holder[key]) === String(value),
  ];
  return tests.map((test) => places.filter(test)).find((found) => found.length === 1)?.[0];
}

const placesIn = (body: Body): [Body, string][] =>
  Object.entries(body).flatMap(([key, value]): [Body, string][] => (isBody(value) ? placesIn(value) : [[body, key]]));
