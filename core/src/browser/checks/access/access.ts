import { z } from 'zod';
import { defineAction } from '../../actions/action.ts';
import { json } from '../../actions/arguments.ts';
import { isUnderVerify, runCheck } from '../findings.ts';
import { screenPlan } from '../plan.ts';
import { screensIn } from '../screens.ts';
import { denialsOf, denySchema } from './deny.ts';
import { Inspection } from './inspection.ts';

export const access = defineAction({
  description: "On each list: sends a test record's read, edit and delete as each other role and signed out",
  usage: '[url or {url?, as?, deny?, …}, …]',
  details: [
    "It takes crud's arguments. The record is made as `as`, or else as the first role in project.logins that is not denied.",
    'It fails when a signed-out caller can write, or a denied one gets through.',
    'deny: ["viewer", "signed out", {user, password}], or {"viewer": ["edit", "delete"]}.',
  ].join('\n'),
  writes: true,
  check: true,
  screensIn,
  roleAmong(roles, { deny }) {
    const denied = denialsOf(denySchema.parse(deny));
    return roles.find((name) => !denied.some(({ role }) => role === name));
  },
  args: z.tuple([json(screenPlan.extend({ deny: denySchema })).optional()]),
  run: (driver, [{ deny, ...plan } = {}]) =>
    runCheck(driver, 'access', async (findings) => {
      if (driver.wrappings.some(({ mock }) => mock && !mock.isGuard))
        throw new Error("Nothing was done: access needs the server's own answers, so it cannot be simulated.");
      if (isUnderVerify(driver))
        throw new Error('Nothing was done: access holds writes back on purpose, so run it without verify.');
      // A flow keeps its verdict alone, since its requests depend on who gets through.
      await driver.unwrapped(() => new Inspection(driver, plan, denialsOf(deny), findings).run());
    }),
});
