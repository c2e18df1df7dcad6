import { type ActionContext, count, fail, maskData, type Reply, unknownName } from 'webscope/plugin';
import { piniaState } from './in-page.ts';
import { snapshot } from './snapshot.ts';

export async function store({ page }: ActionContext, [id]: unknown[]): Promise<Reply> {
  if (id !== undefined && typeof id !== 'string')
    return fail('Usage: store ["cart"], or no argument to list the stores.');
  const stores = await page.evaluate<Record<string, object> | undefined>(`(${piniaState})(${snapshot})`);
  if (!stores) return fail('This page has no Vue app that uses Pinia. `component` shows props instead.');
  const entries = Object.entries(stores);
  if (id === undefined)
    return [
      `${count(entries.length, 'store')} in use. Give an id for its state.`,
      ...entries.map(([name, state]) => `  ${name}: ${Object.keys(state).join(', ')}`),
    ].join('\n');
  if (!Object.hasOwn(stores, id))
    return fail(`${unknownName('store', id, Object.keys(stores))} A store exists once the page has used it.`);
  return `${id}: ${JSON.stringify(maskData(stores[id]))}`;
}
