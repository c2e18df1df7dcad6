// Cookies and local storage, in the format of Playwright's storage state.
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { z } from 'webscope/plugin';
import { messageOf, type Page, writableFile, writeWhole } from '../../../../core/src/entries/for-browse.ts';
import { BrowseError } from '../errors.ts';
import { BLANK_PATH } from '../policy/gate.ts';
import type { Session } from '../session/session.ts';
import { existingFile } from './act.ts';
import type { Input } from './table.ts';

const stateSchema = z.object({
  cookies: z.array(
    z.object({
      name: z.string(),
      value: z.string(),
      domain: z.string().min(1),
      path: z.string().default('/'),
      expires: z.number().default(-1),
      httpOnly: z.boolean().default(false),
      secure: z.boolean().default(false),
      sameSite: z.enum(['Strict', 'Lax', 'None']).default('Lax'),
    }),
  ),
  origins: z
    .array(
      z.object({
        origin: z.url({ protocol: /^https?$/ }),
        localStorage: z.array(z.object({ name: z.string(), value: z.string() })),
      }),
    )
    .default([]),
});

type State = z.output<typeof stateSchema>;
type Stored = { path: string; cookies: number; origins: number };

async function readState(file: string): Promise<State> {
  try {
    return stateSchema.parse(JSON.parse(new TextDecoder().decode(await readFile(file))));
  } catch (error) {
    // A JSON error quotes the file, which need not be the caller's to read.
    const why = error instanceof z.ZodError ? z.prettifyError(error) : 'it cannot be read as JSON';
    throw new BrowseError('INVALID_PARAM', `${file} is not a saved storage state: ${why}`);
  }
}

/** Visits each origin in a hidden tab, with no request made. */
async function atEach<Value>(
  session: Session,
  origins: string[],
  work: (page: Page, origin: string) => Promise<Value>,
): Promise<Value[]> {
  if (origins.length === 0) return [];
  return (await session.isolate()).aside(session.signal, async (page, tab) => {
    await tab.session.send('Network.setBypassServiceWorker', { bypass: true });
    const values: Value[] = [];
    for (const origin of origins) {
      await page.transport.navigate(origin + BLANK_PATH);
      await page.until(async () => (await page.evaluate('location.origin')) === origin, page.limits.navigationMs);
      values.push(await work(page, origin));
    }
    return values;
  });
}

export async function saveStorage(session: Session, { path }: Input<'storage_save'>): Promise<Stored> {
  const { root } = session.options;
  const file = root ? await writableFile(root, path) : resolve(path);
  const isOther = (error: unknown) => error instanceof BrowseError;
  if (statSync(file, { throwIfNoEntry: false })?.size && (await readState(file).then(() => false, isOther)))
    throw new BrowseError('PATH_REFUSED', `${file} holds something other than a storage state, and is left alone.`);
  await session.page();
  const { browser, context } = await session.isolate();
  const { cookies } = await browser.connection.browser.send('Storage.getCookies', { browserContextId: context });
  const stores = await atEach(session, [...session.origins], async (page, origin) => ({
    origin,
    localStorage: await page.evaluate<State['origins'][number]['localStorage']>(
      'Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at)).map((name) => ({ name, value: localStorage.getItem(name) }))',
    ),
  }));
  const state = stateSchema.parse({ cookies, origins: stores.filter(({ localStorage }) => localStorage.length > 0) });
  try {
    writeWhole(file, JSON.stringify(state, null, 2), 0o600);
  } catch (error) {
    throw new BrowseError('PATH_REFUSED', `${file} cannot be written: ${messageOf(error)}`);
  }
  return { path: file, cookies: state.cookies.length, origins: state.origins.length };
}

export async function loadStorage(session: Session, { path }: Input<'storage_load'>): Promise<Stored> {
  const file = await existingFile(session, path);
  const state = await readState(file);
  const { browser, context: browserContextId } = await session.isolate();
  const cookies = state.cookies.map(({ expires, ...cookie }) => ({ ...cookie, ...(expires > 0 && { expires }) }));
  await browser.connection.browser.send('Storage.clearCookies', { browserContextId });
  await browser.connection.browser.send('Storage.setCookies', { browserContextId, cookies });
  const stores = new Map(state.origins.map(({ origin, localStorage }) => [new URL(origin).origin, localStorage]));
  for (const origin of stores.keys()) session.origins.add(origin);
  await atEach(session, [...session.origins], (page, origin) =>
    page.evaluate(
      `localStorage.clear(); for (const { name, value } of ${JSON.stringify(stores.get(origin) ?? [])}) localStorage.setItem(name, value)`,
    ),
  );
  return { path: file, cookies: cookies.length, origins: stores.size };
}
