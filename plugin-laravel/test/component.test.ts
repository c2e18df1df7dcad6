import { afterAll, beforeAll, expect, test } from 'vitest';
import { drive, servePages } from '../../core/test/support/browser.ts';
import vue from '../../plugin-vue/src/index.ts';
import laravel from '../src/index.ts';
import { COMPOSER, php } from './support/app.ts';

const files = {
  'composer.json': COMPOSER,
  'app/Livewire/ShopCart.php': php`namespace App\Livewire; class ShopCart extends \Livewire\Component { public $note; public $password; }`,
  'resources/views/livewire/shop-cart.blade.php': '<button>Pay</button>',
};

// Livewire's script leaves each component on its root element.
const MOUNTED = `<main wire:id="a"><div wire:id="b"><button>Pay</button></div></main><button>Help</button><script>
  document.querySelector('main').__livewire = { name: 'acme.frame', canonical: {} };
  document.querySelector('div').__livewire = { name: 'shop-cart', canonical: { note: 'Gift', password: 'let-me-in', inherited: 1 } };
</script>`;

let site;
let browser;

beforeAll(async () => {
  site = await servePages({ '/cart': MOUNTED, '/plain': '<button>Pay</button>' });
  browser = await drive(site.url, { plugins: [vue, laravel], files });
});

afterAll(async () => {
  await browser?.close();
  await site?.close();
});

test('component names the class and the view around a target', async () => {
  await browser.say('newtab', '/cart');
  expect((await browser.say('component', 'Pay')).split('\n')).toEqual([
    '"Pay" is in ShopCart app/Livewire/ShopCart.php, view resources/views/livewire/shop-cart.blade.php',
    '  properties: {"note":"Gift","password":"••••"}',
    'inside acme.frame (not in the project)',
  ]);
  expect(await browser.run('component', 'Help')).toMatchObject({
    isError: true,
    text: '"Help" is in no Livewire component.',
  });
});

test("on a page without Livewire, another pack's action of that name answers", async () => {
  await browser.say('newtab', '/plain');
  expect((await browser.run('component', 'Pay')).text).toContain('No Vue app');
});
