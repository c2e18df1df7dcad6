import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Launcher } from 'chrome-launcher';
import { type Connection, connect } from '../build/mcp-client.ts';

function scriptOf(peer: string, command: string): string {
  const folder = new URL(`node_modules/${peer}/`, import.meta.url);
  const { bin } = JSON.parse(readFileSync(new URL('package.json', folder), 'utf8'));
  return fileURLToPath(new URL(bin[command], folder));
}

const chrome = process.env.WEBSCOPE_CHROME || Launcher.getFirstInstallation() || 'chromium';
const isRoot = process.getuid?.() === 0;

export const playwrightMcp = (cwd: string, args: string[] = []): Promise<Connection> =>
  connect({
    script: scriptOf('@playwright/mcp', 'playwright-mcp'),
    args: ['--headless', '--isolated', '--executable-path', chrome, ...(isRoot ? ['--no-sandbox'] : []), ...args],
    cwd,
  });

export const chromeDevtoolsMcp = (cwd: string, args: string[] = []): Promise<Connection> =>
  connect({
    script: scriptOf('chrome-devtools-mcp', 'chrome-devtools-mcp'),
    args: [
      ...['--headless', '--isolated', '--executablePath', chrome, '--no-usage-statistics', '--no-performance-crux'],
      ...(isRoot ? ['--chromeArg=--no-sandbox'] : []),
      ...args,
    ],
    cwd,
    env: { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
  });
