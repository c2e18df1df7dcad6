import { posix } from 'node:path';
import type { Context } from '../../api/context.ts';
import type { Gap, Location } from '../../api/facts/index.ts';
import { isAppFile } from '../../project/folders.ts';

const SCRIPT = /\.(m?js|ts)$/;
const PROSE = ['!**/*.{md,rst,txt,po,map}'];
/** With more, the app is bundled, and looking for each name would be slow. */
const MOST_SCRIPTS = 200;

/**
 * A script that only templates name runs on the screens that show them. One that anything else names, such as an import
 * or a bundler's settings, or that nothing does, may run `anywhere`.
 */
export async function placeScripts(
  context: Context,
  places: Location[],
  reason = 'scripts',
): Promise<{ placed: Gap[]; anywhere: Location[] }> {
  const scripts = places.filter(({ file }) => SCRIPT.test(file));
  if (scripts.length === 0 || scripts.length > MOST_SCRIPTS) return { placed: [], anywhere: places };
  const shown = new Set((await context.facts('screen')).flatMap(({ file, parts = [] }) => [file, ...parts]));
  const query = scripts.map(({ file }) => namePattern(file)).join('|');
  const mentions = shown.size > 0 ? await context.files.search(query, { regex: true, glob: PROSE }) : [];
  const placed = scripts.flatMap(({ file, line }) => {
    const name = new RegExp(namePattern(file));
    const naming = mentions.filter((hit) => hit.file !== file && isAppFile(hit.file) && name.test(hit.text));
    const screens = [...new Set(naming.map((hit) => hit.file))];
    return screens.length > 0 && screens.every((template) => shown.has(template))
      ? { file, line, reason, screens }
      : [];
  });
  return { placed, anywhere: places.filter(({ file }) => !placed.some((gap) => gap.file === file)) };
}

/** Its file's name, or an import that leaves out the extension. */
function namePattern(file: string): string {
  const stem = posix
    .basename(file)
    .replace(SCRIPT, '')
    .replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return String.raw`(?:^|[^\w-])${stem}(?:\.min)?\.(?:m?js|ts)\b|(?:import|from|require)[ (]*["'][^"']*/${stem}["']`;
}
