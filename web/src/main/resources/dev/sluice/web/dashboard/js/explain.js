// Why one row is missing, or is as it is.

import { call, pathOf } from './api.js';
import { el, failure, grid, show } from './dom.js';

function rows(explanation, view) {
  const sides = [['Source', explanation.source], ['The rules give', explanation.expected], ['Target', explanation.actual]]
    .slice(view ? 1 : 0);
  const columns = [...new Set(sides.flatMap(([, row]) => Object.keys(row)))];
  return columns.length > 0 && grid('The row', ['Where', ...columns], sides.map(([side, row]) => [
    el('b', {}, side),
    ...columns.map((column, i) => row[column] ?? el('span.muted', {}, i === 0 ? 'no row' : '')),
  ]));
}

function verdicts({ rules }) {
  return rules.length > 0 && grid('Each rule', ['Rule', 'Expression', 'Saw', 'Result'], rules.map((rule) => [
    `${rule.section} ${rule.name}`,
    rule.expression,
    Object.entries(rule.saw).map((pair) => pair.join('=')).join(', '),
    rule.section === 'keep'
      ? el('span.pill', { 'data-tone': rule.result === 'TRUE' ? 'good' : 'warn' }, rule.result)
      : rule.result,
  ]));
}

export function createExplain(table) {
  const key = el('input', { name: 'key', required: '', autocomplete: 'off', placeholder: '7, or 7,eu for two columns' });
  const answer = el('div.stack', { role: 'status' });

  async function explain() {
    try {
      const found = await call('GET', pathOf(table, `explain?key=${encodeURIComponent(key.value.trim())}`));
      show(answer, el('p.notice', {}, el('strong', {}, found.conclusion), ' ', found.reject), rows(found, table.view), verdicts(found));
    } catch (error) {
      show(answer, failure(error));
    }
  }

  function submit(event) {
    event.preventDefault();
    explain();
  }

  return {
    node: el('div.stack', {},
      el('form.ask', { onsubmit: submit }, el('label', {}, 'Key', key), el('button.primary', {}, 'Explain this key')),
      answer),
    open(wanted) {
      key.focus();
      if (wanted !== undefined) {
        key.value = wanted;
        explain();
      }
    },
  };
}
