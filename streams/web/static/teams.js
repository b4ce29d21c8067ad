// Naming teams: links to them, and a box that suggests them.

import { get, link } from "./api.js";
import { code, empty, fill, h, name } from "./dom.js";

let boxes = 0;

export const teamLink = (pool, team) =>
  h("a", { href: link("team", { pool: pool === "default" ? null : pool, team }) }, name(team));

export const noResults = () =>
  empty("No results yet. Send some with ", code("formline publish FILE"), " and they will appear here.");

/** Calls `choose(name)` on Enter, or when a suggestion is picked. */
export function teamBox(pool, label, value, choose) {
  const options = h("datalist", { id: `teams-${++boxes}` });
  const input = h("input", {
    value,
    placeholder: label,
    "aria-label": label,
    list: options.id,
    maxLength: 200,
  });
  input.onfocus = input.oninput = async () => {
    const search = input.value;
    const page = await get("ratings", { pool, search, limit: 12 }).catch(() => null);
    if (page && search === input.value)
      fill(
        options,
        page.items.map(({ team }) => h("option", { value: team })),
      );
  };
  input.onchange = () => input.value.trim() && choose(input.value.trim());
  return { input, nodes: [input, options] };
}

/** The highest rated teams of the competition that played last. */
export async function leaders(pool, competitions, limit) {
  const latest = competitions.toSorted((a, b) => b.last_played.localeCompare(a.last_played))[0];
  if (!latest) return [];
  return (await get("ratings", { pool, competition: latest.competition, limit })).items.map(
    (row) => row.team,
  );
}
