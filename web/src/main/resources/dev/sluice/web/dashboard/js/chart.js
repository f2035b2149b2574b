// A live chart of the last two minutes. Its history is what this page has seen.

import { el, setText, svg } from './dom.js';

const WINDOW_MS = 120_000;
const LEAST_WINDOW_MS = 20_000;
const GAP_MS = 5_000;
const WIDTH = 300;
const HEIGHT = 60;

/** Splits the points where the page did not look, so that no line is drawn across a gap. */
function runs(points) {
  const found = [];
  points.forEach((point, i) => {
    if (i === 0 || point.at - points[i - 1].at > GAP_MS) {
      found.push([]);
    }
    found.at(-1).push(point);
  });
  return found;
}

export function createChart(title, format, leastTop) {
  const figure = el('span.figure', {}, '–');
  const scale = el('span.scale');
  const area = svg('path', { class: 'area' });
  const line = svg('path', { class: 'line' });
  const plot = svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', 'aria-hidden': true }, area, line);
  let points = [];

  function draw(now) {
    const span = Math.max(LEAST_WINDOW_MS, now - points[0].at);
    const peak = Math.max(...points.map((point) => point.value));
    const top = Math.max(leastTop, peak * 1.15);
    const x = (point) => (WIDTH * (1 - (now - point.at) / span)).toFixed(1);
    const y = (point) => (HEIGHT - 2 - (HEIGHT - 4) * point.value / top).toFixed(1);
    const trace = (run) => `M${run.map((point) => `${x(point)},${y(point)}`).join('L')}`;
    line.setAttribute('d', runs(points).map(trace).join(''));
    area.setAttribute('d', runs(points).map((run) => `${trace(run)}V${HEIGHT}H${x(run[0])}Z`).join(''));
    setText(scale, `last ${Math.round(span / 1000)} s${peak >= 1 ? `, peak ${format(peak)}` : ''}`);
  }

  return {
    node: el('div.chart', {}, el('span.label', {}, title), el('div.reading', {}, figure, scale), plot),

    /** Takes null where the value is not known. */
    add(value) {
      setText(figure, value === null ? '–' : format(value));
      if (value !== null) {
        const now = performance.now();
        points = [...points.filter((point) => now - point.at <= WINDOW_MS), { at: now, value }];
        draw(now);
      }
    },
  };
}

/** Turns readings of a counter into its rise per second, or null where there is none to tell. */
export function createRate() {
  let last;
  return (total) => {
    const now = { at: performance.now(), total };
    const rate = last && total >= last.total ? 1000 * (total - last.total) / (now.at - last.at) : null;
    last = now;
    return rate;
  };
}
