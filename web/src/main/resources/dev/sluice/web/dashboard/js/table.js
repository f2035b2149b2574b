// One table's card: its state, its flow, its actions and its panels.

import { call, pathOf } from './api.js';
import { button, el, failure, setText, show } from './dom.js';
import { createEditor } from './editor.js';
import { createExplain } from './explain.js';
import { createFlow } from './flow.js';
import { ago, duration, plural } from './format.js';
import { createRejects, createRows } from './lists.js';
import { createProgress } from './progress.js';
import { createVerify } from './verify.js';

export const TONES = { live: 'good', copying: 'busy', reconciling: 'busy', settling: 'busy', paused: 'warn' };
const WORK = { copying: 'Copying', reconciling: 'Reconciling', settling: 'Reading up to the present schema' };

/** The panel that is open outlasts a reload, and a change of the table's rules. */
function createPanels(target, panels) {
  const stored = `sluice-panel ${target}`;
  const body = el('div.panel', { hidden: '' });
  const toggles = new Map(Object.keys(panels).map((name) =>
    [name, button(name, () => open(name === current ? null : name), { 'aria-expanded': false })]));
  let current = null;

  function open(name, argument) {
    current = name;
    sessionStorage.setItem(stored, name);
    toggles.forEach((toggle, its) => toggle.setAttribute('aria-expanded', its === name));
    body.hidden = name === null;
    show(body, panels[name]?.node);
    panels[name]?.open(argument);
  }

  if (toggles.has(sessionStorage.getItem(stored))) {
    open(sessionStorage.getItem(stored));
  }
  return {
    open,
    follow: () => panels[current]?.follow?.(),
    node: el('div', {}, el('div.tabs', {}, [...toggles.values()]), body),
  };
}

function title({ stream, target }) {
  return stream ? `${stream}: ${target}` : target;
}

function proof({ wrongRows, provedAt }) {
  if (wrongRows > 0) {
    return `${plural(wrongRows, 'row')} found wrong`;
  }
  return provedAt ? `last proved right ${ago(provedAt)}` : 'not proved right yet';
}

export function createUndeployed(table) {
  return el('section.table.card', { 'aria-label': table.target },
    el('div.stack.summary', {},
      el('header', {}, el('h2.mono', {}, title(table)), el('span.pill.state', {}, 'undeployed')),
      el('p.muted', {}, 'It is in the file, and does not run. ', el('code', {}, `sluice stream deploy FILE ${table.stream}`), ' starts it.')));
}

export function createTable(table) {
  // Verify, Explain and the editor read the source again, which a topic does not allow.
  const rereadable = !table.source.startsWith('kafka:');
  const explainButton = (key) =>
    button('Explain', () => panels.open('Explain', key), { class: 'quiet', 'aria-label': `Explain ${key}` });
  const state = el('span.pill.state', {}, 'not running');
  const lag = el('span.lag.muted');
  const proved = el('span.proved.muted');
  const stopReason = el('p.notice.bad', { hidden: '' });
  const notices = el('div.stack');
  const refusal = el('div');
  const work = createProgress('Progress of the table');
  const flow = createFlow(table);
  const verify = createVerify(table, explainButton);
  const pauser = button('Pause', togglePause);
  const panels = createPanels(table.target, {
    Rows: createRows(table),
    Rejects: createRejects(table, rereadable ? explainButton : null),
    ...(rereadable && { Explain: createExplain(table) }),
    ...(table.ownRules && { 'Edit rules': createEditor(table) }),
  });
  let shownNotices = '';
  let shownCounts;
  let paused = false;
  let wantsPaused = null;

  function labelPauser() {
    if (wantsPaused === paused) {
      wantsPaused = null;
    }
    const [settled, pending] = paused ? ['Resume', 'Resuming…'] : ['Pause', 'Pausing…'];
    setText(pauser, wantsPaused === null ? settled : pending);
  }

  async function togglePause() {
    try {
      wantsPaused = (await call('POST', pathOf(table, paused ? 'resume' : 'pause'))).paused;
      show(refusal);
      labelPauser();
    } catch (error) {
      show(refusal, failure(error));
    }
  }

  return {
    node: el('section.table.card', { 'aria-label': table.target },
      el('div.stack.summary', {},
        el('header', {}, el('h2.mono', {}, title(table)), state, lag, proved,
          el('div.buttons', {}, pauser, rereadable && verify.control)),
        stopReason, notices, refusal, work.node, flow.node, verify.node),
      panels.node),

    /** Takes the table's status, if there is one. */
    update(status) {
      setText(state, status?.state ?? 'unknown');
      state.dataset.tone = TONES[status?.state] ?? 'bad';
      if (!status) {
        return;
      }
      verify.update(status);
      setText(lag, status.lagSeconds > 0 ? `${duration(status.lagSeconds)} behind` : '');
      const counts = JSON.stringify([status.state, status.kept, status.dropped, status.deleted, status.rejects]);
      if (shownCounts !== undefined && counts !== shownCounts) {
        panels.follow();
      }
      shownCounts = counts;
      if (status.notices.join() !== shownNotices) {
        shownNotices = status.notices.join();
        show(notices, status.notices.map((notice) => el('p.notice.warn', {}, notice)));
      }
      paused = status.state === 'paused';
      labelPauser();
      setText(proved, proof(status));
      proved.hidden = !status.provable;
      proved.title = status.provedAt ?? '';
      stopReason.hidden = status.state !== 'stopped';
      setText(stopReason, stopReason.hidden ? '' : status.detail);
      if (WORK[status.state]) {
        work.show(WORK[status.state], status.detail);
      } else if (status.state === 'live' && /wait|locked/.test(status.detail)) {
        work.show('Behind', status.detail);
      } else {
        work.hide();
      }
      flow.update(status);
    },
  };
}
