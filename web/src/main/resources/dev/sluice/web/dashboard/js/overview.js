// The answer at a glance: are the clean tables right, and how far behind are they?

import { createChart } from './chart.js';
import { el, setText } from './dom.js';
import { ago, count, duration, plural, sum } from './format.js';

const NOTICEABLE_LAG_SECONDS = 5;
const MOST_NOTES = 5;

function subject(tables) {
  return tables.length === 1 ? `${tables[0].target} is` : `${tables.length} tables are`;
}

function proof(tables) {
  const provable = tables.filter((table) => table.provable);
  const unproved = provable.filter((table) => !table.provedAt);
  if (unproved.length > 0) {
    return `${subject(unproved)} not proved right yet.`;
  }
  const [oldest] = provable.map((table) => table.provedAt).sort();
  return oldest ? `Last proved right ${ago(oldest)}.` : '';
}

function refusals(tables) {
  const rejects = sum(tables.map((table) => table.rejects));
  return rejects > 0 ? `${plural(rejects, 'row')} refused.` : '';
}

/** The tone, the headline and the detail, for the worst that is true. */
function verdict(status) {
  const inState = (...states) => status.tables.filter((table) => states.includes(table.state));
  const stopped = inState('stopped', 'not running');
  const wrong = status.tables.filter((table) => table.wrongRows > 0);
  const paused = inState('paused');
  const busy = inState('copying', 'reconciling', 'settling');
  if (!status.running) {
    return status.trouble
      ? ['bad', 'The target cannot be read', status.trouble]
      : ['busy', 'No bridge is running yet', 'Sluice is starting. Its log says if something holds it up.'];
  }
  if (status.trouble) {
    return ['bad', 'Changes are not flowing', status.trouble];
  }
  if (stopped.length > 0) {
    return ['bad', `${subject(stopped)} stopped`, 'A table resumes by itself once the cause is mended.'];
  }
  if (wrong.length > 0) {
    return ['bad', `${subject(wrong)} wrong`, 'Verify found differences, which a repair mends.'];
  }
  if (paused.length > 0) {
    return ['warn', `${subject(paused)} paused`, 'A paused table falls behind, and catches up when it is resumed.'];
  }
  if (busy.length > 0) {
    return ['busy', `${subject(busy)} catching up`, 'Live changes go on meanwhile.'];
  }
  const detail = `${proof(status.tables)} ${refusals(status.tables)}`.trim();
  return status.lagSeconds >= NOTICEABLE_LAG_SECONDS
    ? ['warn', `Live, and ${duration(status.lagSeconds)} behind`, detail]
    : ['good', 'Live and up to date', detail];
}

export function createOverview() {
  const headline = el('h1');
  const detail = el('p');
  const notes = el('p');
  const lastError = el('p.last-error');
  const summary = el('div.verdict', {}, el('span.beacon'), el('div', { role: 'status' }, headline, detail, notes, lastError));
  const lag = createChart('Lag', (seconds) => (seconds < 1 ? '< 1 s' : duration(seconds)), 5);
  const throughput = createChart('Changes a second', count, 5);
  const backlog = createChart('Records in Kafka', count, 5);

  function say(tone, title, text) {
    summary.dataset.tone = tone;
    setText(headline, title);
    setText(detail, text);
    document.title = `${title} · Sluice`;
  }

  return {
    node: el('section.overview.card', { 'aria-label': 'The pipeline' },
      summary, el('div.charts', {}, lag.node, throughput.node, backlog.node)),

    update(status, changesPerSecond) {
      say(...verdict(status));
      setText(notes, [...status.notes.slice(0, MOST_NOTES), status.notes.length > MOST_NOTES ? 'sluice status has more notes.' : ''].join(' ').trim());
      setText(lastError, status.lastError && `Last error: ${status.lastError}`);
      lag.add(status.running ? status.lagSeconds : null);
      backlog.add(status.running ? status.recordsBehind : null);
      throughput.add(changesPerSecond);
    },

    lose(error) {
      say('bad', error.message.replace(/\.$/, ''), `${error.remedy} The figures below are old.`);
      [lag, throughput, backlog].forEach((chart) => chart.add(null));
    },
  };
}
