// Asks for the status each second while the page is visible, and hands it to each part.

import { takeTokenFromLink, watch } from './api.js';
import { setText, show } from './dom.js';
import { sum } from './format.js';
import { createOverview } from './overview.js';
import { createSignIn } from './sign-in.js';
import { createTable, createUndeployed } from './table.js';

const POLL_MS = 1_000;

const main = document.querySelector('main');
const overview = createOverview();
let cards = new Map();
let shownTables = null;

/** Shards and streams come and go, and a restart may bring other rules. */
async function loadTables() {
  const tables = await watch('tables');
  if (JSON.stringify(tables) !== shownTables) {
    shownTables = JSON.stringify(tables);
    cards = new Map(tables.filter((table) => table.deployed).map((table) => [table.target, cardOf(table)]));
    show(main, overview.node, [...cards.values()].map((card) => card.node),
      tables.filter((table) => !table.deployed).map(createUndeployed));
  }
}

/** An entry that is unchanged keeps its card, and with it a draft that is being typed. */
function cardOf(table) {
  const entry = JSON.stringify(table);
  const shown = cards.get(table.target);
  return shown?.entry === entry ? shown : { entry, ...createTable(table) };
}

async function refresh() {
  await loadTables();
  const status = await watch('status');
  const rates = [...cards].map(([target, card]) => card.update(status.tables.find((table) => table.target === target)));
  setText(document.getElementById('pipeline'), status.pipeline);
  overview.update(status, rates.includes(null) ? null : sum(rates));
}

async function poll() {
  try {
    if (!document.hidden) {
      await refresh();
    }
  } catch (error) {
    if (error.status === 401) {
      shownTables = null;
      show(main, createSignIn(error, poll));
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
