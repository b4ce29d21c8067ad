// Staying in touch with the worker while the tab is visible. A hidden tab costs it nothing.

import { get, Refused } from "./api.js";

const TOPICS = ["ratings.updated", "bets.signals", "bets.settled", "seasons.analysed", "events.rejected"];
const POLL_MS = 2000;

/**
 * Calls `onState(state, health)` after each poll, with "live", "starting", "no-kafka", "signed-out" or
 * "lost", and `onNews(cause)` with a topic, "ledger", "tick", or "all" when anything may have been missed.
 */
export function connect(onState, onNews) {
  let [source, timer, last] = [null, null, null];

  function listen() {
    source = new EventSource("api/events");
    for (const topic of TOPICS) source.addEventListener(topic, () => onNews(topic));
    for (const event of ["ready", "gap"]) source.addEventListener(event, () => onNews("all"));
    source.onerror = () => {
      hangUp();
      poll(POLL_MS / 4);
    };
  }

  function hangUp() {
    source?.close();
    source = null;
  }

  async function check() {
    try {
      const health = await get("health");
      onState(health.not_ready ? "no-kafka" : "live", health);
      // A worker that does not lead can apply a result after the leader has announced it.
      onNews(!last ? "all" : health.version === last.version ? "tick" : "ledger");
      last = health;
      if (!source && !document.hidden) listen();
    } catch (error) {
      const status = error instanceof Refused && error.status;
      onState({ 401: "signed-out", 503: "starting" }[status] ?? "lost");
      last = null;
      hangUp();
    }
    if (!document.hidden) poll(POLL_MS);
  }

  function poll(delay) {
    clearTimeout(timer);
    timer = setTimeout(check, delay);
  }

  document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : poll(0)));
  check();
}
