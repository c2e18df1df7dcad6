import type { Connection, Context } from 'webscope/plugin';
import { isContainerName, portOf } from './address.ts';
import { composeFiles, containersOf } from './compose.ts';
import type { Target } from './parameters.ts';

const ON_LOOPBACK = /^(?:(?:127\.0\.0\.1|0\.0\.0\.0):)?(\d+):(\d+)(?:\/tcp)?$/;

/** Where Compose defines the host, only a port that it publishes leads there. The same port here is another server's. */
export async function withPublishedPort(
  context: Context,
  target: Target,
  { sources = [], variables = {} }: Connection,
): Promise<Target> {
  if (!isContainerName(target)) return target;
  const files = await composeFiles(context, sources);
  // A file that cannot be read publishes nothing that is known.
  const all = await Promise.all(files.map((file) => containersOf(context, file, variables))).catch(() => undefined);
  const layers = all?.flat().filter(({ names }) => names.includes(target.host ?? ''));
  if (layers?.length === 0 || layers?.some(({ sharesHostNetwork }) => sharesHostNetwork)) return target;

  let forwardedPort = target.forwardedPort;
  for (const { ports } of layers ?? []) {
    // An override withdraws them with `!reset []`.
    if (ports?.length === 0) forwardedPort = undefined;
    const mapping = ports?.map((port) => ON_LOOPBACK.exec(port)).find((found) => Number(found?.[2]) === portOf(target));
    if (mapping) forwardedPort = Number(mapping[1]);
  }
  return { ...target, forwardedPort, isUnpublished: !forwardedPort };
}
