// Playwright MCP at its best: one script, by someone who knows the page and so needs no look at it.
import { sampleFields } from '../../../fixtures/ui/sample.ts';
import { type Call, mustHold } from './meter.ts';

const script = (url: string, newPrice: number) => `async (page) => {
const values = ${JSON.stringify(sampleFields)};
const form = page.getByRole('dialog').filter({ has: page.locator('form') });
const button = (name) => page.getByRole('button', { name, exact: true });
const option = (name) => page.getByRole('option', { name, exact: true });
const box = (label) => form.locator('.v-input', { hasText: label }).locator('.v-field');
const save = async () => { await button('Save').click(); await form.waitFor({ state: 'hidden' }); };
const row = page.locator('tr', { hasText: values.Name });
const typed = ['Name', 'Price', 'Released', 'Notes'];
await page.goto('${url}');
await button('New product').click();
for (const label of typed) await box(label).locator('input, textarea').first().fill(String(values[label]));
await box('Category').click();
await option(values.Category).click();
await box('Supplier').locator('input[type=text]').fill(values.Supplier);
await option(values.Supplier).click();
await box('Tags').click();
for (const tag of values.Tags) await option(tag).click();
await page.keyboard.press('Escape');
await form.getByLabel('Active').check();
await form.getByLabel(values.Condition).check();
await save();
await row.getByRole('button').first().click();
for (const label of typed)
  if (await box(label).locator('input, textarea').first().inputValue() !== String(values[label])) throw new Error(label);
for (const text of [values.Category, values.Supplier, ...values.Tags]) await form.getByText(text).waitFor();
for (const label of ['Active', values.Condition]) if (!await form.getByLabel(label).isChecked()) throw new Error(label);
await box('Price').locator('input').fill('${newPrice}');
await save();
await row.getByRole('cell', { name: '${newPrice}', exact: true }).waitFor();
await row.getByRole('button').last().click();
await button('Delete').click();
await row.waitFor({ state: 'detached' });
return 'passed';
}`;

export async function cycle(call: Call, url: string, newPrice: number): Promise<void> {
  mustHold(await call('browser_run_code_unsafe', { code: script(url, newPrice) }), /"passed"/);
}
