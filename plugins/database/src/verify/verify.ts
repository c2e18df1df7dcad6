import { type ActionContext, type Answer, type SeenRequest, z } from 'webscope/plugin';
import { connect } from '../connection/connect.ts';
import { type App, studyApp } from './app.ts';
import { checkWrite } from './check-write.ts';
import { isAccepted, type Write } from './named-rows.ts';
import { findOrphans } from './orphans.ts';
import { findOverreach } from './overreach.ts';
import { type Round, report } from './report.ts';
import { isTree } from './sent.ts';

const READS = ['GET', 'HEAD', 'OPTIONS'];
const USAGE = 'Usage: verify ["press", "Save"], or with another database: [{"tenant": "north"}, "crud", {…}]';
const choiceShape = z.strictObject({ connection: z.string().optional(), tenant: z.coerce.string().optional() });

export async function verify(context: ActionContext, args: unknown[]): Promise<Answer> {
  const [leading, action, ...actionArgs] = isTree(args[0]) ? args : [{}, ...args];
  const choice = choiceShape.safeParse(leading);
  if (!choice.success || typeof action !== 'string') throw new Error(USAGE);
  const app = await studyApp(context, await connect(context, choice.data));

  const rounds: Round[] = [];
  const outcome = await context.runAction(action, actionArgs, {
    async afterStep({ requests }) {
      const sent = requests.filter(({ method }) => !READS.includes(method));
      if (sent.length === 0) return;
      const writes = await Promise.all(sent.map((request) => toWrite(context, request)));
      rounds.push(await checkRound(app, writes));
    },
  });
  // A link, a late request or a worker may have written too.
  const rest = await checkRound(app, []);
  if (rest.rows.length > 0) rounds.push(rest);
  return report(app, action, outcome, rounds);
}

async function toWrite(context: ActionContext, request: SeenRequest): Promise<Write> {
  const named = isTree(request.sent) && request.method === 'POST' ? request.sent._method : undefined;
  const method =
    typeof named === 'string' && /^(put|patch|delete)$/i.test(named) ? named.toUpperCase() : request.method;
  return { request, method, route: await context.matchRoute(method, request.url) };
}

async function checkRound(app: App, writes: Write[]): Promise<Round> {
  const changed = await app.watch.changes();
  const round: Round = { writes, rows: [...changed], findings: [], untied: [], valuesCompared: 0 };
  // Finding what to check must not fail the step: the action still has to clean up after itself.
  try {
    for (const write of writes.filter(isAccepted)) {
      const { findings, untied, valuesCompared, named, isSentBack } = await checkWrite(app, write, changed);
      write.isSentBack = isSentBack;
      round.findings.push(...findings);
      if (writes.length === 1) round.findings.push(...findOverreach(app, write, changed));
      round.untied.push(...untied);
      round.valuesCompared += valuesCompared;
      if (named?.isUnwatched) round.rows.push(named);
    }
    round.findings.push(...(await findOrphans(app, round.rows)));
  } catch (error) {
    round.findings.push({ subject: 'verify', isDefect: true, text: `not checked: ${(error as Error).message}` });
  }
  if (changed.length > 0 && writes.length > 0 && writes.every(({ request }) => Number(request.status) >= 500)) {
    round.findings.push({
      subject: String(writes[0]?.request.url),
      isDefect: true,
      text: 'the request failed, and its changes stayed',
    });
  }
  return round;
}
