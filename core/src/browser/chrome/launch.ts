import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Launcher } from 'chrome-launcher';
import { withDeadline } from '../../host/deadline.ts';
import { WAITS } from '../page/waits.ts';
import { installedBrowser } from './installed.ts';

const PROFILE_PREFIX = 'webscope-chrome-';

/** Parts of the window that are web pages themselves, and would each cost a renderer that nobody sees. */
const UNSEEN_FEATURES = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI';

export interface LaunchedChrome {
  socketUrl: string;
  profile: string;
  close(): Promise<void>;
}

export function chromeExecutable(configured: string | undefined): string {
  const found = configured ?? installedBrowser() ?? registeredChrome();
  if (!found) throw new Error('Chrome is not installed here. Run "webscope install", or name it in WEBSCOPE_CHROME.');
  return found;
}

/** One in an unusual folder, that the desktop knows of. The search is slow. */
function registeredChrome(): string | undefined {
  try {
    return Launcher.getInstallations().find((path) => !path.endsWith('.exe'));
  } catch {
    // The finder throws on Linux where it returns nothing elsewhere.
    return undefined;
  }
}

/** Chrome refuses to start its sandbox as root. */
export const sandboxFlags = (): string[] => (process.getuid?.() === 0 ? ['--no-sandbox'] : []);

/** A headless Chrome with a throwaway profile. */
export async function launchChrome(executable: string | undefined, { headless = true } = {}): Promise<LaunchedChrome> {
  const program = chromeExecutable(executable);
  void removeOrphanedProfiles();
  const profile = await mkdtemp(join(tmpdir(), `${PROFILE_PREFIX}${process.pid}-`));
  const flags = [
    ...Launcher.defaultFlags().map((flag) =>
      flag.startsWith('--disable-features=') ? `${flag},${UNSEEN_FEATURES}` : flag,
    ),
    ...sandboxFlags(),
    ...(headless ? ['--headless'] : []),
    '--window-size=1280,900',
    '--disable-dev-shm-usage',
    '--allow-insecure-localhost',
    '--no-startup-window',
    // A cached page keeps its socket, so a dev server sends a build error there and not to the page in view.
    '--disable-back-forward-cache',
    `--user-data-dir=${profile}`,
    '--remote-debugging-port=0',
    // Chrome ends when this pipe closes, which it does however this process dies.
    '--remote-debugging-pipe',
  ];
  // In a group of its own it outlives a Ctrl-C, after which a check still needs it to delete its record.
  const child = spawn(program, flags, {
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const ended = once(child, 'exit').catch(() => {});
  const close = async () => {
    for (const pipe of child.stdio) pipe?.destroy();
    await withDeadline(ended, WAITS.chromeExit, 'Closing Chrome').catch(() => child.kill('SIGKILL'));
    await removeProfile(profile);
  };
  const listening = new Promise<string>((resolve, reject) => {
    let log = '';
    child.stderr?.on('data', (chunk) => {
      // Only what came earlier is cut: on a busy machine the line arrives at the head of one long chunk.
      log = log.slice(-2000) + chunk;
      const socketUrl = /DevTools listening on (ws:\S+)\s/.exec(log)?.[1];
      if (socketUrl) resolve(socketUrl);
    });
    child.on('error', ({ message }) => reject(new Error(`Chrome did not start (${message}). Check WEBSCOPE_CHROME.`)));
    child.on('exit', () => reject(new Error(`${program} ended as it started. ${log.trim().slice(-500)}`)));
  });
  try {
    return { socketUrl: await withDeadline(listening, WAITS.chromeStart, 'Starting Chrome'), profile, close };
  } catch (error) {
    await close();
    throw error;
  }
}

const removeProfile = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});

/** A server that was killed could not remove its own. */
async function removeOrphanedProfiles(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = name.startsWith(PROFILE_PREFIX) ? Number.parseInt(name.slice(PROFILE_PREFIX.length), 10) : 0;
    if (owner > 0 && !isRunning(owner)) await removeProfile(join(tmpdir(), name));
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
