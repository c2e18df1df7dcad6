import { createHash, randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { type Answer, type Context, fail, type Probe } from 'webscope/plugin';
import { planEdit, removeIfEmpty, undoEdit } from './edits.ts';
import { PROBE_FOLDER, receiptFile, tracesFolder } from './paths.ts';
import { readReceipt, writeReceipt } from './receipt.ts';

export async function probe(context: Context, args: string[]): Promise<Answer> {
  if (args.some((arg) => arg !== '--remove')) return fail('Usage: webscope probe [--remove]');
  return args.length > 0 ? remove(context) : install(context);
}

async function install(context: Context): Promise<Answer> {
  const probes = await context.facts('probe');
  if (probes.length === 0)
    return fail(
      "No loaded pack has a probe for this app. Set project.otlp_port, and point the app's OpenTelemetry SDK at it: docs/trace.md.",
    );
  const loaders = probes.map(({ loader }) => loader);
  const exclusions = await exclusionsFor(context, loaders);
  const plans = [...loaders, ...exclusions].map((loader) => planEdit(context.root, loader));
  const earlier = readReceipt(context);
  const token = earlier?.token ?? randomBytes(24).toString('hex');
  const edits = [...(earlier?.edits ?? [])];
  for (const { edit } of plans)
    if (!edits.some(({ file, text }) => file === edit.file && text.trim() === edit.text.trim())) edits.push(edit);
  const installed = new Map([...(earlier?.probes ?? []), ...probes].map((one) => [`${one.stack} ${one.dir}`, one]));
  // The receipt comes first, so that a run that fails halfway can be undone too.
  writeReceipt(context, {
    format: 1,
    token,
    probes: [...installed.values()].map(({ stack, dir, ifSilent }) => ({ stack, dir, ifSilent })),
    edits,
  });
  for (const one of probes) writeFolder(context, one, token);
  for (const plan of plans) plan.apply();

  const lines = [
    ...new Set(probes.map(({ dir }) => `wrote ${posix.join(dir, PROBE_FOLDER)}/, which Git ignores`)),
    ...probes.map(({ stack, loader: { file, isNew } }) =>
      isNew ? `wrote ${file}, which loads it into ${stack}` : `added lines to ${file} that load it into ${stack}`,
    ),
    ...exclusions.map(({ file }) => `listed the new file in ${file}`),
    ...(exclusions.length === 0 && loaders.some(({ isNew }) => isNew) ? ['keep that file out of commits'] : []),
  ];
  const closing = '"webscope --doctor" says whether it answers, and "webscope probe --remove" undoes this.';
  return { text: ['The probe is set up:', ...lines.map((line) => `  ${line}`), closing].join('\n') };
}

/** Keeps new files out of commits without touching a tracked .gitignore. */
async function exclusionsFor(context: Context, loaders: Probe['loader'][]): Promise<Probe['loader'][]> {
  const added = loaders.filter(({ isNew }) => isNew);
  if (added.length === 0) return [];
  const asked = ['git', 'rev-parse', '--git-path', 'info/exclude', '--show-prefix'];
  const git = await context.exec(asked, { cwd: '.' }).catch(() => undefined);
  if (git?.exitCode !== 0) return [];
  const [file = '', prefix = ''] = git.stdout.split('\n');
  return [{ file, text: added.map((loader) => `/${(prefix + loader.file).replace(/[*?[\\]/g, '\\$&')}\n`).join('') }];
}

function writeFolder({ root }: Context, { dir, files }: Probe, token: string): void {
  const own = { '.gitignore': '*\n', 'token.sha256': createHash('sha256').update(token).digest('hex') };
  for (const [file, text] of Object.entries({ ...own, ...files })) {
    const path = join(root, dir, PROBE_FOLDER, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  mkdirSync(tracesFolder(root, dir), { recursive: true });
  // The app may run as another user. Others can add files but not list them, and their names are random.
  chmodSync(tracesFolder(root, dir), 0o733);
}

function remove(context: Context): Answer {
  const receipt = readReceipt(context);
  if (!receipt) return { text: 'No probe is set up.' };
  const left = receipt.edits.filter((edit) => !undoEdit(context.root, edit));
  const undone = receipt.edits.filter((edit) => !left.includes(edit));
  const folders = new Set(receipt.probes.map(({ dir }) => posix.join(dir, PROBE_FOLDER)));
  for (const folder of folders) rmSync(join(context.root, folder), { recursive: true, force: true });
  rmSync(dirname(receiptFile(context)), { recursive: true });
  removeIfEmpty(context.storage);
  const lines = [
    ...[...folders].map((folder) => `deleted ${folder}/`),
    ...undone.map(({ file, isNew }) => (isNew ? `deleted ${file}` : `took its lines out of ${file}`)),
    ...left.map(
      ({ file }) => `left its lines in ${file}, since they were changed: they do nothing now, so delete them`,
    ),
  ];
  return { text: ['The probe is removed:', ...lines.map((line) => `  ${line}`)].join('\n'), isError: left.length > 0 };
}
