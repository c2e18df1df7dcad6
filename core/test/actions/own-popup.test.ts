// A popup belongs to the control that opened it, and a click to the control that it was aimed at.
import { expect, test } from 'vitest';
import { ANY_OPTION } from '../../src/browser/actions/fill/fill.ts';
import { saveButton, useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage();

async function saved() {
  await page.say('press', 'Save');
  return page.sent().at(-1);
}

/** It names no list, and draws one a while after it is pressed. */
const select = `<div id="box" role="combobox" aria-label="Category" tabindex="0" style="height: 20px; width: 200px"></div>
  <script>
    box.onclick = () => setTimeout(() => {
      document.body.insertAdjacentHTML('beforeend', '<ul id="list" style="position: absolute; top: 90px; cursor: pointer"><li>Books<li>Tools</ul>');
      list.onclick = (event) => { box.textContent = event.target.textContent; list.remove(); };
    }, 200);
  </script>`;

test('what the field before left open is not the list of the next', async () => {
  await page.show(`<label>Released <input onblur="setTimeout(() => { days.hidden = false; })"></label>
    <label>Note <input></label>${select}${saveButton('box.textContent')}
    <ul id="days" hidden style="position: absolute; left: 400px; cursor: pointer"><li>Today<li>Tools day</ul>
    <script>setInterval(() => days.classList.toggle('leaving'), 10)</script>`);
  expect(await page.say('fill', { Released: 'soon', Note: 'x', Category: 'Tools' })).toMatch(/^filled 3 fields/);
  expect(await saved()).toBe('Tools');
});

test('a side menu that a script drew is not the list of a select', async () => {
  await page.show(`${select}<script>
    onload = () => document.body.insertAdjacentHTML('beforeend',
      '<ul role="menu" style="position: fixed; right: 0; top: 0"><li role="menuitem">Orders<li role="menuitem">Invoices</ul>');
    </script>`);
  expect(await page.say('inventory')).toContain('Category: select [Books, Tools]');
});

test('a click that something has come between reaches nothing else, and is made again', async () => {
  await page.show(`<label><input id="active" type="checkbox"> Active</label>${saveButton('[active.checked, strays]')}
    <div id="cover" hidden style="position: absolute; inset: 0" onclick="strays++"></div>
    <script>
      let strays = 0;
      active.addEventListener('mousemove', () => { cover.hidden = false; }, { once: true });
      addEventListener('click', () => { cover.hidden = true; }, true);
    </script>`);
  expect(await page.say('fill', { Active: true })).toBe('filled 1 field');
  expect(await saved()).toBe('true,0');
});

test('any option is a real one, also where options come only on opening or on typing', async () => {
  await page.show(`<label>Size <select id="size"><option value="">Small or large<option disabled>S<option>L</select></label>${select}
    <label>Town <input id="town" role="combobox" aria-controls="towns"></label>${saveButton('[size.value, box.textContent, town.value]')}
    <div id="towns" role="listbox" hidden style="position: absolute"></div>
    <script>
      town.oninput = () => {
        towns.hidden = false;
        towns.innerHTML = '<div role="option">' + (town.value && 'Bergen'.includes(town.value) ? 'Bergen' : 'No results') + '</div>';
      };
      towns.onclick = (event) => { town.value = event.target.textContent; towns.hidden = true; };
    </script>`);
  expect(await page.say('fill', { Size: ANY_OPTION, Category: ANY_OPTION, Town: ANY_OPTION })).toBe(
    'filled 3 fields: Size="L"; Category="Books"; Town="Bergen"',
  );
  expect(await saved()).toBe('L,Books,Bergen');
});

test('a select that names its own face as what it controls still finds its list', async () => {
  await page.show(`<span id="caption">Client</span>
    <span role="combobox" tabindex="0" aria-labelledby="caption" aria-controls="face" onclick="list.hidden = false"
      style="display: inline-block; width: 9em; border: 1px solid"><span id="face" role="textbox">Search...</span></span>
    <div id="list" role="listbox" hidden style="position: absolute" onclick="face.textContent = event.target.textContent; hidden = true">
      <div role="option">Contour</div></div>${saveButton('face.textContent')}`);
  await page.say('fill', { Client: 'Contour' });
  expect(await saved()).toBe('Contour');
});

test('a modal calendar that a timer takes away does not hide the next field', async () => {
  await page.show(`<label>Released <input id="date" aria-expanded="false" aria-controls="days"></label>
    <label>Note <input id="note"></label>${saveButton('note.value')}
    <div id="days" role="dialog" aria-modal="true" hidden style="position: absolute; top: 90px">March</div>
    <script>
      date.onfocus = () => { days.hidden = false; date.ariaExpanded = 'true'; };
      date.onkeydown = ({ key }) => {
        if (key !== 'Escape') return;
        date.ariaExpanded = 'false';
        setTimeout(() => days.remove(), 300);
      };
    </script>`);
  expect(await page.say('fill', { Released: 'soon', Note: 'x' })).toMatch(/^filled 2 fields/);
  expect(await saved()).toBe('x');
});

test('keyframes are not sped up before a script that listens two frames in can hear them end', async () => {
  await page.show(`<style>@keyframes fade { to { opacity: 0 } } .leaving { animation: fade 1400ms }</style>
    <p id="note">Soon gone</p><button id="hide">Hide</button>${saveButton('rate')}
    <script>
      let rate;
      hide.onclick = () => {
        note.className = 'leaving';
        requestAnimationFrame(() => requestAnimationFrame(() => { rate = note.getAnimations()[0].playbackRate; }));
      };
    </script>`);
  await page.say('press', 'Hide');
  expect(await saved()).toBe('1');
});
