import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kindOf } from '../../src/catalog/column-types.ts';
import { zoneHours } from '../../src/verify/times.ts';
import { holdsValue, isRounded } from '../../src/verify/values.ts';

const holds = (cell, sent, type) => holdsValue(cell, sent, { type, kind: kindOf(type) });

test.for([
  ['12.50', 12.5, 'decimal(8,2)', true],
  ['0.00', '-0', 'decimal(8,2)', true],
  ['0.0000001', 1e-7, 'decimal(12,7)', true],
  ['9007199254740992', '9007199254740993', 'bigint', false],
  ['0', '', 'integer', false],
  ['7', '007', 'varchar(3)', false],
  ['t', 'on', 'boolean', true],
  ['0', true, 'tinyint(1)', false],
  ['a\nb', 'a\r\nb', 'text', true],
  ['ES ', 'ES', 'char(3)', true],
  ['10:30:00', '10:30', 'time', true],
  ['2025-03-01 00:00:00', '2025-03-01', 'date', true],
  ['2025-03-01 09:30:00+00', '2025-03-01T10:30+01:00', 'timestamptz', true],
  ['2025-03-01', '2025-03-01T10:30', 'date', false],
  ['{"a": 1}', '{"a":1}', 'jsonb', true],
  ['[1]', [1, 2], 'text', false],
  ['1', 'y', 'boolean', true],
  [null, '', 'integer', true],
  ['09:30:00+00', '09:30', 'timetz', true],
  ['14:30:00', '2:30 PM', 'time', true],
  ['1 day 02:00:00', 'P1DT2H', 'interval', true],
  ['1 mon', 'PT1M', 'interval', false],
  ['2025-06-30', '30/06/2025', 'date', true],
  ['2025-06-30', 'June 30, 2025', 'date', true],
  ['2025-06-29', '2025-06-30', 'date', false],
  ['1751327999', '2025-06-30', 'bigint', true],
  ['1751414399', '2025-06-30', 'bigint', false],
  ['$1,200.50', '1200.5', 'money', true],
])('%j holds %j in %s: %s', ([cell, sent, type, expected]) => {
  expect(holds(cell, sent, type)).toBe(expected);
});

test('a decimal is either held or rounded by a smaller scale, never both or neither', () => {
  fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), fc.integer({ min: 0, max: 4 }), (thousandths, scale) => {
      const [sent, stored] = [String(thousandths / 1000), (thousandths / 1000).toFixed(scale)];
      expect(isRounded(sent, stored)).toBe(!holds(stored, sent, 'numeric'));
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('only a shift that a time zone could cause is put down to one', () => {
  const shifted = ['2025-03-01 04:30:00', '2025-03-01 10:07:00', '2025-03-02 10:00:00'];
  expect(shifted.map((stored) => zoneHours('2025-03-01T10:00', stored))).toEqual([-5.5, undefined, undefined]);
});
