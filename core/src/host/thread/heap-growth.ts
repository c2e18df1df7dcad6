import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** By how much a heap of at least that size may grow between collections. With 0, V8 decides, and mostly lets it double. */
const GROWTH = [
  { megabytes: 150, percent: 10 },
  { megabytes: 50, percent: 0 },
  { megabytes: 0, percent: 200 },
];
const LOOK_EVERY_MS = 100;

let reached = -1;

function adjustGrowth(): void {
  const used = getHeapStatistics().used_heap_size / 2 ** 20;
  const step = GROWTH.find(({ megabytes }) => megabytes <= used && megabytes > reached);
  if (!step) return;
  reached = step.megabytes;
  setFlagsFromString(`--heap-growing-percent=${step.percent}`);
}

/** Few collections are quick, and affordable only while the heap is small. */
export async function curbingHeap<Result>(work: () => Promise<Result>): Promise<Result> {
  const looking = setInterval(adjustGrowth, LOOK_EVERY_MS);
  adjustGrowth();
  return work().finally(() => clearInterval(looking));
}
