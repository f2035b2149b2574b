// The rule editor. It tries each edit on real rows and gives YAML; it never changes the pipeline.

import { call, pathOf } from './api.js';
import { button, el, failure, setText, show } from './dom.js';
import { createRuleList } from './rule-list.js';
import { presentTrial } from './trial.js';

const TYPING_PAUSE_MS = 300;

export function createEditor(table) {
  const lists = ['keep', 'set', 'omit'].map((part) => [part, createRuleList(part, changed)]);
  const troubles = el('div.stack');
  const trial = el('div.stack.trial');
  const yaml = el('pre.yaml', { tabindex: 0, role: 'region', 'aria-label': 'YAML' });
  const copier = button('Copy', copy);
  let edits = 0;
  let asking = false;
  let timer;

  function changed() {
    edits++;
    trial.classList.add('stale');
    setText(copier, 'Copy');
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_PAUSE_MS);
  }

  function stillHidden(draft) {
    const omitted = draft.omit.map((column) => column.trim().toLowerCase());
    return table.rules.omit.filter((column) => !omitted.includes(column.toLowerCase())).map((column) =>
      el('p.notice.warn', {}, `With these rules ${column} would reach the target. It stays hidden here, as the running file omits it.`));
  }

  function present(draft, result) {
    lists.forEach(([, list]) => list.blame(result.problems));
    show(troubles, stillHidden(draft), result.problems
      .filter((problem) => !problem.part)
      .map((problem) => failure({ message: problem.cause, remedy: problem.remedy })));
    setText(yaml, result.yaml || '    # no rules');
    if (result.trial) {
      show(trial, presentTrial(result.trial, result.statements));
      trial.classList.remove('stale');
    }
  }

  /** One request at a time. An answer to an older draft is dropped, and the newest is asked for. */
  async function preview() {
    if (asking) {
      return;
    }
    const asked = edits;
    asking = true;
    try {
      const draft = Object.fromEntries(lists.map(([part, list]) => [part, list.value()]));
      const result = await call('POST', pathOf(table, 'preview'), draft);
      if (asked === edits) {
        present(draft, result);
      }
    } catch (error) {
      show(troubles, failure(error));
    }
    asking = false;
    if (asked !== edits) {
      preview();
    }
  }

  /** A page that is not served securely has no clipboard, so the text is selected either way. */
  async function copy() {
    getSelection().selectAllChildren(yaml);
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(yaml.textContent);
      setText(copier, 'Copied');
    }
  }

  function reset() {
    lists.forEach(([part, list]) => list.reset(table.rules[part]));
    changed();
  }

  return {
    node: el('div.stack', {},
      el('div.editor', {},
        el('div.stack', {}, lists.map(([, list]) => list.node)),
        el('div.stack', {},
          el('span.label', {}, 'For the pipeline file'),
          yaml,
          el('p.muted', {}, 'Paste this over the entry’s keep, set and omit, and restart Sluice. The rows that are already there follow.'),
          el('div.buttons', {}, copier, button('Reset', reset)))),
      troubles,
      trial),
    open: () => (edits === 0 ? reset() : changed()),
  };
}
