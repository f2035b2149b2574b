// A panel that shows one page of a list at a time.

import { page } from './api.js';
import { button, el, failure, show } from './dom.js';

const FIRST = '?limit=10';

export function createPager(path, render, whenEmpty) {
  const content = el('div');
  const back = button('Previous', () => load(trail.slice(0, -1)));
  const forward = button('Next', () => load([...trail, next]));
  const refresh = button('Refresh', () => load(trail));
  let trail = [FIRST];
  let next;

  async function load(queries) {
    try {
      const found = await page(path + queries.at(-1));
      const pressed = document.activeElement;
      trail = queries;
      next = found.next;
      show(content, found.json.length > 0 ? render(found.json) : el('p.muted', {}, whenEmpty));
      back.disabled = trail.length === 1;
      forward.disabled = !next;
      if (pressed.disabled) {
        refresh.focus();
      }
    } catch (error) {
      show(content, failure(error));
    }
  }

  back.disabled = forward.disabled = true;
  return {
    node: el('div.stack', {}, content, el('div.buttons', {}, refresh, back, forward)),
    open: () => load([FIRST]),
  };
}
