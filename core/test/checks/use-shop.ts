import { afterAll, beforeAll, expect } from 'vitest';
import { drive, servePages } from '../support/browser.ts';

/** One tab for a file's tests, on whichever shop was opened last. */
export function useShop() {
  let [app, page, site, tab] = [];
  beforeAll(async () => {
    const serve = (request, response, body) => {
      const html = page?.(request, Object.fromEntries(new URLSearchParams(body)));
      if (html) response.writeHead(200, { 'content-type': 'text/html' }).end(html);
      else app.serve(request, response, body);
    };
    site = await servePages(new Proxy({}, { get: () => serve }));
    tab = await drive(site.url);
  });
  afterAll(async () => {
    await tab?.close();
    await site?.close();
  });
  return {
    /** `ownPage` may answer a request in the shop's place, with HTML. */
    open(shop, ownPage?) {
      [app, page] = [shop, ownPage];
      return shop;
    },
    run: (...call) => tab.run(...call),
    async expectWholeCycle(...plan) {
      const { text, verdict } = await tab.run('crud', '/items', ...plan);
      expect(verdict, text).toBe('PASS');
      expect(app.created).toHaveLength(1);
      expect(app.names()).toEqual(['Anvil', 'Bolt']);
      return text;
    },
  };
}
