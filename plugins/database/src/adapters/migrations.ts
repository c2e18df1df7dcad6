import { type Answer, at, type Context, count, describeGaps, fail } from 'webscope/plugin';
import { connect } from '../connection/connect.ts';
import { describeDifferences } from '../drift.ts';
import { type History, readHistories } from '../migrations.ts';
import { readArguments } from './arguments.ts';

export async function migrations(context: Context, args: string[]): Promise<Answer> {
  const asked = readArguments(args);
  if (asked.text) throw new Error('Usage: migrations [--connection NAME] [--tenant NAME]. It lists, and runs none.');
  const database = await connect(context, asked);
  const stated = await context.facts('migration', { live: true });
  if (!stated.provided) return fail('No loaded pack reads migrations. The Laravel and Python packs do.');
  const histories = await readHistories(database, stated);
  const ofTenants = asked.tenant ? 0 : stated.filter(({ ledger }) => ledger.isOfTenants).length;
  // With nothing pending, a difference means that a migration is missing, or was edited after it ran.
  const isWaiting = histories.some(({ pending }) => pending?.length);
  const lines = [
    ...(histories.length > 0 ? histories.flatMap(describe) : ['No migrations were found in the code.']),
    ...(isWaiting ? [] : await describeDifferences(context, database)),
    ...(ofTenants > 0 ? [`not compared: ${count(ofTenants, 'migration')} of tenants; add --tenant NAME`] : []),
    ...describeGaps(stated.gaps),
  ];
  return { text: lines.join('\n') };
}

function describe({ ledger, all, pending, remark }: History): string[] {
  const total = count(all.length, 'migration');
  if (!pending) return [`${total}. ${remark}`];
  if (pending.length === 0) return [`None pending, of ${total}.`];
  const next = ledger.command ? `; "${ledger.command}" runs them` : '';
  return [
    [`${pending.length} pending, of ${total}${next}.`, remark].filter(Boolean).join(' '),
    ...pending.map((migration) => `${migration.name} ${at(migration)}`),
  ];
}
