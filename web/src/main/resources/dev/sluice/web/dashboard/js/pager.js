// A panel that shows one page of a list at a time.

import { page } from './api.js';
import { button, el, failure, show } from './dom.js';

const SIZES = [25, 100, 1000];

/** With `jumps`, it offers to start at a key. */
export function createPager(path, render, whenEmpty, jumps = false) {
  const content = el('div');
  const back = button('Previous', () => load(trail.slice(0, -1)));
  const forward = button('Next', () => load([...trail, next]));
  const refresh = button('Refresh', () => load(trail));
  const size = el('select', { 'aria-label': 'Rows a page', onchange: () => load(trail) },
    SIZES.map((rows) => el('option', { value: rows }, `${rows} a page`)));
  const key = el('input', { name: 'from', autocomplete: 'off', placeholder: '7, or 7,eu' });
  let trail = [''];
  /** The trail that was last asked for, which may still be on its way. */
  let wanted = trail;
  let next;
  let shown;
  let loads = 0;

  async function load(queries) {
    const asked = ++loads;
    wanted = queries;
    try {
      const query = new URLSearchParams(queries.at(-1));
      query.set('limit', size.value);
      const found = await page(`${path}?${query}`);
      if (asked !== loads) {
        return;
      }
      if (found.json.length === 0 && queries.length > 1 && !query.has('from')) {
        await load(queries.slice(0, -1));
        return;
      }
      trail = queries;
      next = found.next;
      present(found.json, query.has('from') ? 'No rows from that key on.' : whenEmpty);
    } catch (error) {
      shown = undefined;
      show(content, failure(error));
    }
  }

  /** An unchanged page is left alone, so that a selection and the focus survive. */
  function present(items, otherwise) {
    const pressed = document.activeElement;
    if (JSON.stringify([items, otherwise]) !== shown) {
      shown = JSON.stringify([items, otherwise]);
      const scrolled = content.firstChild?.scrollLeft ?? 0;
      show(content, items.length > 0 ? render(items) : el('p.muted', {}, otherwise));
      content.firstChild.scrollLeft = scrolled;
    }
    back.disabled = trail.length === 1;
    forward.disabled = !next;
    if (pressed.disabled) {
      refresh.focus();
    }
  }

  function jump(event) {
    event.preventDefault();
    load(key.value.trim() ? ['', `from=${encodeURIComponent(key.value.trim())}`] : ['']);
  }

  back.disabled = forward.disabled = true;
  return {
    node: el('div.stack', {}, content, el('div.ask', {}, refresh, back, forward, size,
      jumps && el('form.ask', { onsubmit: jump }, el('label', {}, 'Key', key), el('button', {}, 'Go')))),
    open: () => load(['']),
    follow: () => shown !== undefined && load(wanted),
  };
}
