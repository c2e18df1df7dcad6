/**
 * Adds the search and lights the lines of the box in hand; the page reads without it.
 * It is written into the page as text, so it refers to nothing outside itself.
 */
export function enliven(): void {
  const search = document.querySelector('input') as HTMLInputElement;
  const links = [...document.querySelectorAll<HTMLAnchorElement>('#index a')];

  search.addEventListener('input', () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const link of links) link.hidden = !words.every((word) => link.dataset.words?.includes(word));
    for (const group of document.querySelectorAll('details')) {
      const total = group.querySelector('output');
      if (total) total.value = String(group.querySelectorAll('a:not([hidden])').length);
      group.open = true;
    }
  });

  addEventListener('keydown', (event) => {
    const { key, target } = event;
    const stops: HTMLElement[] = [search, ...links.filter((link) => !link.hidden && link.closest('details')?.open)];
    const position = stops.indexOf(target as HTMLElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const next = position >= 0 && step && stops[position + step];
    if (next) next.focus();
    else if (key === 'Enter' && target === search) stops[1]?.click();
    else if (key === '/' && target !== search) {
      search.focus();
      search.select();
    } else return;
    event.preventDefault();
  });

  function lightLines({ target }: Event): void {
    for (const path of document.querySelectorAll('.lit')) path.classList.remove('lit');
    const box = target instanceof Element ? target.closest<HTMLAnchorElement>('.box') : null;
    for (const path of box?.closest('.diagram')?.querySelectorAll(`[data-ends~="${box.hash}"]`) ?? []) {
      path.classList.add('lit');
      // The last path is drawn on top.
      path.parentNode?.append(path);
    }
  }
  addEventListener('mouseover', lightLines);
  addEventListener('focusin', lightLines);

  addEventListener('hashchange', () => {
    for (const link of links) link.ariaCurrent = link.hash === location.hash ? 'page' : null;
  });
}
