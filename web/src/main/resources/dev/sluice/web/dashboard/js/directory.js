// For many tables: a list that can be searched, with problems first. One table's card is open.

import { button, el, setText, show } from './dom.js';
import { count, duration, plural } from './format.js';
import { TONES } from './table.js';

const MOST_LISTED = 200;
const CHOSEN = 'sluice-chosen';

/** How soon a table needs a look, with 0 the soonest, and why. */
function trouble(status) {
  if (status.state === 'stopped' || status.state === 'not running') {
    return [0, status.detail];
  }
  if (status.wrongRows > 0) {
    return [1, `${plural(status.wrongRows, 'row')} found wrong`];
  }
  if (status.rejects > 0 || status.heldBack.length > 0) {
    return [2, [status.rejects > 0 && plural(status.rejects, 'reject'), status.heldBack.length > 0 && `held back: ${status.heldBack.join(', ')}`]
      .filter(Boolean).join('; ')];
  }
  return [status.state === 'live' ? 4 : 3, status.detail];
}

export function createDirectory(choose) {
  const search = el('input', { type: 'search', autocomplete: 'off', placeholder: 'A name, a state or a problem', oninput: draw });
  const total = el('span.muted', { role: 'status' });
  const list = el('ul.listing');
  const lines = new Map();
  let statuses = [];
  let order = '';

  function lineOf({ target }) {
    if (!lines.has(target)) {
      const parts = { state: el('span.pill'), lag: el('span.muted'), why: el('span.why.muted') };
      const opener = button(target, () => { sessionStorage.setItem(CHOSEN, target); choose(); }, { class: 'quiet mono' });
      lines.set(target, { ...parts, opener, node: el('li', {}, opener, Object.values(parts)) });
    }
    return lines.get(target);
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = statuses
      .filter((status) => words.every((word) => `${status.target} ${status.state} ${trouble(status)[1]}`.toLowerCase().includes(word)))
      .sort((one, other) => trouble(one)[0] - trouble(other)[0]);
    const listed = found.slice(0, MOST_LISTED);
    for (const status of listed) {
      const line = lineOf(status);
      setText(line.state, status.state);
      line.state.dataset.tone = TONES[status.state] ?? 'bad';
      setText(line.lag, status.lagSeconds > 0 ? `${duration(status.lagSeconds)} behind` : '');
      setText(line.why, trouble(status)[1]);
      line.opener.setAttribute('aria-current', status.target === sessionStorage.getItem(CHOSEN));
    }
    setText(total, `${count(listed.length)} of ${plural(statuses.length, 'table')}`);
    if (listed.map((status) => status.target).join('\n') !== order) {
      const focused = document.activeElement;
      order = listed.map((status) => status.target).join('\n');
      show(list, listed.map((status) => lineOf(status).node));
      focused.focus();
    }
  }

  return {
    node: el('section.directory.card.stack', { 'aria-label': 'Tables' },
      el('div.ask', {}, el('label', {}, 'Find', search), total), list),
    chosen: () => sessionStorage.getItem(CHOSEN),
    update(tables) {
      statuses = tables;
      draw();
    },
  };
}
