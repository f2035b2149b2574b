// A table drawn as source, rules and target, with what has passed through each.

import { createChart, createRate } from './chart.js';
import { el, setText } from './dom.js';
import { count, sum } from './format.js';

function stage(title, ...children) {
  return el('div.stage', {}, el('span.label', {}, title), children);
}

function tally(label) {
  const value = el('dd', {}, '0');
  return { value, node: el('div', {}, el('dt', {}, label), value) };
}

function ruleLine(kind, text, ...extras) {
  return el('li', {}, el('span.kind', {}, kind), el('code', {}, text), extras);
}

function keepLine(rule) {
  const dropped = el('span.dropped');
  const share = el('span');
  const node = ruleLine('keep', [el('b', {}, `${rule.name} `), rule.expression], dropped, el('span.share', {}, share));
  return { name: rule.name, dropped, share, node };
}

export function createFlow({ reads, select, destination, rules }) {
  const keeps = rules.keep.map(keepLine);
  const expressions = new Map([
    ...keeps.map((keep) => [`keep ${keep.name}`, keep.node]),
    ...rules.set.map((rule) => [`set ${rule.name}`, ruleLine('set', [el('b', {}, `${rule.name} `), rule.expression])]),
  ]);
  const lists = {
    mask: rules.mask?.map(({ column, mask }) => `${column} as ${mask.toLowerCase()}`),
    only: rules.only,
    omit: rules.omit,
    rename: rules.rename?.map(({ column, to }) => `${column} to ${to}`),
    rows: { MARKING: ['deleted ones stay, with a mark'], DROPPED: ['only the dropped ones'] }[rules.mode],
  };
  const lines = [
    ...(select ? [ruleLine('view', select)] : []),
    ...expressions.values(),
    ...Object.entries(lists).filter(([, items]) => items?.length > 0).map(([kind, items]) => ruleLine(kind, el('b', {}, items.join(', ')))),
  ];
  const tallies = {
    kept: tally('changes kept'),
    deleted: tally('deleted'),
    rejects: tally('rejects'),
    auditRepairs: tally('audit repairs'),
  };
  const chart = createChart('Changes a second', count, 5);
  const rate = createRate();
  const node = el('div.flow', {},
    stage('Source', reads.map((name) => el('span.name.mono', {}, name)), chart.node),
    el('span.pipe'),
    stage('Rules', lines.length > 0 ? el('ul.rules', {}, lines) : el('p.muted', {}, 'None: every row is copied as it is.')),
    el('span.pipe'),
    stage('Target', el('span.name.mono', {}, destination), el('dl.tallies', {}, Object.values(tallies).map((each) => each.node))));

  return {
    node,

    update(table) {
      expressions.forEach((line, name) => { line.hidden = table.unapplied.includes(name); });
      const judged = table.kept + sum(Object.values(table.dropped));
      for (const keep of keeps) {
        const dropped = Object.hasOwn(table.dropped, keep.name) ? table.dropped[keep.name] : 0;
        setText(keep.dropped, `${count(dropped)} dropped`);
        keep.share.style.width = `${judged && 100 * dropped / judged}%`;
      }
      Object.entries(tallies).forEach(([name, { value }]) => setText(value, count(table[name])));
      tallies.rejects.node.classList.toggle('attention', table.rejects > 0);
      const perSecond = rate(judged + table.deleted);
      chart.add(perSecond);
      node.classList.toggle('moving', perSecond > 0);
    },
  };
}
