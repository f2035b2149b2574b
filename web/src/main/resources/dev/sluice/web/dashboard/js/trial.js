// What a draft of the rules makes of real rows.

import { el, grid } from './dom.js';
import { count, plural } from './format.js';

function pill(tone, text) {
  return el('span.pill', { 'data-tone': tone }, text);
}

function cell({ before, after }, column) {
  const kept = Object.keys(after).length > 0;
  if (!kept || after[column] === undefined || after[column] === '(omitted)') {
    return el('span.muted', {}, before[column]);
  }
  return before[column] === after[column]
    ? after[column]
    : [before[column] !== undefined && el('del', {}, before[column]), el('ins', {}, after[column])];
}

function tone({ what }) {
  return { kept: 'good', dropped: 'warn', refused: 'bad' }[what.split(' ')[0]];
}

/** Takes the columns that the file omits, and the draft does not. */
export function presentTrial(trial, statements, uncovered) {
  for (const { after } of trial.samples.filter((sample) => sample.what === 'kept')) {
    uncovered.forEach((column) => { after[column] = '(not shown)'; });
  }
  const columns = [...new Set(trial.samples.flatMap((sample) => Object.keys({ ...sample.before, ...sample.after })))];
  return [
    el('p.totals', {},
      el('strong', {}, `${trial.whole ? 'All' : 'The first'} ${plural(trial.rows, 'row')}`),
      pill('good', `${count(trial.kept)} kept`),
      Object.entries(trial.dropped).map(([rule, rows]) => pill('warn', `${count(rows)} dropped by ${rule}`)),
      trial.refused > 0 && pill('bad', `${count(trial.refused)} refused`)),
    trial.samples.length > 0 && grid('Sample rows', ['Outcome', ...columns], trial.samples.map((sample) =>
      [pill(tone(sample), sample.what), ...columns.map((column) => cell(sample, column))])),
    ...statements.map((statement) => el('p.muted', {}, 'Applying them would run ', el('code', {}, statement))),
  ];
}
