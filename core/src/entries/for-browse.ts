// All that the browse plugin may use of the core. The package does not export it.

export { withScheme } from '../api/address.ts';
export { messageOf } from '../api/errors.ts';
export { maskText } from '../api/secrets/mask.ts';
export { isSecretName, MASK } from '../api/secrets/names.ts';
export { asExpression, runScript } from '../browser/actions/basic/script.ts';
export type { Stepper } from '../browser/actions/driver.ts';
export { type Effect, type StepOptions, step } from '../browser/actions/effect.ts';
export { showsText } from '../browser/actions/fill/compare.ts';
export { fillOne } from '../browser/actions/fill/fill.ts';
export { typeText } from '../browser/actions/fill/keyboard.ts';
export { goBack, NoEarlierPage } from '../browser/actions/navigate.ts';
export { press } from '../browser/actions/press.ts';
export { receiverOf } from '../browser/actions/receiver.ts';
export { describeRequests, succeeded } from '../browser/actions/report.ts';
export { Scope } from '../browser/actions/session/scope.ts';
export { listOf } from '../browser/actions/wording.ts';
export { Browser } from '../browser/chrome/browser.ts';
export { asImages, takePictures } from '../browser/chrome/cdp/screenshot.ts';
export type { Tab } from '../browser/chrome/cdp/tab.ts';
export { CdpTransport } from '../browser/chrome/cdp/transport.ts';
export { ChromeGone, type Session as CdpSession } from '../browser/chrome/connection.ts';
export { withDebugLog } from '../browser/chrome/debug.ts';
export { keystroke } from '../browser/chrome/keys.ts';
export { Page, Unreachable } from '../browser/chrome/page.ts';
export { type Advice, Setback } from '../browser/chrome/setback.ts';
export type { Exchange } from '../browser/chrome/traffic.ts';
export { DialogOpen, NotLoaded, Stale, TabClosed } from '../browser/chrome/transport.ts';
export {
  DEFAULT_COLS,
  fragmentOf,
  type Grid,
  NoSuchPart,
  type PlacedMark,
  type Reading,
  readGrid,
} from '../browser/grid/grid.ts';
export { RefBook, StaleRef, shareRefBook, UnknownRef } from '../browser/grid/ref-book.ts';
export { linesBelow, previousStart, textIn, type Window, windowAt } from '../browser/grid/window.ts';
export { HANG_FACTOR, WAITS } from '../browser/page/waits.ts';
export { fold, squeeze } from '../browser/page/wording.ts';
export { useProjectWords } from '../browser/project-words.ts';
export { folderForBrowsing } from '../cli/browsing.ts';
export { exitAfter } from '../cli/process.ts';
export { packageFile, version } from '../config/package.ts';
export { type BrowserSettings, browserSettings, loadSettings, type Settings } from '../config/settings.ts';
export { CHARACTERS_PER_TOKEN } from '../host/answer.ts';
export { inputSchemaOf, parseArguments } from '../host/arguments.ts';
export { callOf } from '../host/context.ts';

export type { Host } from '../host/host.ts';
export { FileRefused, readableFile, writableFile } from '../project/shared-files.ts';

/** Loaded late, with the finder that it needs. */
export const findChrome = async (configured?: string): Promise<string> =>
  (await import('../browser/chrome/launch.ts')).chromeExecutable(configured);
export { writeWhole } from '../project/write-whole.ts';
