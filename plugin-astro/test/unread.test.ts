import { expect, test } from 'vitest';
import { openSite, page } from './support/site.ts';

const notRead = async (site, ...args) => (await site.lines(...args)).filter((line) => line.startsWith('not read:'));

test('a form or a client that leads nowhere is told with its own page', async () => {
  const site = await openSite({
    'src/api.ts':
      "import { connect } from 'kites';\nconst api = connect();\nexport const save = () => api.post('/kites');",
    'src/pages/client.astro': page('', "<script>import { save } from '../api'; save();</script>"),
    'src/pages/form.astro': page('', '<form><button>Save</button></form>'),
    'src/pages/whole.astro': page('', "<form /><script>fetch('/form', { method: 'GET' });</script>"),
  });
  expect(await site.lines('map_back', '/client')).toContain(
    '  src/api.ts:3 POST /kites goes through a client that could not be traced',
  );
  expect(await notRead(site, 'map_back', '/form')).toEqual([
    'not read: forms with no known target (src/pages/form.astro:4)',
  ]);
  expect(await notRead(site, 'map_back', '/whole')).toEqual([]);
});

test('a handler that calls unseen code is told, in a script and in an island', async () => {
  const sdk = "import sdk from 'some-sdk';";
  const listening = (code) =>
    page('', `<script>${sdk} document.querySelector('a').addEventListener('click', () => ${code});</script>`);
  const site = await openSite({
    'src/Retire.tsx': `${sdk} export default () => <button onClick={() => sdk.retire()} />;`,
    'src/pages/island.astro': page("import Retire from '../Retire';", '<Retire client:load />'),
    'src/pages/script.astro': listening('sdk.retire()'),
    'src/pages/menu.astro': listening("document.body.classList.toggle('open')"),
  });
  const told = (place) => [`not read: forms and buttons with no known target (${place})`];

  expect(await notRead(site, 'map_back', '/island')).toEqual(told('src/Retire.tsx:1'));
  expect(await notRead(site, 'map_back', '/script')).toEqual(told('src/pages/script.astro:4'));
  expect(await notRead(site, 'map_back', '/menu')).toEqual([]);
});

test("a library's custom element sends from the page that imports it", async () => {
  const site = await openSite({
    'src/Join.ts':
      "import { LitElement } from 'lit'; export class Join extends LitElement { join() { fetch('/crew', { method: 'POST' }); } }",
    'src/pages/a.astro': page('', "<script>import '../Join';</script>"),
  });

  expect((await site.facts('call')).map(({ method, path }) => `${method} ${path}`)).toEqual(['POST /crew']);
});

test('one screen is answered without following the others', async () => {
  const sending = (path) => page('', `<script>fetch('${path}');</script>`);
  const site = await openSite({ 'src/pages/a.astro': sending('/a.json'), 'src/pages/b.astro': sending('/b.json') });
  const query = { screens: ['src/pages/a.astro'] };

  expect((await site.facts('call', query)).map(({ path }) => path)).toEqual(['/a.json']);
  expect((await site.facts('screen', query)).map(({ path }) => path)).toEqual(['/a', '/b']);
  expect((await site.facts('call')).map(({ path }) => path)).toEqual(['/a.json', '/b.json']);
});

test('what a page imports by a glob is followed, for one screen as for all', async () => {
  const showing = (glob) =>
    page(
      `const all = Object.values(import.meta.glob(${glob}, { eager: true }));`,
      '{all.map((one) => <one.default />)}',
    );
  const form = (path) => `<form method="post" action="${path}"></form>`;
  const files = {
    'src/pages/a.astro': page("import Vote from '../widgets/Vote.astro';", '<Vote />'),
    'src/pages/b.astro': showing("['../widgets/*.astro', '!../widgets/Old.astro']"),
    'src/widgets/Vote.astro': form('/vote'),
    'src/widgets/Old.astro': form('/old'),
    'src/widgets/More.astro': showing("'./more/*.astro'"),
    'src/widgets/more/Join.astro': form('/join'),
  };
  const callsOfB = async (query) =>
    (await (await openSite(files)).facts('call', query))
      .flatMap(({ path, screens }) => (screens.includes('src/pages/b.astro') ? path : []))
      .sort();

  expect(await callsOfB({ screens: ['src/pages/b.astro'] })).toEqual(['/join', '/vote']);
  expect(await callsOfB()).toEqual(['/join', '/vote']);
});

test('a page takes posts where its code reads the request, not where its text names it', async () => {
  const site = await openSite({
    'src/pages/form.astro': page("if (Astro.request.method === 'POST') await Astro.request.formData();"),
    'src/pages/guide.astro': page('// request.json()', '<p>Call request.formData() there.</p>'),
  });

  expect((await site.facts('route')).map(({ method }) => method)).toEqual(['GET|POST', 'GET']);
});

test('injected and fallback routes are gaps, and overlapping rest routes are assumed', async () => {
  const site = await openSite({
    'astro.config.mjs': `import chat from 'astro-chat'; import mdx from '@astrojs/mdx';
      export default { integrations: [chat(), mdx()], i18n: { fallback: { fr: 'en' } } };`,
    'hooks/feed.ts': "export const setup = ({ injectRoute }) => injectRoute({ pattern: '/feed' });",
    'src/pages/[...blog]/index.astro': '',
    'src/pages/[...blog]/[tag].astro': '',
    'src/pages/docs/[...slug].astro': '',
  });
  expect(await notRead(site, 'routes')).toEqual([
    'not read: astro-chat, the routes that hooks/feed.ts injects, i18n fallback routes',
  ]);
  expect((await site.facts('route')).map(({ assumed }) => Boolean(assumed))).toEqual([true, true, false]);
});

test('a .env that cannot be read is told, and costs nothing else', async () => {
  const site = await openSite({
    '.env': Buffer.from('\uFEFFPUBLIC_API=/v2', 'utf16le'),
    'src/pages/kites.astro': page('', "<script>fetch('/kites.json');</script>"),
  });
  const answer = (await site.lines('map_back', '/kites')).join('\n');
  expect(answer).toContain('/kites.json');
  expect(answer).toMatch(/\nnot read: \.env is binary, or saved as UTF-16/);
});
