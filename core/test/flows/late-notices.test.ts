import { expect, test } from 'vitest';
import { Journal } from '../../src/browser/chrome/journal.ts';
import { LateNotices } from '../../src/browser/flows/late-notices.ts';

test('a notice between two steps goes to the first, and one after the last step to that', () => {
  const [journal, late] = [new Journal(), new LateNotices()];
  const [first, second] = [{ notices: [] }, { notices: ['Opened'] }];
  late.follow(first, journal);
  journal.add({ kind: 'notice', text: 'Saved' });
  Object.assign(journal, { steps: 1, stepPosition: journal.position });
  journal.add({ kind: 'notice', text: 'Opened' });
  late.follow(second, journal);
  journal.add({ kind: 'notice', text: 'Deleted' });
  late.collect();
  expect([first.notices, second.notices]).toEqual([['Saved'], ['Opened', 'Deleted']]);
});
