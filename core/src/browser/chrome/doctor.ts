import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Diagnosis } from '../../api/definition.ts';
import { messageOf } from '../../api/errors.ts';
import type { Host } from '../../host/host.ts';
import { findSocket, howToGetChrome, noChromeAt } from './endpoint.ts';
import { chromeExecutable } from './launch.ts';

/** Whether `test` would get a Chrome. It opens no socket, since an everyday Chrome would ask for consent. */
export async function diagnoseChrome({ settings }: Host): Promise<Diagnosis[]> {
  const { browser, toolSets } = settings;
  if (!toolSets.includes('test')) return [];
  if (await findSocket(browser)) return [{ level: 'ok', text: `Chrome: ${browser.profile ?? browser.cdp}` }];
  if (!browser.launch) return [{ level: 'warning', text: noChromeAt(browser), fix: howToGetChrome(browser) }];
  try {
    const program = chromeExecutable(browser.executable);
    if (isAbsolute(program) && !existsSync(program)) throw new Error(`Chrome is not at ${program}.`);
    return [{ level: 'ok', text: `Chrome: ${program} starts when test needs it` }];
  } catch (error) {
    const fix = 'Install Chrome or Chromium, or give its path in browser.executable or WEBSCOPE_CHROME.';
    return [{ level: 'problem', text: messageOf(error), fix }];
  }
}
