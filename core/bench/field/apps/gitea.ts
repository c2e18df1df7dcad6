import { chmod, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import type { TestDatabase } from '../../../../plugins/database/test/support/engines.ts';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import { type FieldApp, PASSWORD, type Place } from '../app.ts';
import { fromCondaForge } from '../install.ts';
import { postJson, seeded } from '../seed.ts';

const isRoot = process.getuid?.() === 0;
const user = isRoot ? 'nobody' : userInfo().username;

function connection({ name, url }: TestDatabase): string {
  if (url.startsWith('sqlite:')) return `DB_TYPE = sqlite3\nPATH = ${name}\nSQLITE_TIMEOUT = 20000`;
  const { host, username, password } = new URL(url);
  return `DB_TYPE = mysql\nHOST = ${host}\nNAME = ${name}\nUSER = ${username}\nPASSWD = \`${decodeURIComponent(password)}\``;
}

const settings = ({ port, url, database }: Place) => `RUN_USER = ${user}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
${connection(database)}
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[mailer]
ENABLED = false
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
`;

async function seed(url: string): Promise<void> {
  const authorization = `Basic ${btoa(`keeper:${PASSWORD}`)}`;
  const post = (path: string, body: object) => postJson(`${url}/api/v1${path}`, body, { authorization });
  await post('/user/repos', { name: 'shop' });
  for (const name of ['billing', 'search', 'shipping']) {
    const description = `All about ${name}`;
    await post('/repos/keeper/shop/labels', { name, description, color: '#0052cc' });
    await post('/repos/keeper/shop/milestones', { title: `New ${name}`, description });
    await post('/repos/keeper/shop/issues', { title: `Speed up ${name}`, body: description });
    await post('/admin/users', { username: `${name}-team`, email: `${name}@example.test`, password: PASSWORD });
  }
}

export const gitea: FieldApp = {
  name: 'gitea',
  engine: 'sqlite',
  async start(place) {
    const programs = await fromCondaForge('gitea', ['gitea=1.25']);
    const { root, url, database } = place;
    const config = join(root, 'app.ini');
    await writeFile(config, settings(place));
    for (const file of [config, database.name].filter(isAbsolute)) await chmod(file, 0o666);
    const options = {
      cwd: root,
      env: { HOME: root, USER: user, GITEA_WORK_DIR: root, PATH: `${programs}:${process.env.PATH}` },
      // Gitea refuses to run as root.
      ...(isRoot && { uid: 65534, gid: 65534 }),
    };
    const program = join(programs, 'gitea');
    const admin = ['--admin', '--username', 'keeper', '--email', 'keeper@example.test', '--password', PASSWORD];
    await execa(program, ['-c', config, 'migrate'], options);
    await execa(program, ['-c', config, 'admin', 'user', 'create', ...admin], options);
    const stop = await startServer(program, ['-c', config, 'web'], () => fetch(url), {
      ...options,
      killSignal: 'SIGKILL',
    });
    return seeded(stop, seed(url));
  },
  login: { user: 'keeper', password: PASSWORD },
  bookkeeping: [
    'action',
    'notification',
    'issue_user',
    'issue_index',
    'issue_content_history',
    'repository.num_issues',
    'repository.num_milestones',
    'repository.updated_unix',
  ],
  types: [
    {
      name: 'labels',
      list: '/keeper/shop/labels',
      table: 'label',
      plan: {
        fields: { Name: 'ZZ_E2E urgent', Description: 'Needs an answer today', Color: '#e11d21' },
        edit: { Description: 'Needs an answer this week' },
      },
      lose: { label: 'Description', column: 'description' },
      cut: { label: 'Description', column: 'description' },
      harm: 'delete',
    },
    {
      name: 'milestones',
      list: '/keeper/shop/milestones',
      table: 'milestone',
      plan: {
        fields: { Title: 'ZZ_E2E spring', 'Due Date': '2031-03-14', Description: 'All that ships in spring' },
        edit: { Description: 'All that ships by summer' },
      },
      lose: { label: 'Due Date', column: 'deadline_unix' },
      cut: { label: 'Description', column: 'content' },
      harm: { overwrite: 'content' },
    },
    {
      name: 'users',
      list: '/-/admin/users',
      table: 'user',
      plan: {
        fields: { Username: 'ZZ_E2E_support', 'Email Address': 'support@example.test', Password: 'long-enough-7731' },
        edit: { 'Full Name': 'Support desk team', Website: 'https://example.test/support' },
      },
      lose: { label: 'Website', column: 'website' },
      cut: { label: 'Full Name', column: 'full_name' },
      harm: { overwrite: 'full_name' },
    },
    {
      name: 'issues',
      list: '/keeper/shop/issues',
      table: 'issue',
      plan: {
        fields: { Title: 'ZZ_E2E slow checkout', 'Leave a comment': 'Paying takes a whole minute' },
        edit: { Title: 'ZZ_E2E slow payment' },
      },
      lose: { label: 'Leave a comment', column: 'content' },
      cut: { label: 'Leave a comment', column: 'content' },
      harm: 'delete',
    },
  ],
};

export const giteaOnMariadb: FieldApp = {
  ...gitea,
  name: 'gitea-mariadb',
  engine: 'mysql',
  types: gitea.types.filter(({ name }) => name === 'milestones'),
};
