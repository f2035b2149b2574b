// The panels that list a table's rows and its rejects.

import { pathOf } from './api.js';
import { el, grid } from './dom.js';
import { createPager } from './pager.js';

const MOST_CHARACTERS = 200;

function cell(value) {
  if (value === null) {
    return el('span.muted', {}, 'NULL');
  }
  const text = String(value);
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
}

export function createRows(table) {
  return createPager(
    pathOf(table, 'rows'),
    (rows) => grid('Rows', Object.keys(rows[0]), rows.map((row) => Object.values(row).map(cell))),
    table.takesPosts ? `No rows. POST some to /api/${table.api}, or insert them into ${table.source}.` : 'No rows.',
    true);
}

/** Takes null for `explainButton` where a reject cannot be explained. */
export function createRejects(table, explainButton) {
  const headings = ['Key', 'Column', 'Reason', ...(explainButton ? ['Why'] : [])];
  const cells = ({ key, column, reason }) => [key, column, reason, ...(explainButton ? [explainButton(key)] : [])];
  return createPager(
    pathOf(table, 'rejects'),
    (rejects) => grid('Rejects', headings, rejects.map(cells)),
    'No rejects: the target has taken every row that the rules keep.');
}
