import { messageOf } from '../../../api/errors.ts';
import { unknownName } from '../../../api/nearest.ts';
import type { Driver } from '../driver.ts';
import type { Effect } from '../effect.ts';
import { goto, isLoginPage } from '../navigate.ts';

export async function openTab(driver: Driver, url: string, isolated: boolean, window: boolean): Promise<Effect> {
  const context = isolated ? await (await driver.browser()).newContext() : undefined;
  await driver.checkAddress(url, { context });
  return inNewTab(driver, { context, window }, () => goto(driver, url));
}

/** Opens a tab in the role's own context, signing in when there is no session or it has run out. */
export async function openAs(driver: Driver, url: string, role: string, window: boolean): Promise<Effect> {
  const { logins } = driver.call.host.settings.manifest.project;
  const steps = Object.hasOwn(logins, role) ? logins[role] : undefined;
  if (!steps)
    throw new Error(`${unknownName('role', role, Object.keys(logins))} Roles and their steps go in project.logins.`);
  const browser = await driver.browser();
  const known = driver.tabs.roles.get(role);
  const context = known ?? (await browser.newContext());
  const isSignedOut = async () =>
    !driver.tabs.scope.includes(driver.page.url) || isLoginPage(await driver.page.snapshot(0));
  return inNewTab(driver, { context, window }, async () => {
    if (known || steps[0]?.[0] !== 'goto') {
      const effect = await goto(driver, url);
      if (known && !(await isSignedOut())) return effect;
    }
    driver.tabs.roles.delete(role);
    const report = await signIn(driver, role, steps);
    const effect = await goto(driver, url);
    if (await isSignedOut())
      throw new Error(`Signing in as ${role} did not work: the app still asks for a password.\n${report}`);
    driver.tabs.roles.set(role, context);
    return effect;
  });
}

/** Sign-in is not part of what a wrapping action watches or simulates. */
async function signIn(driver: Driver, role: string, steps: unknown[][]): Promise<string> {
  const answer = await driver
    .unwrapped(() => driver.run('steps', steps))
    .catch((error) => ({ text: messageOf(error), isError: true }));
  if (answer.isError) throw new Error(`Signing in as ${role} failed (project.logins.${role}): ${answer.text}`);
  return answer.text.split('\n').at(-1) ?? '';
}

/** A tab whose first page does not load is closed again. */
async function inNewTab(
  driver: Driver,
  options: { context?: string; window: boolean },
  load: () => Promise<Effect>,
): Promise<Effect> {
  const browser = await driver.browser();
  const tab = await driver.tabs.open(browser, options).catch(async (error) => {
    await driver.tabs.releaseContext(browser, options.context);
    throw error;
  });
  try {
    await driver.use(tab);
    return await load();
  } catch (error) {
    await driver.release();
    await driver.tabs.closeTab(browser, tab).catch(() => {});
    throw error;
  }
}
