// All that the browse plugin may use of the core. The package does not export it.
export { runScript } from '../actions/basic/script.ts';
export { showsText } from '../actions/fill/compare.ts';
export { fillOne } from '../actions/fill/fill.ts';
export { typeText } from '../actions/fill/typed.ts';
export { receiverOf } from '../actions/receiver.ts';
export { reach } from '../actions/target.ts';
export { folderForBrowsing } from '../cli/browsing.ts';
export { exitAfter } from '../cli/process.ts';
export { type BrowserSettings, browserSettings, loadSettings, type Settings } from '../config/settings.ts';
export { messageOf } from '../errors.ts';
export { DEFAULT_COLS, type Grid, type PlacedMark, readGrid } from '../grid/grid.ts';
export { RefBook, StaleRef, shareRefBook, UnknownRef } from '../grid/ref-book.ts';
export { linesBelow, previousStart, textIn, type Window, windowAt } from '../grid/window.ts';
export { callOf } from '../host/context.ts';
export { withDeadline } from '../host/deadline.ts';
export type { Host } from '../host/host.ts';
export { CHARACTERS_PER_TOKEN } from '../mcp/answer.ts';
export { inputSchemaOf, parseArguments } from '../mcp/arguments.ts';
export { version } from '../package.ts';
export { MASK } from '../page/protocol.ts';
export { fold, squeeze } from '../page/wording.ts';
export { FileRefused, readableFile, writableFile } from '../project/shared-files.ts';
export { Browser } from './browser.ts';
export { asImages, takePictures } from './cdp/screenshot.ts';
export type { Tab } from './cdp/tab.ts';
export { CdpTransport } from './cdp/transport.ts';
export { ChromeGone, type Session as CdpSession } from './connection.ts';
export { keystroke } from './keys.ts';
export { Page, Unreachable } from './page.ts';
export { DialogOpen, Stale, TabClosed } from './transport.ts';

/** Loaded late, with the finder that it needs. */
export const findChrome = async (configured?: string): Promise<string> =>
  (await import('./launch.ts')).chromeExecutable(configured);
