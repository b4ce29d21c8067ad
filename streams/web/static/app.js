// The frame: which view is shown, when it is refreshed, and whether the worker is there.

import { getAll, link, place } from "./api.js";
import { discardCharts } from "./charts.js";
import { fill, h, setOptions } from "./dom.js";
import { day, hour } from "./format.js";
import health from "./health.js";
import { connect } from "./live.js";
import match from "./match.js";
import ratings from "./ratings.js";
import season from "./season.js";
import signals from "./signals.js";
import team from "./team.js";

// A view is {title, causes, mount(context)}; `mount` returns {content, refresh(isLedgerNew)}.
const VIEWS = { ratings, team, match, signals, season, health };
const STATES = {
  live: ["Live"],
  starting: ["Starting", "The worker is catching up with its ledger. This page will fill in by itself."],
  "no-kafka": ["No Kafka", "The worker has lost contact with Kafka. What you see may be out of date."],
  "signed-out": ["Signed out", "Your session has ended. Reload the page to sign in."],
  lost: ["Disconnected", "The worker is not answering. What you see may be out of date. Trying again…"],
};
const LEAST_PAUSE_MS = 700;

const [main, nav, pools, clock, status, notice] = [
  "main",
  "nav",
  "#pool",
  "#clock",
  "#status",
  "#notice",
].map((selector) => document.querySelector(selector));
let [current, competitions, isRefreshing, isDue, isLedgerNew] = [null, null, false, false, true];

function show() {
  if (!competitions) return;
  const { view, parameters } = place();
  const name = Object.hasOwn(VIEWS, view) ? view : "ratings";
  const known = [...new Set(competitions.map((each) => each.pool))];
  const pool = parameters.get("pool") ?? (known.includes("default") ? null : known[0]);
  const tab = ([other, { title }]) =>
    h("a", { href: link(other, { pool }), "aria-current": other === name ? "page" : null }, title);
  fill(nav, Object.entries(VIEWS).map(tab));
  document.title = `${VIEWS[name].title} · formline`;
  const own = () => competitions.filter((each) => each.pool === (pool ?? "default"));
  current = { ...VIEWS[name], name, pool, ...VIEWS[name].mount({ pool, parameters, competitions: own }) };
  discardCharts(main);
  fill(main, current.content);
  showPools();
  current.refresh(true);
}

function showPools() {
  const known = [...new Set(competitions.map((each) => each.pool))];
  pools.hidden = known.length < 2;
  setOptions(
    pools,
    known.map((pool) => [pool, `Pool: ${pool}`]),
    current.pool ?? "default",
  );
}

async function learnCompetitions() {
  const wasEmpty = !competitions?.length;
  isLedgerNew = false;
  try {
    competitions = await getAll("competitions");
  } catch {
    isLedgerNew = true;
    return;
  }
  if (!current || (wasEmpty && competitions.length)) show();
  else showPools();
}

/** However fast news comes, refreshes do not overlap, and leave the worker most of its time. */
async function refresh() {
  isDue = true;
  if (isRefreshing) return;
  isRefreshing = true;
  try {
    while (isDue) {
      const [began, shown] = [performance.now(), current];
      isDue = false;
      const hasNews = isLedgerNew;
      if (hasNews) await learnCompetitions();
      if (shown === current) await current?.refresh(hasNews);
      const pause = Math.min(Math.max(LEAST_PAUSE_MS, 3 * (performance.now() - began)), 3000);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  } finally {
    isRefreshing = false;
  }
}

function onNews(cause) {
  isLedgerNew ||= cause === "all" || cause === "ledger";
  if (isLedgerNew || current?.causes.includes(cause)) refresh();
}

function onState(state, worker) {
  const [label, warning] = STATES[state];
  if (status.dataset.state !== state) {
    status.dataset.state = state;
    status.textContent = label;
    notice.textContent = warning ?? "";
    notice.hidden = !warning;
    document.body.classList.toggle("stale", Boolean(warning));
  }
  if (worker) {
    const isReplay = worker.clock === "event" && worker.now;
    clock.textContent = isReplay ? `Replay at ${day(worker.now)}, ${hour(worker.now)}` : "";
  }
}

pools.onchange = () => (location.hash = link(current.name, { pool: pools.value }));
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);
connect(onState, onNews);
