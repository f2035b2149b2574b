// A bar for work that reports itself as "12 of about 345 rows".

import { el, setText } from './dom.js';

export function createProgress(name) {
  const text = el('span');
  const bar = el('progress', { 'aria-label': name });
  const node = el('div.progress', { hidden: '' }, text, bar);

  return {
    node,
    show(what, detail) {
      const [, done, all] = detail.replaceAll(',', '').match(/(\d+) of about (\d+) rows/) ?? [];
      node.hidden = false;
      setText(text, detail ? `${what}: ${detail}` : what);
      if (Number(all) > 0) {
        bar.value = done / all;
      } else {
        bar.removeAttribute('value');
      }
    },
    hide() {
      node.hidden = true;
    },
  };
}
