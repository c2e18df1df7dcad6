import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseArguments } from '../../src/host/arguments.ts';

const input = z.object({
  query: z.string().optional(),
  page: z.int().optional(),
  regex: z.boolean().optional(),
  words: z.array(z.string()).optional(),
  values: z.array(z.unknown()).optional(),
});

test('a number too large to be exact is refused as text, not rounded', () => {
  expect(() => parseArguments('run', input, { words: '[9007199254740993]' })).toThrow('words[0]: expected string');
  expect(parseArguments('run', input, { words: '9007199254740993' })).toEqual({ words: ['9007199254740993'] });
});

test.each([
  [
    { page: '2', regex: 'true', query: 404 },
    { page: 2, regex: true, query: '404' },
  ],
  [{ query: '["stays text"]' }, { query: '["stays text"]' }],
  [{ words: '["a", 2]' }, { words: ['a', '2'] }],
  [{ words: '1.10' }, { words: ['1.10'] }],
  [{ words: '', page: null }, { words: [] }],
  [{ values: '[{"Name": "x"}]' }, { values: [{ Name: 'x' }] }],
  [{ values: { Name: 'x' } }, { values: [{ Name: 'x' }] }],
])('%j is read by the declared types', (given, expected) => {
  expect(parseArguments('tool', input, given)).toEqual(expected);
});

test.each([
  [{ querry: 'x' }, 'Unknown tool argument "querry". Nearest: query.'],
  [{ page: 'two' }, 'Wrong arguments for tool: page: expected number, received string.'],
  [{ values: '[{"Name": ' }, 'Wrong arguments for tool: values: expected array, received string.'],
])('%j is refused', (given, message) => {
  expect(() => parseArguments('tool', input, given)).toThrow(message);
});

test('valid arguments mean the same when a client sends each as JSON text', () => {
  const valid = fc.record(
    {
      query: fc.string({ unit: 'binary' }),
      page: fc.maxSafeInteger(),
      regex: fc.boolean(),
      words: fc.array(fc.oneof(fc.string(), fc.json())),
      values: fc.array(fc.oneof(fc.string(), fc.integer(), fc.record({ Name: fc.json() }))),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(valid, (given) => {
      const asText = Object.entries(given).map(([name, value]) => [
        name,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]);
      expect(parseArguments('tool', input, given)).toEqual(given);
      expect(parseArguments('tool', input, Object.fromEntries(asText))).toEqual(given);
    }),
    { seed: 9, numRuns: 300 },
  );
});

test('any other arguments are made valid, or refused by name', () => {
  const name = fc.constantFrom(...Object.keys(input.shape), 'constructor', '__proto__', '');
  fc.assert(
    fc.property(fc.dictionary(name, fc.oneof(fc.jsonValue(), fc.json())), (given) => {
      let parsed;
      try {
        parsed = parseArguments('tool', input, given);
      } catch (error) {
        expect(error.message).toMatch(/^(Unknown tool argument "|Wrong arguments for tool: \w+)/);
        return;
      }
      expect(input.strict().safeParse(parsed).success).toBe(true);
    }),
    { seed: 9, numRuns: 500 },
  );
});
