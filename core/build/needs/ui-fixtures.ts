import { existsSync } from 'node:fs';
import { installNodePackages, type Need, runVisibly } from '../system.ts';

const folder = 'fixtures/ui';
const npmCi = (...flags: string[]) =>
  runVisibly(['npm', 'ci', '--ignore-scripts', '--no-audit', '--no-fund', ...flags], { cwd: folder });

export default {
  purposes: ['test', 'demo', 'bench'],
  provide(purpose) {
    // The demo shows one library; the others are devDependencies, and most of the download.
    if (purpose === 'demo') {
      if (!existsSync(`${folder}/node_modules/vuetify`)) npmCi('--omit=dev');
    } else if (existsSync(`${folder}/node_modules/react`)) installNodePackages(folder);
    else npmCi();
  },
} satisfies Need;
