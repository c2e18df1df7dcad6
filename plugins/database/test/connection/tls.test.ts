import { chmodSync, chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serveProject } from '../../../../core/test/support/serve.ts';
import { PASSWORD, startEngine, USER } from '../support/engines.ts';

let folder;
const file = (name) => join(folder, name);
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'webscope-tls-'));
  chmodSync(folder, 0o755);
  const issue = (name, subject, ...more) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    return execa('openssl', ['req', '-x509', ...key, '-out', `${name}.crt`, '-subj', `/CN=${subject}`, ...more], {
      cwd: folder,
    });
  };
  const signed = ['-CA', 'root.crt', '-CAkey', 'root.key', '-addext', 'basicConstraints=CA:FALSE'];
  await issue('root', 'Root');
  await issue('stranger', 'Stranger');
  await issue('server', 'localhost', ...signed, '-addext', 'subjectAltName=DNS:localhost');
  await issue('client', 'billing', ...signed);
  // PostgreSQL wants a key of its own, and does not run as root.
  if (process.getuid() === 0) chownSync(file('server.key'), 65534, 65534);
});
afterAll(() => rmSync(folder, { recursive: true }));

/** For each `host?query`: whether the server saw TLS, or else the error. */
async function outcomes(url, cases, statement) {
  const database = Object.fromEntries(
    cases.map((name) => [name, url.replace('127.0.0.1', name.split('?')[0]) + name.slice(name.indexOf('?'))]),
  );
  const files = ['root.crt', 'stranger.crt', 'client.crt', 'client.key'].map((name) => [
    name,
    readFileSync(file(name)),
  ]);
  const { run } = await serveProject({ 'webscope.json': { project: { database } }, ...Object.fromEntries(files) });
  const found = {};
  for (const name of cases) found[name] = (await run('sql', '--connection', name, statement)).text.split('\n').at(-1);
  return found;
}

const refused = (reason) => expect.stringMatching(new RegExp(`^Cannot open .*(${reason})`));
const [UNTRUSTED, MISNAMED] = [refused('unable to verify|self.signed'), refused("does not match certificate's")];

test('PostgreSQL: every sslmode means what it means to libpq', async () => {
  const settings = [
    'ssl=on',
    `ssl_cert_file=${file('server.crt')}`,
    `ssl_key_file=${file('server.key')}`,
    `ssl_ca_file=${file('root.crt')}`,
  ];
  const rules = [
    'hostssl strict all all md5',
    'hostssl mutual all all cert',
    'hostnossl plain all all md5',
    'host shop,set_up,postgres all all md5',
  ];
  writeFileSync(file('hba.conf'), rules.join('\n'));
  const engine = await startEngine(
    'postgres',
    [...settings, `hba_file=${file('hba.conf')}`].map((setting) => `--${setting}`),
  );
  onTestFinished(engine.stop);
  // Only SCRAM can bind a channel.
  const setUp = await engine.createDatabase('set_up');
  await setUp.query(`SET password_encryption = 'scram-sha-256'; ALTER USER ${USER} PASSWORD '${PASSWORD}'`);
  const meant = {
    shop: {
      '127.0.0.1?': 'TLS',
      '127.0.0.1?sslmode=disable': 'clear',
      '127.0.0.1?sslmode=allow': 'clear',
      '127.0.0.1?sslmode=prefer': 'TLS',
      '127.0.0.1?sslmode=require&channel_binding=require': 'TLS',
      '127.0.0.1?sslmode=disable&channel_binding=require': refused('channel_binding is required'),
      '127.0.0.1?sslmode=require&sslrootcert=stranger.crt': UNTRUSTED,
      '127.0.0.1?sslmode=verify-ca&sslrootcert=root.crt': 'TLS',
      '127.0.0.1?sslmode=verify-ca&sslrootcert=stranger.crt': UNTRUSTED,
      '127.0.0.1?sslmode=verify-ca': refused('needs a file in sslrootcert'),
      '127.0.0.1?sslmode=verify-full&sslrootcert=root.crt': MISNAMED,
      'localhost?sslmode=verify-full&sslrootcert=root.crt': 'TLS',
      'localhost?sslmode=verify-full&sslrootcert=gone.crt': refused('gone.crt, does not exist'),
      'localhost?sslrootcert=system': UNTRUSTED,
      'localhost?sslaccept=strict&sslcert=root.crt': 'TLS',
    },
    strict: { '127.0.0.1?sslmode=allow': 'TLS', '127.0.0.1?sslmode=disable': refused('no encryption') },
    plain: { '127.0.0.1?sslmode=prefer': 'clear', '127.0.0.1?sslmode=require': refused('SSL encryption') },
    mutual: {
      '127.0.0.1?sslmode=require&sslcert=client.crt&sslkey=client.key': 'TLS',
      '127.0.0.1?sslmode=require': refused('client certificate'),
    },
  };
  const statement = "SELECT CASE WHEN ssl THEN 'TLS' ELSE 'clear' END FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
  for (const [name, cases] of Object.entries(meant)) {
    expect(await outcomes((await engine.createDatabase(name)).url, Object.keys(cases), statement)).toEqual(cases);
  }
});

test("MariaDB: every ssl-mode means what it means to MySQL's client", async () => {
  const engine = await startEngine('mysql', [`--ssl-cert=${file('server.crt')}`, `--ssl-key=${file('server.key')}`]);
  onTestFinished(engine.stop);
  const meant = {
    '127.0.0.1?': 'TLS',
    '127.0.0.1?ssl-mode=DISABLED': 'clear',
    '127.0.0.1?ssl-mode=REQUIRED': 'TLS',
    '127.0.0.1?ssl_ca=stranger.crt': UNTRUSTED,
    '127.0.0.1?ssl-mode=VERIFY_CA&ssl-ca=root.crt': 'TLS',
    '127.0.0.1?ssl-mode=VERIFY_IDENTITY&ssl-ca=root.crt': MISNAMED,
    'localhost?ssl-mode=VERIFY_IDENTITY&ssl-ca=root.crt': 'TLS',
  };
  const statement = `SELECT IF(variable_value = '', 'clear', 'TLS') FROM information_schema.session_status WHERE variable_name = 'Ssl_version'`;
  expect(await outcomes((await engine.createDatabase('shop')).url, Object.keys(meant), statement)).toEqual(meant);
});
