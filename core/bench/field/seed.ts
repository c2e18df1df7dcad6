export async function postJson(url: string, body: object, headers: Record<string, string> = {}): Promise<void> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
  const reply = await fetch(url, { ...request, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`POST ${url} ${reply.status}: ${await reply.text()}`);
}

/** Gives `stop` back once the seeding is done. An app that could not be seeded is stopped. */
export async function seeded(stop: () => Promise<void>, seeding: Promise<unknown>): Promise<() => Promise<void>> {
  try {
    await seeding;
    return stop;
  } catch (error) {
    await stop();
    throw error;
  }
}
