// Speeds short animations up while Webscope is at work in the page. A long one may be a timer: many toasts commit a
// delete when their progress bar ends.
import { shadowRoots } from './tree.ts';
import { WAITS } from './waits.ts';

const RATE = 20;

const hurried = new WeakSet<Animation>();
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
    if (!isShort || animation.playState !== 'running' || hurried.has(animation)) continue;
    hurried.add(animation);
    animation.playbackRate *= RATE;
  }
  isRunning = performance.now() < hurryUntil;
  if (isRunning) requestAnimationFrame(hurryEachFrame);
}
