import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Context, createRouteMatcher, z } from 'webscope/plugin';
import { loadAppMap } from '../graph/app-map.ts';
import { actionsBehind } from '../graph/traffic.ts';

const text = z.string().optional();

const savedSweep = z.object({
  format: z.literal(1),
  at: z.iso.datetime(),
  part: text,
  screens: z.array(
    z.object({
      ...{ address: z.string(), isList: z.boolean(), verdict: z.enum(['FAIL', 'UNSURE', 'PASS']) },
      ...{ lines: z.array(z.string()), answer: text, trace: text, access: text, flaws: text, spared: text, flow: text },
      stillChanged: text,
      picture: z
        .string()
        .regex(/^\d+\.png$/)
        .optional(),
    }),
  ),
  skipped: z.array(z.object({ address: z.string(), reason: z.string() })),
  requests: z.array(z.object({ method: z.string(), path: z.string(), operation: text })),
  shown: z.array(z.string()),
  leftBehind: z.array(z.string()),
});

type Saved = z.output<typeof savedSweep>;

/** Numbers are indexes into the module map's `screens` and `endpoints`. */
export interface LastSweep extends Pick<Saved, 'at' | 'part' | 'leftBehind'> {
  /** `picture` is a PNG in base64. */
  screens: (Saved['screens'][number] & { onMap?: number })[];
  skipped: (Saved['skipped'][number] & { onMap?: number })[];
  /** The screens that a check has passed through. */
  shown: number[];
  /** The endpoints that it has reached, or may have. */
  reached: number[];
}

export type Swept = LastSweep['screens'][number];

/** `masked` is for all but the pictures: a sweep takes none of a page that shows a secret. */
export async function loadLastSweep(context: Context, masked: (saved: Saved) => Saved): Promise<LastSweep | undefined> {
  const folder = join(context.storage, 'sweep');
  const file = join(folder, 'last.json');
  if (!existsSync(file)) return undefined;
  const saved = await readFile(file, 'utf8')
    .then((json) => savedSweep.parse(JSON.parse(json)))
    .catch(() => context.note(`${file} cannot be read, so the report shows no sweep. Run webscope sweep again.`));
  if (!saved) return undefined;
  const map = await loadAppMap(context);
  const base = new URL(context.project.base_url ?? 'http://localhost').pathname.replace(/\/$/, '');
  const onMap = (address: string) => {
    const screen =
      map.screenAt(address) ?? (address.startsWith(base) ? map.screenAt(address.slice(base.length)) : undefined);
    return screen && map.screens.indexOf(screen);
  };
  const match = createRouteMatcher(map.routes);
  const { screens, skipped, requests, shown, ...rest } = masked(saved);
  const pictureAt = (name: string) => readFile(join(folder, name), 'base64').catch(() => undefined);
  return {
    ...rest,
    screens: await Promise.all(
      screens.map(async (one) => ({
        ...one,
        onMap: onMap(one.address),
        picture: one.picture && (await pictureAt(one.picture)),
      })),
    ),
    skipped: skipped.map((one) => ({ ...one, onMap: onMap(one.address) })),
    shown: shown.flatMap((address) => onMap(address) ?? []),
    reached: requests
      .flatMap(({ method, path, operation }) => [...actionsBehind(map.routes, operation), match(method, path)])
      .flatMap((route) => (route ? map.routes.indexOf(route) : [])),
  };
}
