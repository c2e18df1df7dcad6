import { expect, test } from 'vitest';
import { failure, saveButton, useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage({ allowed_env: ['APP_PASSWORD'], env: { APP_PASSWORD: 'from-the-env', OTHER: 'x' } });

async function saved() {
  await page.say('press', 'Save');
  return page.sent().at(-1);
}

test('every native kind reaches the server', async () => {
  await page.show(`<form method="post" action="/save">
    <p><label>Name * <input name="name"></label>
    <p><label for="a">Año:</label><input id="a" name="year" type="number">
    <p>Born <input name="born" type="date">
    <p><input name="city" placeholder="City">
    <p><label>Size <select name="size"><option value="">Pick<option value="s">Small<option value="l">Large</select></label>
    <p><label>Tags <select name="tags" multiple><option>a<option selected>b<option>c</select></label>
    <p><label><input type="checkbox" name="ok" checked> Agreed</label>
    <fieldset><legend>Plan</legend><label><input type="radio" name="plan" value="1">Free</label><label><input type="radio" name="plan" value="2">Paid</label></fieldset>
    <fieldset><legend>Days</legend><label><input type="checkbox" name="d" value="mo" checked>Mon</label><label><input type="checkbox" name="d" value="tu">Tue</label></fieldset>
    <p><label>Volume <input type="range" name="volume"></label>
    <p><label>Notes <textarea name="notes"></textarea></label>
    <button>Save</button></form>`);
  const form = { name: '<b>"Zoë" 😀', ano: 1999, Born: '2001-02-03', City: 'Oslo', Size: 'large', Tags: ['a', 'c'] };
  const rest = { Agreed: false, Plan: 'Paid', Days: ['Tue'], Volume: 30, Notes: 'one\ntwo' };
  expect(await page.say('fill', { ...form, ...rest })).toBe('filled 11 fields: Size="Large"');
  expect([...new URLSearchParams(await saved())].map((pair) => pair.join('='))).toEqual([
    ...['name=<b>"Zoë" 😀', 'year=1999', 'born=2001-02-03', 'city=Oslo', 'size=l', 'tags=a', 'tags=c'],
    ...['plan=2', 'd=tu', 'volume=30', 'notes=one\r\ntwo'],
  ]);
});

test('a controlled input, a mask that takes only keys, and an editor that undoes foreign changes all keep the value', async () => {
  await page.show(`<p><label>Name <input oninput="if (event.isTrusted) model.name = this.value"></label>
    <p><label>Phone <input id="phone"></label>
    <div><span id="l">Story</span><div id="story" contenteditable aria-labelledby="l">old</div></div>
    ${saveButton('JSON.stringify(model)')}
    <script>
      const model = { name: '', phone: '', story: 'old' };
      const draw = () => { phone.value = model.phone.replace(/^(\\d{3})(\\d+)/, '($1) $2'); };
      phone.onkeydown = (event) => {
        event.preventDefault();
        model.phone = event.key === 'Backspace' ? '' : model.phone + event.key.replace(/\\D/g, '');
        draw();
      };
      phone.oninput = draw;
      story.oninput = () => { model.story = story.textContent; };
      story.onblur = () => { story.textContent = model.story; };
    </script>`);
  expect(await page.say('fill', { Name: 'Ada', Phone: '5551234', Story: 'new words' })).toBe(
    'filled 3 fields: Phone="(555) 1234"',
  );
  expect(JSON.parse(await saved())).toEqual({ name: 'Ada', phone: '5551234', story: 'new words' });
});

test('a value that is cut, taken back, locked out or misspelt fails, and the others still go in', async () => {
  await page.show(`<p><label>Code <input maxlength="3"></label><p><label>Price <input oninput="this.value = this.value.replace(/[.,]/, '')"></label>
    <p><label>Stubborn <input onblur="this.value = 'mine'"></label><p><label>Id <input readonly value="7"></label>
    <p><label>Day <input type="date"></label><p><label>Size <select><option>S<option disabled>M</select></label><p><label>Fine <input></label>`);
  const form = { Code: 'ABCDE', Price: 12.5, Stubborn: 'x', Id: 8, Day: '3 May', Size: 'M', Fine: 'yes', Finn: 'no' };
  expect(await page.run('fill', form)).toEqual(
    failure(`filled 1 of 8
Code: it shows "ABC", not "ABCDE" (at most 3 characters)
Price: it shows "125", not "12.5"
Stubborn: it shows "mine", not "x"
Id: it is locked
Day: it takes YYYY-MM-DD
Size: the option "M" is disabled
Finn: No field "Finn". On offer: Fine, Code, Price, Stubborn, Id, Day, Size`),
  );
});

/** A select whose list has no roles, and renders only the rows in view. */
const virtualSelect = (total, onPick = 'box.textContent = event.target.textContent') => `
  <div><span id="l">Colour</span><div id="box" role="combobox" aria-labelledby="l" tabindex="0" style="border: 1px solid; height: 20px"></div></div>
  ${saveButton('box.textContent')}
  <div id="list" hidden style="position: absolute; top: 60px; height: 100px; width: 200px; overflow: auto; background: white">
    <div id="rows" style="height: ${total * 20}px; position: relative"></div></div>
  <script>
    const draw = () => {
      const first = Math.floor(list.scrollTop / 20);
      rows.innerHTML = Array.from({ length: Math.min(6, ${total} - first) }, (_, index) =>
        '<div style="position: absolute; cursor: pointer; top: ' + (first + index) * 20 + 'px">Shade ' + (first + index) + '</div>').join('');
    };
    list.onscroll = draw;
    box.onclick = () => { list.hidden = false; draw(); };
    box.onkeydown = () => { list.hidden = true; };
    rows.onclick = (event) => { ${onPick}; list.hidden = true; };
  </script>`;

test('a virtual list is scrolled to its option', async () => {
  await page.show(virtualSelect(60));
  expect(await page.say('fill', { Colour: 'Shade 47' })).toBe('filled 1 field');
  expect(await saved()).toBe('Shade 47');
});

test('an option that does not exist lists them all, and one that does not stick fails', async () => {
  await page.show(virtualSelect(8, ''));
  const shades = Array.from({ length: 8 }, (_, index) => `Shade ${index}`).join(', ');
  expect(await page.run('fill', { Colour: 'Mauve' })).toEqual(
    failure(`filled 0 of 1\nColour: no option "Mauve". On offer: ${shades}`),
  );
  expect(await page.run('fill', { Colour: 'Shade 2' })).toEqual(
    failure('filled 0 of 1\nColour: it shows "", not "Shade 2"'),
  );
});

test('a field is not clicked beside a list that is still shrinking away over it', async () => {
  await page.show(`<div id="box" role="combobox" aria-label="Colour" aria-controls="list" aria-expanded="false" tabindex="0" style="height: 20px"></div>
    <div id="list" role="listbox" hidden style="position: absolute; top: 30px; width: 100%; height: 200px; transform-origin: top; background: white">
      <div role="option">Red</div></div>
    <label style="position: absolute; top: 180px"><input id="urgent" type="checkbox"> Urgent</label>
    <div style="margin-top: 300px">${saveButton('JSON.stringify([box.textContent, urgent.checked, besideList])')}</div>
    <script>
      let besideList;
      urgent.onmousedown = () => { besideList = !list.hidden; };
      box.onclick = () => { list.hidden = false; box.ariaExpanded = true; };
      list.onclick = () => {
        box.textContent = 'Red';
        box.ariaExpanded = false;
        const shrinking = list.animate({ scale: [0.5, 0.4] }, 900);
        // Webscope speeds animations up; this one stands for a page that is slow to draw.
        shrinking.playbackRate = 0.1;
        shrinking.onfinish = () => { list.hidden = true; };
        setTimeout(() => shrinking.finish(), 400);
      };
    </script>`);
  expect(await page.say('fill', { Colour: 'Red', Urgent: true })).toBe('filled 2 fields');
  expect(JSON.parse(await saved())).toEqual(['Red', true, false]);
});

test('a list that closes by itself before the pick is opened again', async () => {
  await page.show(`<div id="box" role="combobox" aria-label="Colour" aria-controls="list" aria-expanded="false" tabindex="0" style="height: 20px"></div>
    ${saveButton('box.textContent')}
    <div id="list" role="listbox" hidden style="position: absolute; top: 60px"><div role="option">Red</div></div>
    <script>
      let openings = 0;
      const show = (open) => { list.hidden = !open; box.ariaExpanded = open; };
      box.onclick = () => {
        show(true);
        list.inert = ++openings === 1;
        if (list.inert) setTimeout(show, 400, false);
      };
      list.onclick = () => { box.textContent = 'Red'; show(false); };
    </script>`);
  expect(await page.say('fill', { Colour: 'Red' })).toBe('filled 1 field');
  expect(await saved()).toBe('Red');
});

test('a field that depends on an earlier one is waited for', async () => {
  page.site.routes['/cities'] = (_, response) => setTimeout(() => response.end('<option>Bergen<option>Oslo'), 300);
  await page.show(`<p><label>Country <select onchange="fetch('/cities').then((r) => r.text()).then((html) => { city.innerHTML = html; city.disabled = false; })"><option><option>Norway</select></label>
    <p><label>City <select id="city" disabled></select></label>${saveButton('city.value')}`);
  expect(await page.say('fill', { Country: 'Norway', City: 'Oslo' })).toBe('filled 2 fields: GET /cities 200');
  expect(await saved()).toBe('Oslo');
});

test('the dialog wins over a filter with the same label', async () => {
  await page.show(`<label>Name <input id="filter"></label>
    <dialog id="d"><label>Name <input id="own"></label>${saveButton("filter.value + '/' + own.value")}</dialog><script>d.showModal()</script>`);
  await page.say('fill', { Name: 'Ada' });
  expect(await saved()).toBe('/Ada');
});

test('boxless wrappers, visible children of hidden ones, and transparent checkboxes are all there', async () => {
  const state = await page.show(`<div style="display: contents"><label>One <input></label></div>
    <div style="visibility: hidden"><label style="visibility: visible">Two <input></label><label>Unseen <input></label></div>
    <label><input id="three" type="checkbox" style="opacity: 0; position: absolute; width: 0; height: 0"><span>Three</span></label>
    ${saveButton('three.checked')}`);
  expect(state).toBe('fields: One="", Two="", Three=false\nbuttons: Save');
  await page.say('fill', { Three: true });
  expect(await saved()).toBe('true');
});

test('sliders, dates in parts and dates in a stated format take their values', async () => {
  await page.show(`<p><div role="slider" tabindex="0" aria-label="Level" aria-valuenow="5" style="height: 9px"
      onkeydown="this.ariaValueNow = +this.ariaValueNow + (event.key === 'ArrowRight' ? 5 : -5)"></div>
    <div role="group" aria-label="Due">${['Day', 'Month', 'Year'].map((part) => `<span role="spinbutton" contenteditable aria-label="${part}">__</span>`).join('.')}</div>
    <p><label>Paid <input placeholder="dd/mm/yyyy"></label>`);
  expect(await page.say('fill', { Level: 25, Due: '2025-03-14', Paid: '2025-04-01' })).toBe(
    'filled 3 fields: Due="14.03.2025"; Paid="01/04/2025"',
  );
  expect(await page.run('fill', { Level: 12 })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/Level: it shows "1[05]", not "12"/),
  });
});

