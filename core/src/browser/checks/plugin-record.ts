// The ledger and the guard, for a plugin's check.
import type { TestRecord } from '../../api/actions.ts';
import { type Answer, conclude } from '../../api/answers.ts';
import { messageOf } from '../../api/errors.ts';
import type { Driver } from '../actions/driver.ts';
import { Ledger } from './ledger.ts';
import { testPrefixOf } from './marker.ts';
import { RecordList } from './record/list.ts';
import { OwnRecord } from './record/own-record.ts';
import { carriesAny } from './write.ts';

export async function testRecord(driver: Driver, marker: string): Promise<TestRecord> {
  if (!marker.startsWith(testPrefixOf(driver)))
    throw new Error(`A test record's marker starts with ${testPrefixOf(driver)}.`);
  await driver.enter();
  const list = new RecordList(driver);
  await list.survey([marker], [], { roughly: true }, 'Use another value, or purge.');
  const record = new OwnRecord(driver, list.others, marker);
  const entry = new Ledger(driver).note(marker, list.url);
  return {
    async runAction(does, action, args) {
      const since = performance.now();
      const answer = await record
        .guarded(() => driver.run(action, args), { does })
        .catch((error) => conclude('UNSURE', messageOf(error)));
      const writes = driver.page.transport.traffic.since(since).filter(({ isWrite }) => isWrite);
      if (does === 'create') await record.learnFrom(writes.find((write) => carriesAny([marker], write)));
      return answer;
    },
    strike: () => entry.strike(),
  };
}

/** Runs a plugin's action, and adds to its answer the test records that it has left. */
export async function namingLeftovers(driver: Driver, name: string, run: () => Promise<Answer>): Promise<Answer> {
  const ledger = new Ledger(driver);
  const answer = await run();
  const { own } = ledger.close();
  if (!own) return answer;
  const text = `${answer.text}\n? ${own}`;
  return answer.isError ? { ...answer, text } : conclude('UNSURE', `${name}\n${text}`);
}
