// Sent to the page as text, so the function may name nothing outside itself.
declare const document: {
  cookie: string;
  querySelector(selector: string): { content?: string; value?: string } | null;
};

export interface Outgoing {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
  /** How much of the reply to bring back. */
  longest: number;
}

/** Sends a request with the page's own cookies and CSRF token. Gives nothing if the connection failed. */
export async function sendFromPage({ url, method, headers, body, longest }: Outgoing) {
  const cookie = (name: string) =>
    document.cookie
      .split('; ')
      .find((pair) => pair.startsWith(`${name}=`))
      ?.slice(name.length + 1);
  const stated = (selector: string) => {
    const element = document.querySelector(selector);
    return element?.content ?? element?.value;
  };
  const xsrf = cookie('XSRF-TOKEN');
  // Each pair is the header that carries a token back, and the places where apps keep it.
  const tokens = {
    'x-xsrf-token': xsrf && decodeURIComponent(xsrf),
    'x-csrftoken': cookie('csrftoken') ?? stated('[name=csrfmiddlewaretoken], [name=csrf_token]'),
    'x-csrf-token': xsrf
      ? undefined
      : stated('meta[name=csrf-token], [name=_token], [name=authenticity_token], [name=_csrf]'),
  };
  if (method !== 'GET') for (const [name, token] of Object.entries(tokens)) if (token) headers[name] = token;
  const credentials = headers.authorization ? 'same-origin' : 'include';
  const reply = await fetch(url, { method, headers, body, credentials }).catch(() => undefined);
  return reply && { status: reply.status, text: (await reply.text()).slice(0, longest) };
}
