import { validate } from '../../config/validate.ts';
import type { Host } from '../../host/host.ts';
import type { Driver } from '../actions/driver.ts';
import { innerCalls, PAGE_ACTIONS } from '../actions/scripting/page-actions.ts';
import { isLoopback } from '../actions/session/scope.ts';
import { BridgeServer } from '../chrome/bridge/server.ts';
import { snippetFor } from '../chrome/bridge/snippet.ts';
import { recorderOf } from '../flows/recorder.ts';
import { HANG_FACTOR } from '../page/waits.ts';
import { runSnippet } from './run-snippet.ts';

function bridgeOf({ settings: { manifest } }: Host): BridgeServer {
  return new BridgeServer(new URL(manifest.project.base_url ?? '').origin, manifest.browser.settle_ms * HANG_FACTOR);
}

/** Keeps the action on the server, so that the snippet's length does not depend on it. */
export async function offerSnippet(driver: Driver, action: string, args: unknown[]): Promise<string> {
  const { host } = driver.call;
  const { base_url } = host.settings.manifest.project;
  if (!base_url) throw new Error('emit serves only the origin of project.base_url, which is not set.');
  if (host.oneShot)
    throw new Error('A snippet needs a server that stays up: call emit through MCP, or with --session NAME.');
  if (host.service(recorderOf).recording)
    throw new Error("A snippet's steps cannot be recorded. Stop recording first.");
  if (driver.wrappings.length > 0) throw new Error('Put emit first, as in emit ["observe", "press", "Save"].');
  checkAhead(driver, action, args);
  await driver.tabs.checkUserCookies(base_url);
  const admit = (inner: string) => refuseBeyondPage(driver, inner);
  const address = await host
    .service(bridgeOf)
    .offer((transport, signal) => runSnippet(driver, transport, signal, { action, args, admit }));
  return snippetFor(address, { isRemote: !(await isLoopback(new URL(base_url).hostname)) });
}

function refuseBeyondPage({ catalogue }: Driver, action: string): void {
  if (catalogue.builtIn.has(action) && !PAGE_ACTIONS.includes(action))
    throw new Error(
      `${action} does not work through emit: a snippet stays in one document, with no tabs, page loads, files, real mouse or window.`,
    );
}

/** A mistake is told now, and not after the snippet has been carried to the tab and half run. */
function checkAhead(driver: Driver, action: string, args: unknown[]): void {
  const { catalogue, call } = driver;
  if (call.host.actions.has(action)) return;
  const builtIn = catalogue.builtIn.get(action);
  if (!builtIn) throw catalogue.unknown(call.host, action);
  refuseBeyondPage(driver, action);
  const parsed = validate(builtIn.args, args, `Wrong args for ${action} ${builtIn.usage ?? '[]'}`);
  for (const [inner, ...rest] of innerCalls(action, parsed as unknown[])) checkAhead(driver, String(inner), rest);
}
