// Sessions as the manifest, the environment and the flags set them up.
import { z } from 'webscope/plugin';
import { CHARACTERS_PER_TOKEN, type Settings } from '../../../core/src/entries/for-browse.ts';
import { DEVICES, type Device, deviceNamed } from './devices.ts';
import { BrowseError } from './errors.ts';
import { cols as colsSchema } from './operations/table.ts';
import { Policy } from './policy/policy.ts';
import { Chrome } from './session/chrome.ts';
import { Pool } from './session/pool.ts';
import type { SessionOptions } from './session/session.ts';

/** As given: a flag's or a variable's text, or a number. */
export interface Choices {
  cols?: number | string;
  timeout?: number | string;
  device?: string;
  proxy?: string;
}

/** An answer's other lines need some of its limit. */
const VIEW_SHARE = 0.9;

export function numberFrom(name: string, given: number | string, schema: z.ZodType<number>): number {
  const { data, error } = schema.safeParse(Number(given));
  if (error) throw new BrowseError('INVALID_PARAM', `${name} cannot be "${given}": ${error.issues[0]?.message}.`);
  return data;
}

export function deviceFrom(name: string): Device {
  const device = deviceNamed(name);
  if (device) return device;
  throw new BrowseError('INVALID_PARAM', `No device "${name}". There are: ${[...DEVICES.keys()].join(', ')}, desktop.`);
}

function proxyFrom(given: string): string {
  const url = given.includes('://') ? given : `http://${given}`;
  if (URL.canParse(url) && /^(https?|socks[45]?):/i.test(url)) return url.replace(/\/$/, '');
  throw new BrowseError('INVALID_PARAM', 'The proxy must be an http, https, socks4 or socks5 URL.');
}

export const checked = ({ cols, timeout, device, proxy }: Choices & Required<Pick<Choices, 'cols'>>) => ({
  cols: numberFrom('cols', cols, colsSchema),
  timeoutMs: numberFrom('timeout', timeout ?? 30_000, z.number().min(100).max(600_000)),
  device: device ? deviceFrom(device) : undefined,
  proxy: proxy ? proxyFrom(proxy) : undefined,
});

function policyOf({ browser, manifest: { project }, env }: Settings): Policy {
  const alias = env.WEBSHOT_ALLOW_HOSTS?.split(',') ?? [];
  return new Policy([
    ...browser.allowHosts,
    ...alias,
    ...project.origins,
    ...(project.base_url ? [project.base_url] : []),
  ]);
}

export function chromeOf({ browser, env }: Settings, starts: boolean): Chrome {
  const alias = env.WEBSCOPE_CDP ? undefined : env.WEBSHOT_CDP_URL;
  return new Chrome(alias ? { ...browser, cdp: alias, cdpChosen: true } : browser, { starts });
}

export function sessionOptionsOf(settings: Settings, flags: Choices, defaultCols: number): SessionOptions {
  const { env, manifest, root } = settings;
  return {
    ...checked({
      cols: flags.cols ?? (env.WEBSCOPE_COLS || defaultCols),
      timeout: flags.timeout ?? (env.WEBSCOPE_TIMEOUT || undefined),
      device: flags.device,
      proxy: flags.proxy ?? env.WEBSCOPE_PROXY,
    }),
    policy: policyOf(settings),
    settleMs: manifest.browser.settle_ms,
    budget: manifest.token_limit * CHARACTERS_PER_TOKEN * VIEW_SHARE,
    root,
  };
}

export function poolOf(settings: Settings, flags: Choices, defaultCols: number): Pool {
  const { WEBSCOPE_MAX_SESSIONS: most, WEBSCOPE_SESSION_IDLE: idle } = settings.env;
  return new Pool(chromeOf(settings, true), sessionOptionsOf(settings, flags, defaultCols), {
    mostSessions: numberFrom('WEBSCOPE_MAX_SESSIONS', most || 32, z.int().min(1)),
    idleMs: 1000 * numberFrom('WEBSCOPE_SESSION_IDLE', idle || 900, z.number().positive().max(604_800)),
  });
}
