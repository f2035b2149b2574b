// The rule editor. It tries each edit on real rows, and gives YAML. A draft outlasts a reload.

import { call, pathOf } from './api.js';
import { createApply } from './apply.js';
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
  const apply = createApply(table, draft);
  const stored = `sluice-draft ${table.target}`;
  const base = JSON.stringify(table.ownRules);
  let edits = 0;
  let asking = false;
  let timer;

  function draft() {
    return Object.fromEntries(lists.map(([part, list]) => [part, list.value()]));
  }

  function changed() {
    edits++;
    sessionStorage.setItem(stored, JSON.stringify({ base, rules: draft() }));
    trial.classList.add('stale');
    setText(copier, 'Copy');
    copier.disabled = apply.control.disabled = true;
    apply.withdraw();
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_PAUSE_MS);
  }

  function present(rules, result) {
    const omitted = rules.omit.map((column) => column.trim().toLowerCase());
    const uncovered = table.ownRules.omit.filter((column) => !omitted.includes(column.toLowerCase()));
    lists.forEach(([, list]) => list.blame(result.problems));
    show(troubles,
      uncovered.map((column) =>
        el('p.notice.warn', {}, `With these rules ${column} would reach the target. It stays hidden here, as the running file omits it.`)),
      result.problems
        .filter((problem) => !problem.part)
        .map((problem) => failure({ message: problem.cause, remedy: problem.remedy })));
    setText(yaml, result.yaml || '# no rules');
    copier.disabled = false;
    apply.control.disabled = !result.trial;
    if (result.trial) {
      show(trial, presentTrial(result.trial, result.statements, uncovered));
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
      const rules = draft();
      const result = await call('POST', pathOf(table, 'preview'), rules);
      if (asked === edits) {
        present(rules, result);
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

  function start(rules) {
    lists.forEach(([part, list]) => list.reset(rules[part]));
    changed();
  }

  /** A draft of other rules than those that run now is left behind. */
  function restore() {
    const saved = JSON.parse(sessionStorage.getItem(stored));
    start(saved?.base === base ? saved.rules : table.ownRules);
  }

  return {
    node: el('div.stack', {},
      el('div.editor', {},
        el('div.stack', {}, lists.map(([, list]) => list.node)),
        el('div.stack', {},
          el('span.label', {}, 'For the pipeline file'),
          yaml,
          el('p.muted', {}, 'These take the place of keep, set and omit in the table’s own entry. ',
            table.applies ? 'Apply writes them there.' : ['Paste them there, and run ', el('code', {}, 'sluice apply'), '.']),
          el('div.buttons', {}, table.applies && apply.control, copier, button('Reset', () => start(table.ownRules))))),
      apply.node,
      troubles,
      trial),
    open: () => (edits === 0 ? restore() : changed()),
  };
}
