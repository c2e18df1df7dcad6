import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { openProject } from 'webscope/testing';
import { tempProject } from './temp-project.ts';

/**
 * The `test` tool on a Chrome of its own. `run(action, ...args)` gives the answer, and `say` its text, failing
 * on an error. Nothing listens on port 1, so the developer's Chrome is never found.
 */
export async function drive(baseUrl, { env, project, browser, plugins = [], files, ...manifest } = {}) {
  const root = tempProject(files);
  const app = await openProject({
    root,
    plugins,
    project: { base_url: baseUrl, ...project },
    browser: { launch: true, ...browser },
    env: { WEBSCOPE_CDP_PORT: '1', ...env },
    ...manifest,
  });
  const run = (action, ...args) => app.test(action, args);
  async function say(action, ...args) {
    const answer = await run(action, ...args);
    if (answer.isError) throw new Error(`${action} failed: ${answer.text}`);
    return answer.text;
  }
  return { root, run, say, close: app.close };
}

/**
 * A loopback server. Set `routes[path]` to HTML or to a handler; any other request gets `{}`.
 * `received` holds every request that was not a GET.
 */
export async function servePages(routes = {}) {
  const received = [];
  const server = createServer(async (request, response) => {
    const path = request.url.split('?')[0];
    const body = await text(request);
    if (request.method !== 'GET') received.push({ method: request.method, path, body });
    const route = routes[path];
    if (typeof route === 'function') return route(request, response, body);
    response.setHeader('content-type', route ? 'text/html; charset=utf-8' : 'application/json');
    response.end(route ? `<!doctype html>${route}` : '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    routes,
    received,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
