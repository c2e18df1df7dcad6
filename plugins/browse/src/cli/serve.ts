import { z } from 'webscope/plugin';
import { exitAfter, type Settings } from '../../../../core/src/entries/for-browse.ts';
import { isLoopback } from '../http/access.ts';
import { createHttpServer } from '../http/server.ts';
import { numberFrom, poolOf } from '../settings.ts';
import { type Flags, SHELL_COLS } from './flags.ts';

export async function serve(settings: Settings, flags: Flags): Promise<void> {
  const { env } = settings;
  const { host = '127.0.0.1' } = flags;
  const apiKey = env.WEBSCOPE_API_KEY || undefined;
  if (!isLoopback(host) && !apiKey) throw new Error(`Others can reach ${host}, so set WEBSCOPE_API_KEY first.`);
  const stated = typeof flags.serve === 'string' ? flags.serve : (flags.port ?? (env.WEBSCOPE_PORT || 3000));
  const port = numberFrom('The port', stated, z.int().min(0).max(65_535));
  const pool = poolOf(settings, flags, SHELL_COLS);
  const server = createHttpServer(pool, { host, apiKey, corsOrigin: env.WEBSCOPE_CORS_ORIGIN?.replace(/\/$/, '') });
  exitAfter(async () => {
    await Promise.all([server.close(), pool.close()]);
  });
  // One page's stray failure must not end the other sessions.
  process.on('uncaughtException', (error) => console.error('webscope:', error));
  const address = await server.listen({ host: host.replace(/^\[|\]$/g, ''), port }).catch((error) => {
    throw error.code === 'EADDRINUSE' ? new Error(`Port ${port} is in use. Choose another with --port.`) : error;
  });
  console.log(`Webscope listens on ${address}`);
}
