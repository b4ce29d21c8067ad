// A card that loads something and draws it, with its loading and failed states.

import { Refused } from "./api.js";
import { empty, fill, h } from "./dom.js";

/** `draw(data)` returns the content. It runs only when the data has changed, and `after(body)` follows it. */
export function panel({ title, about, controls, load, draw, after }) {
  const heading = h("h2", null, title);
  const caption = h("p", null, about);
  const body = h("div", null, h("p.state.loading", null, "Loading…"));
  const head = title && h("div.head", null, h("div", null, heading, caption), controls);
  let [asked, drawn] = [0, null];

  function show(content) {
    const focused = body.contains(document.activeElement) && document.activeElement.dataset.focus;
    const scrolled = body.querySelector(".scroll")?.scrollLeft;
    const nodes = [content].flat(Infinity).filter(Boolean);
    if (nodes.length !== body.children.length || nodes.some((node, i) => node !== body.children[i])) {
      fill(body, nodes);
    }
    if (scrolled) body.querySelector(".scroll")?.scrollTo(scrolled, 0);
    if (focused) body.querySelector(`[data-focus="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }

  async function refresh() {
    const turn = ++asked;
    let data;
    try {
      data = await load();
    } catch (error) {
      // Without an answer the last data stays, and the page's notice says why.
      if (turn === asked && (error instanceof Refused || drawn == null)) {
        drawn = null;
        show(empty(error instanceof Refused ? sentence(error.message) : "No answer from the worker."));
      }
      return;
    }
    const text = JSON.stringify(data);
    if (turn !== asked || text === drawn || !body.isConnected) return;
    drawn = text;
    show(draw(data));
    await after?.(body);
  }

  return { element: h("section.card", null, head, body), body, heading, caption, refresh };
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
export const refreshAll = (...panels) => Promise.all(panels.map((each) => each.refresh()));
export const halves = (left, right) => h("div.halves", null, left.element, right.element);