test('fields in shadow roots and in frames of any origin are filled', async () => {
  page.site.routes['/inner'] = `<label>Card <input id="card"></label>${saveButton('card.value')}`;
  await page.show(`<div id="host"></div><div style="height: 1500px"></div><iframe src="http://localhost:${page.site.port}/inner"></iframe>
    <script>host.attachShadow({ mode: 'open' }).innerHTML = '<label for="x">Deep</label><input id="x">'</script>`);
  expect(await page.say('fill', { Deep: 'down', Card: '4242' })).toBe('filled 2 fields');
  expect(await page.say('read', 'Deep', 'Card')).toBe('Deep="down"\nCard="4242"');
  expect(await page.say('press', 'Save')).toBe(`pressed "Save": POST http://localhost:${page.site.port}/save 200`);
  expect(page.sent()).toEqual(['4242']);
});

test('no answer shows a password: prefilled, revealed, from the environment, or sent under another name', async () => {
  page.site.routes['/echo'] = (_, response, body) => response.end(body);
  const state =
    await page.show(`<p><label>Old <input id="old" type="password" value="prefilled-pw"></label><p><label>New <input id="fresh" type="password"></label>
    <button onclick="old.type = 'text'">Reveal</button>
    <button onclick="console.error(old.value); fetch('/echo?p=' + old.value, { method: 'POST', body: JSON.stringify({ a: old.value, b: fresh.value }) })">Save</button>`);
  const answers = [state];
  const calls = [
    ['fill', { New: 'env:APP_PASSWORD' }],
    ['press', 'Reveal'],
    ['state'],
    ['read', 'Old'],
    ['observe', 'press', 'Save'],
    ['payloads'],
    ['evaluate', 'old.value + fresh.value'],
  ];
  for (const call of calls) answers.push(await page.say(...call));
  expect(page.sent()).toEqual(['{"a":"prefilled-pw","b":"from-the-env"}']);
  expect(answers.join('\n')).toContain('sent {"a":"••••","b":"••••"}');
  expect(answers.join('\n')).not.toMatch(/prefilled-pw|from-the-env/);
  expect(await page.run('fill', { New: 'env:OTHER' })).toEqual(
    failure("env:OTHER needs OTHER in the manifest's allowed_env."),
  );
});

