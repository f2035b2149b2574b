// Verify and repair: starts a run, follows it, and shows what it found.

import { call, pathOf } from './api.js';
import { button, el, failure, grid, show } from './dom.js';
import { count, plural } from './format.js';
import { createProgress } from './progress.js';

const POLL_MS = 400;

function headline(report) {
  if (!report.decided) {
    return ['warn', 'Not proved.'];
  }
  if (!report.right) {
    return ['bad', 'Wrong.'];
  }
  return ['good', report.repaired > 0 ? 'Right after repair.' : 'Right.'];
}

function summary(report) {
  const found = ['missing', 'extra', 'different', 'disputed', 'refused', 'repaired']
    .filter((kind) => report[kind] > 0)
    .map((kind) => `${count(report[kind])} ${kind}`);
  return !report.comparable ? report.note : `${plural(report.rows, 'source row')} compared: ${found.join(', ') || 'no difference'}. ${report.note}`;
}

export function createVerify(table, explainButton) {
  const path = pathOf(table, 'verify');
  const progress = createProgress('Progress of verify');
  const outcome = el('div.outcome', { role: 'status' });
  const control = button('Verify', press, { class: 'primary' });
  let running = false;
  let showsWrong = false;
  let wasWrong = false;
  let lastState;
  let timer;

  /** The second click of a double click would land on Cancel. */
  function press(event) {
    if (event.detail < 2) {
      follow(running ? 'DELETE' : 'POST');
    }
  }

  function repair() {
    control.focus();
    follow('POST', '?repair=true');
  }

  function present(report) {
    const [tone, title] = headline(report);
    return [
      el(`div.notice.${tone}`, {},
        el('span', {}, el('strong', {}, title), ' ', summary(report)),
        report.decided && !report.right && button('Repair', repair, { class: 'primary' })),
      report.findings.length > 0 && grid('Keys that differed', ['Key', 'Found', 'Columns', 'Reason', 'Why'],
        report.findings.map((finding) =>
          [finding.key, finding.kind.toLowerCase(), finding.columns.join(', '), finding.reason, explainButton(finding.key)])),
    ];
  }

  async function follow(method, query = '') {
    try {
      const run = await call(method, path + query);
      running = run.state === 'running';
      showsWrong = Boolean(run.report?.decided && !run.report.right);
      show(outcome,
        run.state === 'done' && present(run.report),
        run.state === 'cancelled' && el('p.notice', {}, 'Cancelled, so nothing is proved.'),
        run.state === 'failed' && failure({ message: run.detail }));
      clearTimeout(timer);
      if (running) {
        progress.show(run.repair ? 'Repairing' : 'Verifying', run.detail);
        timer = setTimeout(follow, POLL_MS, 'GET');
      }
    } catch (error) {
      if (error.status === 409) {
        return follow('GET');
      }
      running = false;
      show(outcome, failure(error));
    }
    control.textContent = running ? 'Cancel' : 'Verify';
    if (!running) {
      progress.hide();
    }
  }

  // A run that is still going was started before this page was loaded. An ended one is old news.
  call('GET', path).then((run) => run.state === 'running' && follow('GET'), () => {});
  return {
    control,
    node: el('div.stack', {}, progress.node, outcome),
    /** Takes the stored verdict, which outlasts this page and may come from a command. */
    update({ wrongRows, state }) {
      const outdated = lastState !== undefined && state !== lastState;
      // A run waits while its table catches up, so only a pause is remembered across it.
      lastState = running && state !== 'paused' ? undefined : state;
      if (running) {
        return;
      }
      if (outdated) {
        showsWrong = wasWrong = false;
        show(outcome);
      }
      if (wrongRows > 0 && !wasWrong && !showsWrong) {
        showsWrong = true;
        show(outcome, el('div.notice.bad', {},
          el('span', {}, el('strong', {}, 'Wrong.'), ` Verify found ${plural(wrongRows, 'wrong row')}.`),
          button('Repair', repair, { class: 'primary' })));
      } else if (wrongRows === 0 && wasWrong && showsWrong) {
        showsWrong = false;
        show(outcome);
      }
      wasWrong = wrongRows > 0;
    },
  };
}
