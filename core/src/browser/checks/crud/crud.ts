import { z } from 'zod';
import { defineAction } from '../../actions/action.ts';
import { json } from '../../actions/arguments.ts';
import { runCheck } from '../findings.ts';
import { screenPlan } from '../plan.ts';
import { screensIn } from '../screens.ts';
import { Cycle } from './cycle.ts';

export const crud = defineAction({
  description:
    'On each list: create, reopen and compare, edit, check, delete. Finds the buttons, invents what is left out',
  usage: '[url or {url?, as?, fields?, edit?, …}, …]',
  details: [
    'With no url it works in the current tab. An object with no url, after addresses, holds for them all.',
    'as: a role, or {user, password}. fields, edit: {label: value}. A name that you give starts with the test prefix; or else identify is text that only the new row will show.',
    'open, save, editButton, deleteButton, confirm: a button, or steps such as ["More", "Delete", ["fill", {"Name": "{record}"}]].',
  ].join('\n'),
  writes: true,
  check: true,
  screensIn,
  args: z.tuple([json(screenPlan).optional()]),
  run: (driver, [plan = {}]) => runCheck(driver, 'crud', (findings) => new Cycle(driver, plan, findings).run()),
});
