import type { Page } from '../chrome/page.ts';
import type { Control, Point } from '../page/protocol.ts';
import { WAITS } from '../page/waits.ts';
import type { Stepper } from './driver.ts';
import { type Effect, step } from './effect.ts';
import { locate, nameOf, reach } from './target.ts';

/** Past what Chrome and libraries take for a shaky click. */
const LIFT = [4, 12];
const LANDING = [-2, -1, 0];

/** Drags with the mouse, which serves both pointer events and HTML's drag and drop. */
export async function drag(
  driver: Stepper,
  source: string,
  target: string,
): Promise<{ from: string; to: string; effect: Effect }> {
  const { page } = driver;
  const { transport } = page;
  if (!transport.carry) throw new Error('drag needs a real mouse, which a snippet lacks.');
  const carry = transport.carry.bind(transport);
  const [dragged, place] = [await locate(page, source), await locate(page, target)];
  if (dragged.ref === place.ref) throw new Error('Both targets name the same thing.');
  const pointOf = async (control: Control) => (await reach(page, async () => control, { evenDisabled: true })).point;
  // Libraries follow a drag on frames and timers of their own.
  const linger = () => page.ask('quiet', WAITS.dragMove, WAITS.restless);

  const effect = await step(
    driver,
    { action: 'drag', args: [source, target] },
    async () => {
      // Whatever cannot be reached is told before anything is lifted.
      await pointOf(place);
      let at = await pointOf(dragged);
      const start = at;
      try {
        // The picture that follows the pointer is a small pinned box, as a notice is.
        transport.journal.noNotice = dragged.name;
        await carry('grab', at);
        await linger();
        for (const distance of LIFT) {
          await carry('move', { ...start, x: start.x + distance });
          await linger();
        }
        // Only now, since it may take scrolling, and lifting may have moved things.
        const end = await destination(page, dragged, place);
        for (const offset of LANDING) {
          at = { ...end, x: end.x + offset };
          await carry('move', at);
          await linger();
        }
      } finally {
        transport.journal.noNotice = undefined;
        await carry('drop', at);
      }
    },
    { expects: 'anything' },
  );
  return { from: nameOf(dragged), to: nameOf(place), effect };
}

/** By its box, since the dragged thing's picture, or a layer that catches the drop, may cover it by now. */
async function destination(page: Page, dragged: Control, place: Control): Promise<Point> {
  const centre = await page.on('centre', place.ref);
  const [frame, other] = [dragged, place].map(({ ref }) => ref.split(':')[0]);
  const { x, y } = (frame === other && (await page.on('dropZone', dragged.ref, place.ref))) || centre;
  const origin = await page.originOf(place.ref);
  return { x: origin.x + x, y: origin.y + y };
}
