import { expect, onTestFinished, test, vi } from 'vitest';
import { saveButton, useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage({ env: { LICENCE: 'kq83hd72jsnv91' }, allowed_env: ['LICENCE'] });

async function logOf(setting, work) {
  vi.stubEnv('WEBSCOPE_DEBUG', setting);
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.unstubAllEnvs();
  });
  await work();
  return write.mock.calls.map(([line]) => String(line)).filter((line) => line.startsWith('webscope '));
}

test('says why a control was chosen and how each wait ended', async () => {
  await page.show('<button>Idle now</button>');
  const lines = await logOf('1', () => page.say('press', 'Idle'));
  expect(lines.map((line) => line.replace(/^webscope +\d+ ms +| after \d+ ms|\n/g, ''))).toEqual(
    expect.arrayContaining([
      'action press',
      '"Idle" is the button "Idle now": no other name is closer',
      'wait in locate: seen',
      expect.stringMatching(/^wait in \S+: settled$/),
      expect.stringMatching(/^wait in \S+: the clock ran out \(\d+ ms\)$/),
    ]),
  );
});

test('masks typed passwords and values from the environment', async () => {
  await page.show(`<label>Password <input type="password" oninput="echo.textContent = 'Use ' + value"></label>
    <label>Licence <input></label> <button id="echo">Use</button> <button>Key kq83hd72jsnv91</button>`);
  const lines = await logOf('1', async () => {
    await page.say('fill', { Password: 'Tr0ub4dor-horse', Licence: 'env:LICENCE' });
    await page.say('press', 'Use');
    await page.say('press', 'Key');
  });
  expect(lines.filter((line) => line.includes('is the button'))).toHaveLength(2);
  expect(lines.join('')).not.toMatch(/Tr0ub4dor|kq83hd72/);
});

test('is silent unless asked', async () => {
  await page.show(saveButton("''"));
  expect(await logOf('', () => page.say('press', 'Save'))).toEqual([]);
});
