import { sampleFields } from '../../../fixtures/ui/sample.ts';
import type { Call } from './meter.ts';

export const act = (call: Call, action: string, ...args: unknown[]) =>
  call('test', args.length > 0 ? { action, args } : { action });

export const crudPlan = (newPrice: number) => ({
  open: 'New product',
  fields: sampleFields,
  edit: { Price: newPrice },
});

export async function cycle(call: Call, newPrice: number): Promise<void> {
  await act(call, 'newtab', '/products');
  await act(call, 'inventory', 'New product');
  await act(call, 'crud', crudPlan(newPrice));
}

/** For an agent that knows the page, as the author of the peer's script does. */
export const knownCycle = (call: Call, newPrice: number) =>
  act(call, 'crud', { url: '/products', fields: sampleFields, edit: { Price: newPrice } });
