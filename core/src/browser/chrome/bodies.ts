/** The fields of a JSON or form body; any other body as it is. */
export function parseBody(body: string, contentType: string): unknown {
  const boundary = /multipart\/form-data.*boundary="?([^";]+)/i.exec(contentType)?.[1];
  if (boundary) return gather(multipartFields(body, boundary));
  const json = parseJson(body);
  if (json !== undefined) return json;
  return /x-www-form-urlencoded/i.test(contentType) ? gather(new URLSearchParams(body)) : body;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isTree = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

export const fieldsOf = (value: unknown): Record<string, unknown> => (isTree(value) ? value : {});

/** Each value in parsed JSON, by a path such as `.data.id`. A list's items share their path. */
export function leavesOf(node: unknown, path = ''): [string, unknown][] {
  if (!isTree(node)) return node === null || node === undefined ? [] : [[path, node]];
  return Object.entries(node).flatMap(([key, value]) => leavesOf(value, Array.isArray(node) ? path : `${path}.${key}`));
}

export const textsIn = (node: unknown): string[] => leavesOf(node).map(([, value]) => String(value));

// Chrome leaves the files' bytes out, so the body is text and no longer one that a strict parser takes.
function multipartFields(body: string, boundary: string): [string, string][] {
  return body.split(`--${boundary}`).flatMap((part): [string, string][] => {
    const headEnd = part.indexOf('\r\n\r\n');
    const head = part.slice(0, Math.max(headEnd, 0));
    const name = /\bname="([^"]*)"/.exec(head)?.[1];
    const file = /\bfilename="([^"]*)"/.exec(head)?.[1];
    if (name === undefined) return [];
    return [[name, file === undefined ? part.slice(headEnd + 4, -2) : file && `(file ${file})`]];
  });
}

function gather(pairs: Iterable<[string, string]>): Record<string, string | string[]> {
  const fields = new Map<string, string | string[]>();
  for (const [name, value] of pairs) {
    const earlier = fields.get(name);
    fields.set(name, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(fields);
}
