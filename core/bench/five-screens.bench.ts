// Five screens of three real apps, with given values, from a server that has just started. docs/performance.md has the method.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { connect } from '../build/mcp-client.ts';
import { flaskAdmin } from './field/apps/flask-admin.ts';
import { gitea } from './field/apps/gitea.ts';
import { wagtail } from './field/apps/wagtail.ts';
import { type Instance, startInstance } from './field/instance.ts';
import { type Benchmark, tokens } from './measure.ts';

const SCREENS = [
  [gitea, ['milestones', 'issues']],
  [wagtail, ['users']],
  [flaskAdmin, ['events', 'articles']],
] as const;

export default (async () => {
  const instances: Instance[] = [];
  const screens: object[] = [];
  try {
    for (const [app, names] of SCREENS) {
      const instance = await startInstance(app);
      instances.push(instance);
      for (const { list, plan } of app.types.filter(({ name }) => names.some((one) => one === name)))
        screens.push({ url: instance.url + list, as: app.login, fields: plan.fields, edit: plan.edit });
    }
    const cwd = instances[0]?.root ?? '';
    const manifest = {
      project: { base_url: instances[0]?.url, origins: instances.map(({ url }) => url) },
      browser: { launch: true },
    };
    await writeFile(join(cwd, 'webscope.json'), JSON.stringify(manifest));
    return await measure(cwd, screens);
  } finally {
    for (const { stop } of instances) await stop();
  }
}) satisfies Benchmark;

async function measure(cwd: string, screens: object[]): ReturnType<Benchmark> {
  const { client, close } = await connect({ cwd });
  const exchanged: string[] = [];
  const call = async (request: { action: string; args?: unknown[] }) => {
    const { content, _meta } = (await client.callTool({ name: 'test', arguments: request })) as CallToolResult;
    const answer = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
    exchanged.push(`${JSON.stringify(request)}\n${answer}`);
    console.log(answer);
    return _meta?.['webscope/verdict'];
  };
  const started = performance.now();
  let verdict = await call({ action: 'crud', args: screens });
  while (exchanged.at(-1)?.includes('test result waits')) verdict = await call({ action: 'result' });
  const time = performance.now() - started;
  await close();
  return [
    { name: 'calls', value: exchanged.length, unit: 'count', atMost: 2 },
    { name: 'arguments and answers', value: tokens(exchanged.join('\n')), unit: 'tokens', atMost: 1500 },
    { name: 'time', value: time, unit: 'ms' },
    { name: 'verdicts other than PASS', value: Number(verdict !== 'PASS'), unit: 'count', atMost: 0 },
  ];
}
