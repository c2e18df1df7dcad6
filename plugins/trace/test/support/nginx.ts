import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { freePort, startServer } from '../../../database/test/support/server-process.ts';

const FPM = () =>
  which.sync('php-fpm', { nothrow: true }) ??
  `/usr/sbin/${readdirSync('/usr/sbin').findLast((name) => name.startsWith('php-fpm'))}`;
const NGINX = () => which.sync('nginx', { nothrow: true }) ?? '/usr/sbin/nginx';

/** Serves a Laravel app as a container would: under another path, as another user, sharing only the traces' folder. */
export async function serveCopyWithFpm(project, databaseFile) {
  const folder = mkdtempSync(join(tmpdir(), 'webscope-fpm-'));
  const root = join(folder, 'html');
  chmodSync(folder, 0o777);
  await execa('cp', ['-RL', project, root]);
  cpSync(databaseFile, join(root, 'app.sqlite'));
  writeFileSync(
    join(root, '.env'),
    readFileSync(join(root, '.env'), 'utf8').replace(databaseFile, `${root}/app.sqlite`),
  );
  await execa('chmod', ['-R', 'a+rwX', root]);
  rmSync(join(root, '.webscope-probe/traces'), { recursive: true });
  symlinkSync(join(project, '.webscope-probe/traces'), join(root, '.webscope-probe/traces'));

  const port = await freePort();
  const user = process.getuid() === 0 ? 'user = nobody\n' : '';
  writeFileSync(
    join(folder, 'fpm.conf'),
    `[global]\nerror_log = ${folder}/fpm.log\n[app]\n${user}listen = ${folder}/fpm.sock\nlisten.mode = 0666\npm = static\npm.max_children = 1\n`,
  );
  const temporary = ['client_body', 'fastcgi', 'proxy', 'scgi', 'uwsgi'].map((use) => `${use}_temp_path ${folder};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid ${folder}/nginx.pid; events {}
    http { access_log off; ${temporary.join(' ')}
      server { listen 127.0.0.1:${port}; location / {
        fastcgi_pass unix:${folder}/fpm.sock;
        fastcgi_param SCRIPT_FILENAME ${root}/public/index.php;
        fastcgi_param REQUEST_METHOD $request_method;
        fastcgi_param REQUEST_URI $request_uri;
    } } }`,
  );
  const url = `http://127.0.0.1:${port}`;
  const stopNginx = await startServer(NGINX(), ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], () => fetch(url));
  const isUp = async () => (await fetch(`${url}/api/customers`)).ok || Promise.reject(new Error('PHP does not answer'));
  const stopFpm = await startServer(FPM(), ['--nodaemonize', '--fpm-config', join(folder, 'fpm.conf')], isUp);
  async function stop() {
    await Promise.all([stopNginx(), stopFpm()]);
    rmSync(folder, { recursive: true });
  }
  return { url, root, stop };
}
