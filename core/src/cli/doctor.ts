import { count } from '../api/answers.ts';
import type { Diagnosis } from '../api/definition.ts';
import { messageOf } from '../api/errors.ts';
import type { FactKind } from '../api/facts/index.ts';
import { notRead } from '../api/gaps.ts';
import { diagnoseChrome } from '../browser/chrome/doctor.ts';
import type { Invocation } from '../config/settings.ts';
import { bootApp } from '../host/booted.ts';
import { Call } from '../host/call.ts';
import { isForeign } from '../host/check-facts.ts';
import { withDeadline } from '../host/deadline.ts';
import { Host } from '../host/host.ts';
import { unusedPacks } from '../host/installed-packs.ts';
import { stacks } from '../host/stacks.ts';
import { diagnoseScripts } from '../tools/run/doctor.ts';
import { toolsOf } from '../tools/sets.ts';
import { diagnoseAddress } from './doctor-address.ts';
import { diagnoseLogins, diagnoseMissingLogin } from './doctor-logins.ts';
import { exitAfter } from './process.ts';

const CHECK_MS = 30_000;
const MEND_PLUGIN = 'Mend the plugin, or take it out of "plugins" in the manifest.';
const MAPPED = ['route', 'screen', 'model', 'table', 'call'] as const;

export async function doctor(invocation: Invocation): Promise<never> {
  let host: Host | undefined;
  const exit = exitAfter(async () => host?.close());
  const diagnoses = await attempt('Correct the manifest, or move it away and run --init.', async () => {
    host = await Host.open(invocation);
    return diagnose(host);
  });
  const [problems = 0, warnings = 0] = ['problem', 'warning'].map(
    (wanted) => diagnoses.filter(({ level }) => level === wanted).length,
  );
  const tally = [problems > 0 && count(problems, 'problem'), warnings > 0 && count(warnings, 'warning')].filter(
    Boolean,
  );
  const lines = diagnoses.flatMap(({ level, text, fix }) => [
    `${level.padEnd(8)}${text}`,
    ...(fix && level !== 'ok' ? [`        fix: ${fix}`] : []),
  ]);
  const report = [...lines, `${tally.join(', ') || 'No problems'}.`].join('\n');
  console.log(host ? host.secrets.mask(report) : report);
  return exit(problems === 0 ? 0 : 1);
}

async function diagnose(host: Host): Promise<Diagnosis[]> {
  const call = new Call(host);
  const checks = [
    diagnoseManifest(host),
    diagnosePlugins(host),
    diagnoseScripts(host),
    diagnoseLogins(host),
    attempt('Correct --tools, or "tools" in the manifest.', async () => [
      {
        level: 'ok',
        text: `tools: ${toolsOf(host)
          .map(({ name }) => name)
          .join(', ')}`,
      },
    ]),
    diagnoseChrome(host),
    diagnoseAddress(host),
    ...host.plugins.map((owner) =>
      attempt(`Report this to the authors of the ${owner.plugin.name} plugin.`, async () => {
        const checking = Promise.resolve(owner.plugin.doctor?.(call.contextFor(owner)) ?? []);
        return withDeadline(checking, CHECK_MS, `Checking ${owner.plugin.name}`);
      }),
    ),
  ];
  // Reading the code keeps this thread busy, so it waits for the checks that have time limits.
  return [...(await Promise.all(checks)).flat(), ...(await diagnoseBoots(host)), ...(await diagnoseFacts(host))];
}

/** The source answers for an app that does not boot, so that is only a warning. */
async function diagnoseBoots(host: Host): Promise<Diagnosis[]> {
  const owners = host.plugins.filter(({ plugin }) => plugin.boot && host.settings.manifest.project.live);
  return Promise.all(
    owners.map(async (owner): Promise<Diagnosis> => {
      const call = new Call(host);
      const app = await bootApp(call, owner, call.contextFor(owner));
      const subject = `live ${owner.plugin.name}${owner.dir === '.' ? '' : ` in ${owner.dir}/`}`;
      if (app) return { level: 'ok', text: `${subject}: the app boots, with ${count(app.routes.length, 'route')}` };
      const fix = 'Mend that, or set project.live to false.';
      return { level: 'warning', text: `${subject}: ${[...call.notes].join(' ')}`, fix };
    }),
  );
}

async function diagnoseFacts(host: Host): Promise<Diagnosis[]> {
  const call = new Call(host);
  const context = call.contextFor();
  return attempt('Run "webscope run overview" to see it fail.', async () => {
    const facts = await Promise.all(MAPPED.map((kind) => context.facts(kind)));
    // Asking is what checks the shape of a pack's facts. A pack of ours is checked by its types.
    const theirs = host.plugins.filter((owner) => isForeign(owner) && !stacks[owner.plugin.name]);
    const kinds = new Set(theirs.flatMap(({ plugin }) => Object.keys(plugin.facts ?? {}) as FactKind[]));
    for (const kind of kinds) await context.facts(kind);
    const fix = 'Add the pack that it names, if any. For the rest, agents need search and read.';
    return [
      ...diagnoseMissingLogin(host, await context.facts('route')),
      ...notRead(facts.flatMap(({ gaps }) => gaps)).map((text): Diagnosis => ({ level: 'warning', text, fix })),
      ...[...call.notes]
        .filter((note) => note.startsWith('Incomplete: '))
        .map((text): Diagnosis => ({ level: 'problem', text, fix: MEND_PLUGIN })),
    ];
  });
}

async function attempt(fix: string, check: () => Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  try {
    return await check();
  } catch (error) {
    return [{ level: 'problem', text: messageOf(error), fix }];
  }
}

function diagnoseManifest({ settings: { manifestPath, root }, warnings }: Host): Diagnosis[] {
  return [
    manifestPath
      ? { level: 'ok', text: `manifest ${manifestPath}, root ${root}` }
      : { level: 'warning', text: `no manifest: ${root} gets static answers only`, fix: 'Run "webscope --init".' },
    ...warnings.map((text): Diagnosis => ({ level: 'warning', text, fix: 'Rename or remove the key; it is ignored.' })),
  ];
}

function diagnosePlugins(host: Host): Diagnosis[] {
  const { plugins, problems } = host;
  const loaded = plugins
    .filter(({ source }) => source.origin !== 'bundled')
    .map(({ plugin, dir, source }): Diagnosis => {
      const where = dir === '.' ? '' : ` for ${dir}/`;
      return { level: 'ok', text: `pack ${plugin.name}${where}, ${source.origin}: ${source.path}` };
    });
  const unused = unusedPacks(host).map(
    (name): Diagnosis => ({
      level: 'warning',
      text: `pack ${name} is installed and not in use`,
      fix: `Run "webscope --init". If that finds no app for it, run "webscope --init --adapters ${name}", or uninstall it.`,
    }),
  );
  return [...loaded, ...unused, ...problems.map((text): Diagnosis => ({ level: 'problem', text, fix: MEND_PLUGIN }))];
}
