import type { Size } from '../chrome/transport.ts';
import type { Stepper } from './driver.ts';
import { type Effect, step } from './effect.ts';

export const DEVICES: Record<string, Size> = {
  phone: { width: 390, height: 844 },
  tablet: { width: 820, height: 1180 },
  laptop: { width: 1366, height: 768 },
  desktop: { width: 1920, height: 1080 },
};
const BRANDS: Record<string, string> = { mobile: 'phone', iphone: 'phone', android: 'phone', ipad: 'tablet' };
const [SMALLEST, LARGEST] = [200, 4000];

/** `"phone"`, `"800x600"` or two numbers. Nothing for `"reset"`. */
function sizeOf(given: (string | number)[]): Size | undefined {
  const text = given.join('x').trim().toLowerCase();
  if (text === 'reset') return undefined;
  const name = Object.hasOwn(BRANDS, text) ? BRANDS[text] : text;
  const device = Object.entries(DEVICES).find(([known]) => known === name)?.[1];
  const [width = 0, height = 0] = /^(\d+) ?[x×] ?(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (device || (Math.min(width, height) >= SMALLEST && Math.max(width, height) <= LARGEST))
    return device ?? { width, height };
  throw new Error(
    `Give a size such as "390x844", from ${SMALLEST} to ${LARGEST} a side, or one of: ${Object.keys(DEVICES).join(', ')}, reset.`,
  );
}

export async function setViewport(
  driver: Stepper,
  given: (string | number)[],
): Promise<{ size?: Size; effect: Effect }> {
  const { transport } = driver.page;
  const size = sizeOf(given);
  if (!transport.resize) throw new Error('A snippet cannot resize its own tab.');
  const resize = transport.resize.bind(transport);
  return { size, effect: await step(driver, { action: 'viewport', args: given }, () => resize(size)) };
}
