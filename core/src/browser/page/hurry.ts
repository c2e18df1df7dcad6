// Speeds short animations up while Webscope is at work in the page. A long one may be a timer: many toasts commit a
// delete when their progress bar ends.
import { shadowRoots } from './tree.ts';
import { WAITS } from './waits.ts';

const RATE = 20;
/** Vue listens for the end of keyframes only this many frames in. If it misses that, what has faded out shows again. */
const UNHEARD_FRAMES = 2;

const framesSeen = new WeakMap<Animation, number>();
let hurryUntil = 0;
let isRunning = false;

/** It stops by itself, so there is nothing to put back. */
export function hurryAnimations(): void {
  hurryUntil = performance.now() + WAITS.hurrying;
  if (!isRunning) requestAnimationFrame(hurryEachFrame);
  isRunning = true;
}

function hurryEachFrame(): void {
  for (const animation of [document, ...shadowRoots()].flatMap((root) => root.getAnimations())) {
    const isShort = Number(animation.effect?.getComputedTiming().endTime) <= WAITS.longestHurried;
    if (!isShort || animation.playState !== 'running') continue;
    const frames = framesSeen.get(animation) ?? 0;
    framesSeen.set(animation, frames + 1);
    if (frames === (animation instanceof CSSAnimation ? UNHEARD_FRAMES : 0)) animation.playbackRate *= RATE;
  }
  isRunning = performance.now() < hurryUntil;
  if (isRunning) requestAnimationFrame(hurryEachFrame);
}
