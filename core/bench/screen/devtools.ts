// Single steps on chrome-devtools-mcp, which names elements by the uids of its latest snapshot.
import { sampleFields as sample } from '../../../fixtures/ui/sample.ts';
import { type Call, mustHold } from './meter.ts';

const pageId = 1;

const uidOf = (snapshot: string, role: string, name: string) =>
  mustHold(snapshot, new RegExp(`uid=(\\w+) ${role} "${name}[ *]*"`, 'i'));

export const visit = (call: Call, url: string) => call('navigate_page', { pageId, url });
export const look = (call: Call) => call('take_snapshot', { pageId });
export const press = (call: Call, snapshot: string, name: string) =>
  call('click', { pageId, uid: uidOf(snapshot, 'button', name) });

export const fillPlainFields = (call: Call, form: string) =>
  call('fill_form', {
    pageId,
    elements: [
      { uid: uidOf(form, 'textbox', 'Name'), value: sample.Name },
      { uid: uidOf(form, 'spinbutton', 'Price'), value: String(sample.Price) },
      { uid: uidOf(form, 'checkbox', 'Active'), value: 'true' },
      { uid: uidOf(form, 'textbox', 'Notes'), value: sample.Notes },
    ],
  });
