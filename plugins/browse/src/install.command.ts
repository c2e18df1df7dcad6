import { spawnSync } from 'node:child_process';
import which from 'which';
import { findChrome } from '../../../core/src/entries/for-browse.ts';

/** Each package manager's commands, and whether they need root. */
const MANAGERS: Record<string, { commands: string[]; asRoot: boolean }> = {
  'apt-get': { commands: ['update', 'install -y chromium'], asRoot: true },
  dnf: { commands: ['install -y chromium'], asRoot: true },
  pacman: { commands: ['-S --noconfirm chromium'], asRoot: true },
  zypper: { commands: ['--non-interactive install chromium'], asRoot: true },
  apk: { commands: ['add chromium'], asRoot: true },
  brew: { commands: ['install --cask google-chrome'], asRoot: false },
  winget: { commands: ['install --exact --id Google.Chrome'], asRoot: false },
};

const BY_HAND = 'Install Chrome or Chromium yourself, and if it is not found, name it in WEBSCOPE_CHROME.';

const onPath = (program: string) => which.sync(program, { nothrow: true }) ?? undefined;
const installed = () => findChrome(process.env.WEBSCOPE_CHROME || undefined).then(onPath, () => undefined);

/** `webscope install`: gets a browser from the system's package manager, when the machine has none. */
export default async function install(words: string[]): Promise<void> {
  if (words.length > 0) throw new Error('webscope install takes no arguments. It installs Chromium if none is here.');
  const present = await installed();
  if (present) return console.log(`Chrome is already here: ${present}`);
  const [name, manager] = Object.entries(MANAGERS).find(([program]) => onPath(program)) ?? [];
  if (!name || !manager) throw new Error(`There is no package manager here that Webscope knows. ${BY_HAND}`);
  const sudo = manager.asRoot && process.getuid?.() !== 0 ? ['sudo'] : [];
  for (const command of manager.commands) {
    const line = [...sudo, name, ...command.split(' ')];
    console.log(`$ ${line.join(' ')}`);
    if (spawnSync(line[0] ?? '', line.slice(1), { stdio: 'inherit' }).status !== 0)
      throw new Error(`That command failed. ${BY_HAND}`);
  }
  const found = await installed();
  if (!found) throw new Error(`${name} finished, but Chrome is not found. Check WEBSCOPE_CHROME.`);
  console.log(`Installed ${found}`);
}
