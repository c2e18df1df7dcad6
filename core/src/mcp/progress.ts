import type { ProgressToken, ServerNotification } from '@modelcontextprotocol/sdk/types.js';

// Clients that reset their timeout on progress then wait for a call that says nothing itself.
const HEARTBEAT_MS = 5000;

export function reportProgress(
  progressToken: ProgressToken | undefined,
  send: (notification: ServerNotification) => Promise<void>,
): { say(message: string): void; stop(): void } {
  let progress = 0;
  let active = progressToken !== undefined;
  function say(message?: string): void {
    if (!active || progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    send({ method: 'notifications/progress', params }).catch(stop);
  }
  function stop(): void {
    active = false;
    clearInterval(heartbeat);
  }
  const heartbeat = active ? setInterval(say, HEARTBEAT_MS) : undefined;
  return { say, stop };
}
