// Asks for the status each second while the page is visible, and hands it to each part.

import { takeTokenFromLink, watch } from './api.js';
import { createRate } from './chart.js';
import { createDirectory } from './directory.js';
import { setText, show } from './dom.js';
import { sum } from './format.js';
import { createLineage } from './lineage.js';
import { createOverview } from './overview.js';
import { createSignIn } from './sign-in.js';
import { createTable, createUndeployed } from './table.js';

const POLL_MS = 1_000;
const MOST_CARDS = 12;

const main = document.querySelector('main');
const overview = createOverview();
const directory = createDirectory(() => {
  layOut();
  present();
  cards.get(directory.chosen())?.node.scrollIntoView({ block: 'nearest' });
});
const rate = createRate();
let cards = new Map();
let tables = [];
let shownTables = null;
let status;

/** Tables come and go, and their rules change. */
async function loadTables() {
  tables = await watch('tables');
  if (JSON.stringify(tables) !== shownTables) {
    shownTables = JSON.stringify(tables);
    layOut();
  }
}

function layOut() {
  const deployed = tables.filter((table) => table.deployed);
  const many = deployed.length > MOST_CARDS;
  const focused = document.activeElement;
  cards = new Map(deployed
    .filter((table) => !many || table.target === directory.chosen())
    .map((table) => [table.target, cardOf(table)]));
  show(main, overview.node, createLineage(deployed), many && directory.node, [...cards.values()].map((card) => card.node),
    tables.filter((table) => !table.deployed).map(createUndeployed));
  focused.focus();
}

/** An entry that is unchanged keeps its card. */
function cardOf(table) {
  const entry = JSON.stringify(table);
  const shown = cards.get(table.target);
  return shown?.entry === entry ? shown : { entry, ...createTable(table) };
}

function present() {
  cards.forEach((card, target) => card.update(status.tables.find((table) => table.target === target)));
  directory.update(status.tables);
}

async function refresh() {
  await loadTables();
  status = await watch('status');
  present();
  setText(document.getElementById('pipeline'), status.pipeline);
  overview.update(status, rate(sum(status.tables.map((table) => table.kept + table.deleted + sum(Object.values(table.dropped))))));
}

async function poll() {
  try {
    if (!document.hidden) {
      await refresh();
    }
  } catch (error) {
    if (error.status === 401) {
      const signIn = createSignIn(error, poll);
      shownTables = null;
      show(main, signIn.node);
      signIn.focus();
      return;
    }
    if (shownTables === null) {
      show(main, overview.node);
    }
    overview.lose(error);
    cards.forEach((card) => card.update(undefined));
  }
  setTimeout(poll, POLL_MS);
}

addEventListener('hashchange', () => takeTokenFromLink() && location.reload());
takeTokenFromLink();
poll();
