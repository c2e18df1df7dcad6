// One look at one page, in a browser context that lasts only for that.

import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, type Context, z } from 'webscope/plugin';
import {
  asImages,
  callOf,
  type Host,
  type Page,
  type Tab,
  takePictures,
  withScheme,
} from '../../../../core/src/entries/for-browse.ts';
import { DESKTOP } from '../devices.ts';
import { asBrowseError } from '../errors.ts';
import type { ShotInput } from '../index.ts';
import { matching } from '../operations/inspect.ts';
import { describeBlocked } from '../policy/policy.ts';
import { Isolate } from '../session/isolate.ts';
import { load } from '../session/load.ts';
import { chromeOf, numberFrom, sessionOptionsOf } from '../settings.ts';

const side = z.int().min(100).max(4000);
const pause = z.number().min(0).max(30_000);

const shotChrome = ({ settings }: Host) => chromeOf(settings, false);

interface Visit {
  page: Page;
  tab: Tab;
  /** Of the first visible element that the selector matches. */
  ref?: string;
}

async function visit(context: Context, input: ShotInput, look: (visit: Visit) => Promise<Answer>): Promise<Answer> {
  const url = withScheme(input.url);
  const { selector, width = DESKTOP.viewport.width, height = DESKTOP.viewport.height, settleMs = 0 } = input;
  const { host } = callOf(context);
  const options = sessionOptionsOf(host.settings, {}, 100);
  const viewport = { width: numberFrom('width', width, side), height: numberFrom('height', height, side) };
  const extraWait = numberFrom('settleMs', settleMs, pause);
  await options.policy.admit(url);
  const device = { ...DESKTOP, viewport, deviceScaleFactor: 2 };
  const isolate = await Isolate.open(host.service(shotChrome), { ...options, device });
  try {
    const { page, tab } = await isolate.front(context.signal);
    const status = (await load(isolate, page, new URL(url).href)).reply?.status ?? 0;
    const finalUrl = page.transport.journal.redactor.url(page.url);
    if (status >= 400) throw new Error(`${finalUrl} answered with HTTP status ${status}.`);
    await page.until(() => page.evaluate('document.readyState === "complete" && document.fonts.status === "loaded"'));
    await sleep(extraWait, undefined, { signal: context.signal });
    const first = async (css: string) => (await matching(page, css)).find(({ visible }) => visible)?.ref;
    const ref = selector ? await page.until(() => first(selector)) : undefined;
    if (selector && !ref) throw new Error(`Nothing visible matches ${JSON.stringify(selector)} at ${finalUrl}.`);
    const { text, ...rest } = await look({ page, tab, ref });
    const blockedHosts = isolate.gate.takeBlocked();
    const facts = JSON.stringify({ finalUrl, title: await page.evaluate('document.title'), httpStatus: status });
    const lines = [facts, blockedHosts.length > 0 ? describeBlocked(blockedHosts) : '', text];
    return { text: lines.filter(Boolean).join('\n'), ...rest };
  } catch (error) {
    throw asBrowseError(error);
  } finally {
    await isolate.close();
  }
}

export const screenshot = (context: Context, input: ShotInput): Promise<Answer> =>
  visit(context, input, async ({ page, tab, ref }) => {
    const pictures = await takePictures(tab, page, ref ? { ref } : input.fullPage ? 'page' : 'view');
    const text = pictures.leftOut > 0 ? `The last ${pictures.leftOut} px are left out; a selector reaches them.` : '';
    return { text, images: asImages(pictures) };
  });

export const pageText = (context: Context, input: ShotInput): Promise<Answer> =>
  visit(context, input, async ({ page, ref }) => {
    const parts = ref ? [await page.on('lines', ref)] : await page.askAll('lines', null);
    return { text: parts.flat().join('\n') || 'The page shows no text.', more: 'Give a selector for one part.' };
  });
