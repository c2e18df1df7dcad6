import { Launcher } from 'chrome-launcher';
import { installDebianPackages, type Need } from '../system.ts';

function hasChrome(): boolean {
  try {
    return Boolean(process.env.WEBSCOPE_CHROME || Launcher.getFirstInstallation());
  } catch {
    return false;
  }
}

export default {
  purposes: ['test', 'demo', 'bench'],
  provide() {
    if (!hasChrome()) installDebianPackages(['chromium', 'fonts-liberation']);
  },
} satisfies Need;
