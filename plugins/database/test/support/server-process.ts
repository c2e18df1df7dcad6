import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, type Options } from 'execa';

const START_LIMIT_MS = 100_000;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server and waits until `probe` stops throwing. Resolves to the function that stops it. */
export async function startServer(
  program: string,
  args: string[],
  probe: () => Promise<unknown>,
  options: Pick<Options, 'cwd' | 'env' | 'uid' | 'gid' | 'killSignal'> = {},
): Promise<() => Promise<void>> {
  const server = execa(program, args, { ...options, all: true, reject: false });
  let lastWords: string | undefined;
  const ended = server.then((result) => {
    lastWords = result.message ?? result.all;
  });
  const giveUpAt = Date.now() + START_LIMIT_MS;
  const refusal = () => probe().then(() => undefined, String);
  for (let reason = await refusal(); reason !== undefined; reason = await refusal()) {
    if (lastWords !== undefined || Date.now() > giveUpAt) {
      server.kill();
      throw new Error(`${program} did not start: ${lastWords ?? reason}`);
    }
    await sleep(100);
  }
  return async () => {
    server.kill();
    await ended;
  };
}
