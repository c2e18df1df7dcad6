import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { CLI, isolatedEnvironment } from '../../../../core/build/mcp-client.ts';
import { tempProject } from '../../../../core/test/support/index.ts';

/** With no Chrome configured, one is started. */
export const ownChrome = { WEBSCOPE_CDP_PORT: '', WEBSCOPE_TIMEOUT: '90000' };

/** `webscope --serve` on a free port. `call('POST /click', body, headers)` gives the status and the JSON. */
export async function startServer({ env, files, args = [] } = {}) {
  const root = tempProject(files);
  const child = execa(process.execPath, [CLI, '--serve', '0', ...args], {
    cwd: root,
    env: isolatedEnvironment({ ...ownChrome, ...env }),
    extendEnv: false,
    reject: false,
  });
  const url = await new Promise((resolve, reject) => {
    child.stdout.once('data', (line) => resolve(/http:\S+/.exec(line)[0]));
    child.then(({ stderr }) => reject(new Error(stderr)));
  });
  const call = (route, body, headers) =>
    new Promise((resolve, reject) => {
      const [method, path] = route.split(' ');
      request(url + path, { method, headers }, async (response) => {
        const reply = await text(response);
        const isJson = response.headers['content-type']?.includes('json');
        resolve({ status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(reply) : reply });
      })
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  return {
    url,
    root,
    pid: child.pid,
    call,
    async ok(route, body) {
      const reply = await call(route, body);
      if (reply.status !== 200) throw new Error(`${route}: ${JSON.stringify(reply.body)}`);
      return reply.body;
    },
    async close() {
      child.kill();
      await child;
    },
  };
}
