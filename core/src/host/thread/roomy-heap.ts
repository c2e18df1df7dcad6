const MEGABYTES = { 'min-semi-space-size': 16, 'initial-old-space-size': 100 };
/** A thread sets up its heap in about a millisecond, and begins to load Node after about ten. */
const READ_WITHIN_MS = 4;

/**
 * V8 starts a heap small, and collects it thirty times on the way to what any analysis needs. Only flags of the whole
 * process change that, and while they are set Node cannot use its compiled modules. So they hold for a moment.
 */
export function withRoomyHeap<Thread>(start: () => Thread): Thread {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  for (const [flag, size] of Object.entries(MEGABYTES)) setFlagsFromString(`--${flag}=${size}`);
  const thread = start();
  setTimeout(() => {
    for (const flag of Object.keys(MEGABYTES)) setFlagsFromString(`--${flag}=0`);
  }, READ_WITHIN_MS);
  return thread;
}
