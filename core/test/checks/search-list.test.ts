import { expect, test } from 'vitest';
import { useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage({ browser: { check_ms: 600_000 } });

// It asks at the first change and once more after a pause. Delete reports whether that second request is still to come.
const throttledList = `<input aria-label="Search" oninput="ask(this)"><main id="view"></main><script>
  let timer;
  const list = (query, at = 1) => fetch('/rows?q=' + encodeURIComponent(query)).then((reply) => reply.json()).then((rows) => {
    const cells = rows.slice(at - 1, at).map((name) => '<tr><td>' + name + '<td><button onclick="removeRow()">Delete</button>');
    view.innerHTML = '<table><tr><th>Name<th>Do' + cells.join('') + '</table>';
    if (at < rows.length) view.appendChild(Object.assign(document.createElement('button'), { textContent: 'Next', onclick: () => list(query, at + 1) }));
  });
  function ask(box) {
    if (timer) return;
    list(box.value);
    timer = setTimeout(() => { timer = 0; list(box.value); }, 600);
  }
  function removeRow() {
    fetch('/pressed', { method: 'POST', body: String(Boolean(timer)) });
  }
  list('');
</script>`;

test('a check waits for the last request of a throttled search box', { timeout: 120_000 }, async () => {
  const names = [...'abcdef', 'ZZ_E2E Ann'];
  page.site.routes['/rows'] = (request, response) => {
    const query = new URL(request.url, page.site.url).searchParams.get('q');
    response.end(JSON.stringify(names.filter((name) => name.includes(query))));
  };
  page.site.routes['/pressed'] = (_, response) => {
    names.pop();
    response.end();
  };
  await page.show(throttledList);
  expect(await page.say('purge')).toMatch(/^PASS purge removed 1 row with ZZ_E2E, none left/);
  expect(page.sent()).toEqual(['false']);
});
