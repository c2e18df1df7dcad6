import { withDeadline } from '../../../host/deadline.ts';
import { WAITS } from '../../page/waits.ts';
import type { Page } from '../page.ts';
import type { Tab } from './tab.ts';

/** A larger image breaks every later turn in some clients. */
const LONGEST_SIDE = 2000;
const SCALE = 2;
const MOST_TILES = 5;

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Pictures {
  /** PNGs in base64, from the top down. */
  tiles: string[];
  /** The height in CSS pixels that did not fit in them. */
  leftOut: number;
}

/** Pictures of the view, of the whole page, or of the element with this ref. */
export async function takePictures(tab: Tab, page: Page, of: 'view' | 'page' | { ref: string }): Promise<Pictures> {
  const { cssVisualViewport: view, cssContentSize: content } = await tab.session.send('Page.getLayoutMetrics');
  const inView = { x: view.pageX, y: view.pageY, width: view.clientWidth, height: view.clientHeight };
  const area = of === 'view' ? inView : of === 'page' ? content : await areaOf(page, of.ref, inView);
  const density = await page.evaluate<number>('devicePixelRatio');
  // Text stays legible down to a scale of 1, so a taller area is cut into tiles instead.
  const fitsAt = of === 'view' ? LONGEST_SIDE / area.height : Math.max(1, LONGEST_SIDE / area.height);
  const scale = Math.min(SCALE, LONGEST_SIDE / area.width, fitsAt);
  const tileHeight = Math.floor(LONGEST_SIDE / scale + 0.001);
  const tiles: string[] = [];
  for (let top = 0; top < area.height - 1 && tiles.length < MOST_TILES; top += tileHeight) {
    const clip = { ...area, y: area.y + top, height: Math.min(tileHeight, area.height - top), scale: scale / density };
    const capture = tab.session.send('Page.captureScreenshot', { clip, captureBeyondViewport: of !== 'view' });
    tiles.push((await withDeadline(capture, WAITS.screenshot, 'Taking the screenshot')).data);
  }
  return { tiles, leftOut: Math.max(0, Math.round(area.height - tiles.length * tileHeight)) };
}

async function areaOf(page: Page, ref: string, view: Area): Promise<Area> {
  const box = (await page.transport.evaluateOn(ref, 'element => element.getBoundingClientRect()')) as Area;
  if (box.width < 2 || box.height < 2) throw new Error('That element has no size, so there is nothing to picture.');
  const origin = await page.originOf(ref);
  const [x, y] = [view.x + origin.x + box.x, view.y + origin.y + box.y];
  return { x, y, width: Math.ceil(box.width), height: Math.ceil(box.height) };
}

export const asImages = ({ tiles }: Pictures) => tiles.map((base64) => ({ mimeType: 'image/png', base64 }));
