// Apply, in the rule editor: shows what each table would gain and lose, and asks.

import { call, pathOf } from './api.js';
import { button, el, failure, show } from './dom.js';
import { count } from './format.js';

const PATIENCE_MS = 3_600_000;

function effect({ target, gain, lose, change, statements, emptied }) {
  return [
    el('p', {}, el('b.mono', {}, target), ` would gain ${count(gain)}, lose ${count(lose)} and change ${count(change)} row(s).`),
    emptied.length > 0 && el('p', {}, `The rows that are marked as deleted would lose their values in ${emptied.join(', ')}.`),
    ...statements.map((statement) => el('p.muted', {}, 'It would run ', el('code', {}, statement))),
  ];
}

export function createApply(table, draftOf) {
  const node = el('div.stack.applying', { role: 'status' });
  const control = button('Apply…', preview, { class: 'primary' });
  let asks = 0;

  async function ask(query, draft, waiting) {
    const asked = ++asks;
    show(node, el('p.muted', {}, waiting));
    try {
      const answer = await call('POST', pathOf(table, `apply${query}`), draft, PATIENCE_MS);
      return asked === asks ? answer : null;
    } catch (error) {
      show(node, failure(error));
      return null;
    }
  }

  async function preview() {
    const draft = draftOf();
    const answer = await ask('?dry-run', draft, 'Comparing the whole table…');
    if (answer) {
      const confirm = button('Write the file and apply', () => apply(draft), { class: 'primary' });
      show(node,
        answer.tables.length > 0 ? answer.tables.map(effect) : el('p', {}, 'No row or column would change.'),
        el('div.buttons', {}, confirm, button('Cancel', () => { withdraw(); control.focus(); })));
      confirm.focus();
    }
  }

  async function apply(draft) {
    if (await ask('', draft, 'Applying…')) {
      show(node, el('p.notice.good', {}, 'Applied.'));
    }
  }

  /** What was shown is no longer what the draft says. */
  function withdraw() {
    asks++;
    show(node);
  }

  return { node, control, withdraw };
}
