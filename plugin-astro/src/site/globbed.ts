import type { Context } from 'webscope/plugin';
import { type Source, walk } from 'webscope/script';
import { loadSite } from './site.ts';

/** Reads a file and what it imports, also by `import.meta.glob`. Get it through `context.cached`. */
export async function globbingReader(context: Context): Promise<(file: string) => Promise<void>> {
  const { project } = await loadSite(context);
  const { sources, locate } = project.machine.world;
  // A map's iterator also gives what is added later, as long as it has not run out.
  const unscanned = sources.values();
  let scanned = 0;

  async function read(file: string): Promise<void> {
    await project.read([file]);
    while (scanned < sources.size) {
      scanned++;
      const source = unscanned.next().value as Source;
      const globs = globsOf(source).flatMap((glob) => locate(glob, source.file));
      if (globs.length === 0) continue;
      const matching = new Set(await context.files.glob(globs));
      await project.read(project.paths.filter((path) => matching.has(path)));
    }
  }
  // One at a time: a file counts as read only when its globs are too.
  let reading = Promise.resolve();
  return (file) => {
    const next = () => read(file);
    reading = reading.then(next, next);
    return reading;
  };
}

/** Vite takes only literals. What a `!` leaves out is read too, and is left out when the code runs. */
function globsOf(source: Source): string[] {
  if (!source.text.includes('import.meta.glob')) return [];
  const globs: string[] = [];
  const code = [source, ...source.embedded].map(({ script }) => [script.body, script.setup]);
  walk(code, (node) => {
    if (node.type !== 'call' || node.callee.type !== 'member' || !/^glob(Eager)?$/.test(`${node.callee.key}`)) return;
    walk(node.args[0], (part) => part.type === 'literal' && globs.push(String(part.value)));
  });
  return globs.filter((glob) => !glob.startsWith('!'));
}
