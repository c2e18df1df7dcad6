import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../src/policy/judge.ts';

const NAMES = {
  'public.test': ['93.184.215.14', '2606:2800:21f::1'],
  'inside.test': ['10.1.2.3'],
  'app.inside.test': ['10.1.2.4'],
  'mixed.test': ['93.184.215.14', '127.0.0.1'],
  'odd.test': ['not an address'],
};
const resolve = async (name) => NAMES[name] ?? Promise.reject(new Error('ENOTFOUND'));
const why = async (url, allowed = []) => (await judge(url, allowed, resolve)).why ?? 'allowed';

test.each([
  ...['localhost', 'LOCALHOST.', 'app.localhost', '127.0.0.1', '127.9.9.9', '127.1', '2130706433', '0x7f000001'],
  ...['0177.0.0.1', '①②⑦.0.0.1', '%31%32%37.0.0.1', '0.0.0.0', '0', '10.0.0.1', '172.16.0.1', '172.31.255.255'],
  ...['192.168.1.1', '169.254.169.254', '100.64.0.1', '224.0.0.1', '255.255.255.255', '[::]', '[::1]', '[fe80::1]'],
  ...['[fc00::1]', '[fd00:ec2::254]', '[fec0::1]', '[::ffff:127.0.0.1]', '[::ffff:a9fe:a9fe]', '[::10.0.0.1]'],
  ...['[64:ff9b::10.0.0.1]', '[2002:7f00:1::]', 'inside.test', 'mixed.test', 'odd.test', 'public.test@10.0.0.1'],
])('%s is private', async (host) => {
  expect(await why(`http://${host}/`)).toBe('private');
});

test.each(['public.test', '8.8.8.8', '172.32.0.1', '100.128.0.1', '[2606:4700::1111]', '[64:ff9b::8.8.8.8]'])(
  '%s is public',
  async (host) => {
    expect(await why(`https://${host}:8443/`)).toBe('allowed');
  },
);

test.each([
  ['file:///etc/hosts', 'scheme'],
  ['javascript:alert(1)', 'scheme'],
  ['view-source:http://public.test', 'scheme'],
  ['data:text/html,x', 'scheme'],
  ['public.test', 'malformed'],
  ['http://', 'malformed'],
])('%s is refused even when every host is allowed', async (url, reason) => {
  expect(await why(url, ['*'])).toBe(reason);
});

test('a name that does not resolve is refused', async () => {
  expect(await why('http://nowhere.test')).toBe('unresolved');
});

test.each([
  ['Inside.test', 'http://inside.test:81', 'allowed'],
  ['inside.test', 'http://app.inside.test', 'private'],
  ['*.inside.test', 'http://app.inside.test', 'allowed'],
  ['inside.test:81', 'http://inside.test:81', 'allowed'],
  ['inside.test:81', 'http://inside.test:82', 'private'],
  ['inside.test:80', 'http://inside.test', 'allowed'],
  ['http://inside.test/app', 'http://inside.test', 'allowed'],
  ['http://inside.test/app', 'http://inside.test:81', 'private'],
  ['http://localhost:*', 'http://localhost:5', 'allowed'],
  ['localhost', 'http://127.0.0.1', 'private'],
  ['::1', 'http://[::1]:5', 'allowed'],
  ['', 'http://inside.test', 'private'],
])('with %j allowed, %s is %s', async (entry, url, verdict) => {
  expect(await why(url, [entry])).toBe(verdict);
});

test('no spelling of a private address gets through', async () => {
  const address = fc.tuple(fc.constantFrom(10, 127), fc.nat(255), fc.nat(255), fc.nat(255));
  const property = fc.asyncProperty(address, async (bytes) => {
    const whole = bytes.reduce((sum, byte) => sum * 256 + byte);
    const spellings = [
      whole,
      `0x${whole.toString(16)}`,
      bytes.map((byte) => `0${byte.toString(8)}`).join('.'),
      `[::ffff:${bytes.join('.')}]`,
    ];
    for (const host of spellings) expect(await why(`http://${host}/`)).toBe('private');
  });
  await fc.assert(property, { seed: 7 });
});
