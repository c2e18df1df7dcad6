import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

/** Ships our licence, and those of the packages that were bundled, beside a bundle. */
export function writeNotices(outdir: string, metafiles: Metafile[]): void {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder)
      .filter((entry) => /^licen[cs]e/i.test(entry))
      .map((file) => readFileSync(join(folder, file), 'utf8'));
    // The MPL, which is axe-core's licence, asks that a bundle says where the source is.
    const source = `Source: https://www.npmjs.com/package/${name}/v/${version}`;
    return [`${name} ${version} (${license})\n${source}`, ...texts].join('\n\n');
  });
  writeFileSync(join(outdir, 'LICENSES.txt'), [readFileSync('LICENSE', 'utf8'), ...notices].join('\n\n----\n\n'));
}