test('a form with no labels or wrappers is read by the words beside each field', async () => {
  const state =
    await page.show(`<form method="post" action="/save"><table><tr><th>User<td><input name="u"></table>City: <input name="c"><br>
    <input type="checkbox" name="r"> Remember me<br><input type="radio" name="side" value="l"> Left <input type="radio" name="side" value="r"> Right<br>
    <input type="submit" value="Save"></form>`);
  expect(state.split('\n')[0]).toBe('fields: User="", City="", Remember me=false, side=""');
  await page.say('fill', { User: 'ada', City: 'Oslo', 'Remember me': true, side: 'Right' });
  expect(await saved()).toBe('u=ada&c=Oslo&r=on&side=r');
});

test("an editor in a frame goes by the outer page's label, and text that changes on focus is still replaced", async () => {
  await page.show(`<div><label>Body</label><iframe id="editor" srcdoc="<body contenteditable><p>old</p></body>"></iframe></div>
    <p><label>Sum <input id="sum" value="$1,000" onfocus="queueMicrotask(() => { this.value = '1000'; })"></label>
    ${saveButton("editor.contentDocument.body.textContent + ' ' + sum.value")}`);
  expect(await page.say('fill', { Body: 'new', Sum: 25 })).toBe('filled 2 fields');
  expect(await saved()).toBe('new 25');
});

test('inventory reads a searchable list that fades in slowly, and leaves it closed', async () => {
  await page.show(`<label>Town <input role="combobox" aria-controls="towns" onclick="appear()" onblur="towns.hidden = true"></label>
    <div id="towns" role="listbox" hidden style="position: absolute"><div role="option">Oslo</div></div>
    <script>function appear() { towns.hidden = false; towns.animate({ opacity: [0, 0] }, 900).playbackRate = 0.15; }</script>`);
  expect(await page.say('inventory')).toContain('\nTown: autocomplete [Oslo]');
  expect(await page.say('evaluate', 'towns.hidden')).toBe('true');
});

test('an option with a comma is listed as one', async () => {
  await page.show('<label>Firm <select><option>Acme<option>Rowe, Terry and Co</select></label>');
  expect(await page.say('inventory')).toContain('[Acme, "Rowe, Terry and Co"]');
  expect((await page.run('fill', { Firm: 'Zed' })).text).toContain('On offer: Acme, "Rowe, Terry and Co"');
});
