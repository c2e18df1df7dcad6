// What a button with no name, and no named icon, looks like or is wired to.
import { all } from '../tree.ts';
import { depicts, type Meaning, mentions } from '../vocabulary/index.ts';

const ICON_OF: [Meaning, string][] = [
  ['delete', 'delete'],
  ['edit', 'edit'],
  ['create', 'add'],
];
const WIRING = /^(class|id|onclick|data-(action|test-?id|cy)|(wire|x-on|v-on|phx)[:-]click.*|@click.*|hx-delete)$/;
const SAMPLES = 21;

export function iconByLook(control: Element): string | undefined {
  const wiring = [control, ...all('*', control).slice(0, 3)]
    .flatMap((part) => [...part.attributes])
    .flatMap(({ name, value }) => (WIRING.test(name) ? `${name} ${value.replace(/(link|btn|button)\b/gi, '')}` : []))
    .join(' ');
  const pictures = [control, ...all('*', control).slice(0, 3)]
    .flatMap((part) => [getComputedStyle(part), getComputedStyle(part, '::before')])
    .map(({ backgroundImage, maskImage }) => /[\w-]+(?=\.\w+["?])/.exec(backgroundImage + maskImage)?.[0] ?? '');
  const named = ICON_OF.find(
    ([meaning]) =>
      mentions([wiring, ...pictures].join(' '), meaning) || pictures.some((picture) => depicts(picture, meaning)),
  )?.[1];
  const [svg] = all('svg', control);
  return named ?? (svg instanceof SVGSVGElement ? shapeOf(svg) : undefined);
}

/** A plus and three dots are plain enough to be told from their ink. */
function shapeOf(svg: SVGSVGElement): 'plus' | 'dots' | undefined {
  const shapes = all('*', svg).filter((one) => one instanceof SVGGeometryElement);
  const { x, y, width, height } = svg.getBBox();
  if (shapes.length === 0 || shapes.length > 4) return undefined;
  const size = Math.max(width, height);
  const painted = shapes.map((shape) => ({ shape, style: getComputedStyle(shape) }));
  // From -1 to 1 across the picture.
  const hasInk = (across: number, down: number) => {
    const point = new DOMPoint(x + (width + across * size) / 2, y + (height + down * size) / 2);
    return painted.some(
      ({ shape, style }) =>
        (style.fill !== 'none' && shape.isPointInFill(point)) ||
        (style.stroke !== 'none' && shape.isPointInStroke(point)),
    );
  };
  const along = Array.from({ length: SAMPLES }, (_, at) => (2 * at) / (SAMPLES - 1) - 1);
  if (Math.min(width, height) < size / 3) {
    const line = along.map((at) => Number(width > height ? hasInk(at, 0) : hasInk(0, at))).join('');
    return /^0*1+0+1+0+1+0*$/.test(line) ? 'dots' : undefined;
  }
  // In a filled disc the plus is what has no ink.
  const ink = hasInk(0, 0);
  const arms = [-0.3, -0.15, 0.15, 0.3].every((at) => hasInk(at, 0) === ink && hasInk(0, at) === ink);
  const corners = [-0.3, 0.3].every((across) => [-0.3, 0.3].every((down) => hasInk(across, down) !== ink));
  return arms && corners && Math.abs(width - height) < size / 10 ? 'plus' : undefined;
}
