// A frugal agent on Playwright MCP: one look at the list, then only the dialog or the row that it needs.
import { sampleFields as sample } from '../../../fixtures/ui/sample.ts';
import { type Call, mustHold } from './meter.ts';

const refOf = (snapshot: string, role: string, name: string) =>
  mustHold(snapshot, new RegExp(`${role} "${name}[ *]*"[^\\n]*?\\[ref=(\\w+)\\]`));

const ROW = `tr:has-text("${sample.Name}")`;

export const look = (call: Call) => call('browser_snapshot');
const lookAtForm = (call: Call) => call('browser_snapshot', { target: 'role=dialog' });
export const press = (call: Call, snapshot: string, name: string) =>
  call('browser_click', { target: refOf(snapshot, 'button', name) });

const fieldIn = (form: string) => (role: string, name: string, type: string, value: unknown) => ({
  target: refOf(form, role, name),
  name,
  type,
  value: String(value),
});

function plainFields(form: string) {
  const field = fieldIn(form);
  return [
    field('textbox', 'Name', 'textbox', sample.Name),
    field('spinbutton', 'Price', 'textbox', sample.Price),
    field('checkbox', 'Active', 'checkbox', true),
    field('textbox', 'Notes', 'textbox', sample.Notes),
  ];
}

async function fill(call: Call, form: string): Promise<void> {
  const field = fieldIn(form);
  const click = (target: string) => call('browser_click', { target });
  const open = (label: string) =>
    click(mustHold(form, new RegExp(`combobox \\[ref=(\\w+)\\].*\\n.*\\n.*generic: ${label}`)));
  await call('browser_fill_form', {
    fields: [
      ...plainFields(form),
      field('textbox', 'Released', 'textbox', sample.Released),
      field('radio', sample.Condition, 'radio', true),
      field('combobox', 'Supplier', 'textbox', sample.Supplier),
    ],
  });
  // The suggestions come from the server, and a click does not wait for them. An agent would try again.
  const supplier = `role=option[name="${sample.Supplier}"]`;
  await click(supplier).catch(async () => {
    await call('browser_wait_for', { text: sample.Supplier });
    return click(supplier);
  });
  await open('Category');
  await click(`role=option[name="${sample.Category}"]`);
  await open('Tags');
  for (const tag of sample.Tags) await click(`role=option[name="${tag}"]`);
  await call('browser_press_key', { key: 'Escape' });
}

export async function cycle(call: Call, url: string, newPrice: number): Promise<void> {
  await call('browser_navigate', { url });
  await press(call, await look(call), 'New product');
  const form = await lookAtForm(call);
  await fill(call, form);
  await press(call, form, 'Save');

  await call('browser_click', { target: `${ROW} button >> nth=0` });
  const reopened = await lookAtForm(call);
  for (const text of [sample.Name, sample.Released, sample.Category, sample.Supplier, sample.Notes, ...sample.Tags]) {
    mustHold(reopened, new RegExp(text));
  }
  await call('browser_type', { target: refOf(reopened, 'spinbutton', 'Price'), text: String(newPrice) });
  await press(call, reopened, 'Save');
  mustHold(await call('browser_snapshot', { target: ROW }), new RegExp(`cell "${newPrice}"`));

  await call('browser_click', { target: `${ROW} button >> nth=1` });
  await call('browser_click', { target: 'role=button[name="Delete"]' });
  mustHold(await call('browser_find', { text: `cell "${sample.Name}"` }), /no match/i);
}

export const fillPlainFields = (call: Call, form: string) => call('browser_fill_form', { fields: plainFields(form) });
