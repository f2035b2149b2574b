// What reads what: the tables that views read, and the views, in columns from left to right.

import { el, svg } from './dom.js';

const BOX = { width: 210, height: 30, across: 60, down: 12 };
const LONGEST_LABEL = 26;

/** Each view and each name beneath one, with the names that it reads. */
function graphOf(tables) {
  const reads = new Map(tables.map((table) => [table.target, table.reads]));
  const graph = new Map();
  const visit = (name) => {
    if (!graph.has(name)) {
      graph.set(name, reads.get(name) ?? []);
      graph.get(name).forEach(visit);
    }
  };
  tables.filter((table) => table.view).forEach((table) => visit(table.target));
  return graph;
}

function place(graph) {
  const places = new Map();
  const heights = [];
  const placeOf = (name) => {
    if (!places.has(name)) {
      places.set(name, { column: 0 });
      const column = Math.max(-1, ...graph.get(name).map((input) => placeOf(input).column)) + 1;
      heights[column] = (heights[column] ?? 0) + 1;
      places.set(name, { column, x: column * (BOX.width + BOX.across), y: (heights[column] - 1) * (BOX.height + BOX.down) });
    }
    return places.get(name);
  };
  [...graph.keys()].forEach(placeOf);
  return places;
}

function edge(from, to) {
  const [x, y, bend] = [from.x + BOX.width, BOX.height / 2, BOX.across / 2];
  return svg('path', { d: `M${x} ${from.y + y}C${x + bend} ${from.y + y} ${to.x - bend} ${to.y + y} ${to.x} ${to.y + y}` });
}

function box(name, { x, y }, inputs) {
  return svg('g', { role: 'listitem' },
    svg('title', {}, inputs.length > 0 ? `${name} reads ${inputs.join(', ')}` : name),
    svg('rect', { x, y, width: BOX.width, height: BOX.height, rx: 8 }),
    svg('text', { x: x + 10, y: y + 20 }, name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name));
}

/** Nothing, if the pipeline has no view. */
export function createLineage(tables) {
  const graph = graphOf(tables);
  const places = place(graph);
  const reach = (side) => Math.max(...[...places.values()].map((at) => at[side]));
  return graph.size > 0 && el('section.lineage.card.stack', { 'aria-label': 'What reads what' },
    el('span.label', {}, 'What reads what'),
    el('div', { tabindex: 0 },
      svg('svg', { role: 'list', width: reach('x') + BOX.width + 1, height: reach('y') + BOX.height + 1 },
        [...graph].flatMap(([name, inputs]) => inputs.map((input) => edge(places.get(input), places.get(name)))),
        [...graph].map(([name, inputs]) => box(name, places.get(name), inputs)))));
}
