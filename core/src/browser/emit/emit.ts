import { defineAction } from '../actions/action.ts';
import { actionCall } from '../actions/arguments.ts';

export const emit = defineAction({
  description: "Gives a snippet that runs an action in the user's own tab, through any tool that evaluates JavaScript",
  usage: '[action, …args]',
  details:
    "Await the snippet: it resolves to the action's text. It lasts one document, so tab actions, goto and upload do not work this way.",
  tabless: true,
  args: actionCall,
  run: async (driver, [action, ...args]) => (await import('./offer.ts')).offerSnippet(driver, action, args),
});
