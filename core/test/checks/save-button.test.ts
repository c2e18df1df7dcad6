import { expect, test } from 'vitest';
import { buttonFor } from '../../src/browser/checks/buttons.ts';
import { useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage();

const plain = (name) => ({ name, role: 'button' });
const submitting = (name) => ({ ...plain(name), submits: true, sendsFields: true });
const typedIn = (name) => ({ ...submitting(name), sendsTyped: true });

test.each([
  ['Publish', [plain('Add'), plain('Update preview'), typedIn('Publish')]],
  ['Qapla', [submitting('Apply'), typedIn('Delete'), typedIn('Qapla')]],
  ['Speichern', [typedIn('Speichern und neu'), typedIn('Vorschau'), typedIn('Speichern')]],
  ['Update', [typedIn('Update'), typedIn('Save As')]],
  ['Save', [typedIn('Generate slug'), plain('Save')]],
  ['Create order', [submitting('Go'), plain('Create order')]],
  ['Continue', [typedIn('Back'), typedIn('Continue')]],
  [undefined, [typedIn('Search'), typedIn('Supprimer')]],
])('the save button is %s', (name, controls) => {
  expect(buttonFor('save', controls)?.name).toBe(name);
});

test('crud presses the submit button of the form that it filled, and names it', async () => {
  page.site.routes['/notes'] = (_, response) => response.writeHead(500).end();
  await page.show(`<form><input type="search" aria-label="Find"><button>Apply</button></form>
    <button onclick="note.hidden = false">New note</button>
    <form id="note" hidden onsubmit="fetch('/notes', { method: 'POST', body: this.topic.value }); return false">
      <label>Topic <input name="topic"></label> <button type="button">Add</button> <button>Publish</button></form>`);
  const { text } = await page.run('crud', {
    open: 'New note',
    fields: { Topic: 'ZZ_E2E note' },
    edit: { Topic: 'ZZ_E2E other' },
  });
  expect(text).toContain('pressed "Publish", POST /notes 500');
  expect(page.sent()).toEqual(['ZZ_E2E note']);
});
