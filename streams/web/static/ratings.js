// The ratings table, which moves as results arrive.

import { get, remember } from "./api.js";
import { empty, field, h, name, note, pager, setOptions, table, tag, toolbar } from "./dom.js";
import { ABSENCE_MS, count, day, delta, month, RATINGS, tone } from "./format.js";
import { panel, refreshAll } from "./panel.js";
import { noResults, teamLink } from "./teams.js";

const PAGE = 50;
const PROVISIONAL = "New or newly promoted, so its strength is still a guess.";

function meter(value, reach) {
  const width = (50 * Math.abs(value)) / reach;
  const style = { left: `${value < 0 ? 50 - width : 50}%`, width: `${width}%` };
  return h(`span.meter.${tone(value)}`, null, h("i", { style }));
}

function columns(rows, choice, sortBy, manyCompetitions) {
  const reach = Math.max(0.5, ...rows.map((row) => Math.abs(row.ratings.pi)));
  const ranked = Object.hasOwn(RATINGS, choice.sort) ? choice.sort : "pi";
  const sortable = (key, column) => {
    const usual = key === "team" ? "asc" : "desc";
    const order = choice.sort === key ? choice.order || usual : null;
    const sort = () => sortBy(key, order === usual ? (usual === "asc" ? "desc" : "asc") : null);
    return { ...column, sort, sorted: order && `${order}ending` };
  };
  const rating = (key, kind) => {
    const { label, hint, write } = RATINGS[key];
    const cell = ({ ratings }) => write(ratings[key]);
    return sortable(key, { label, hint, cell, kind: key === ranked ? "strong" : kind });
  };
  const team = (row) => [
    teamLink(row.pool, row.team),
    row.provisional && h("span.tag.provisional", { title: PROVISIONAL }, "new"),
  ];
  const newest = Math.max(...rows.map((row) => Date.parse(row.last_played)));
  const isAbsent = (row) => newest - Date.parse(row.last_played) > ABSENCE_MS;
  const letters = (row) => row.form.map((letter) => tag(letter));
  const form = (row) =>
    isAbsent(row)
      ? h("small.soft", null, `until ${month(row.last_played)}`)
      : h("span.form", null, letters(row));
  const change = (row) => (isAbsent(row) ? "" : delta(row.change[ranked], RATINGS[ranked].digits));
  return [
    { label: "#", kind: "soft.tight", cell: (row) => row.rank },
    sortable("team", { label: "Team", kind: "left.strong", cell: team }),
    manyCompetitions && {
      label: "Competition",
      kind: "left.soft.roomy.brief",
      cell: (row) => name(row.competition),
    },
    sortable("matches", { label: "Played", kind: "soft.wide", cell: (row) => count(row.matches) }),
    { label: "Form", hint: "The last five results, latest on the right.", kind: "centre.wide", cell: form },
    rating("pi", ""),
    !manyCompetitions && { label: "", kind: "tight.wide", cell: (row) => meter(row.ratings.pi, reach) },
    { label: "Last", hint: `How the last match changed ${RATINGS[ranked].label}.`, cell: change },
    rating("pi_home", "wide"),
    rating("pi_away", "wide"),
    rating("elo_b", "roomy"),
    rating("elo_g", ""),
    rating("results", "roomy"),
    rating("informed", "roomy"),
  ].filter(Boolean);
}

/** Slides each row from where it was, and lights up those whose ratings changed. */
function mover() {
  let [places, values, shown] = [new Map(), new Map(), null];
  return (body, rows, question) => {
    const [before, earlier, isNews] = [places, values, question === shown];
    const elements = [...body.querySelectorAll("tbody tr")];
    places = new Map(elements.map((row) => [row.dataset.key, row.offsetTop]));
    values = new Map(rows.map((row) => [row.team, JSON.stringify(row.ratings)]));
    shown = question;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const row of elements) {
      const { key } = row.dataset;
      if (isNews && earlier.get(key) !== values.get(key)) row.classList.add("changed");
      const distance = before.get(key) - places.get(key);
      if (distance)
        row.animate({ transform: [`translateY(${distance}px)`, "none"] }, { duration: 450, easing: "ease" });
    }
  };
}

function resultItem(result) {
  const side = (team, goals, conceded) =>
    h(`div.score.${goals > conceded ? "" : "soft"}`, null, teamLink(result.pool, team), h("b", null, goals));
  return h(
    "li",
    null,
    h("small.score", null, name(result.competition), h("span.name", null, day(result.kickoff))),
    side(result.home, result.home_goals, result.away_goals),
    side(result.away, result.away_goals, result.home_goals),
  );
}

function mount({ pool, parameters, competitions }) {
  const choice = Object.fromEntries(
    ["competition", "as_of", "search", "sort", "order", "offset"].map((key) => [key, parameters.get(key)]),
  );
  const move = mover();
  let rows = [];

  const standings = panel({
    load: async () => ({ ...(await get("ratings", { pool, ...choice, limit: PAGE })), choice }),
    draw(page) {
      rows = page.items;
      if (!page.total) return competitions().length ? empty("No team fits these choices.") : noResults();
      const sortBy = (sort, order) => change({ sort, order });
      const many = !choice.competition && competitions().length > 1;
      return [
        table(columns(rows, { ...choice, sort: choice.sort ?? "pi" }, sortBy, many), rows, (row) => row.team),
        pager(page, PAGE, (offset) => change({ offset })),
        many && note("Ratings compare across competitions only as far as their teams have met."),
      ];
    },
    after: (body) => move(body, rows, JSON.stringify(choice)),
  });
  const latest = panel({
    title: "Latest results",
    load: () => get("results", { pool, competition: choice.competition, as_of: choice.as_of, limit: 10 }),
    draw: (page) => (page.total ? h("ul.list", null, page.items.map(resultItem)) : empty("None yet.")),
  });

  function change(changes) {
    remember({ pool, ...Object.assign(choice, { offset: null }, changes) });
    refreshAll(standings, latest);
  }

  const select = h("select", {
    "aria-label": "Competition",
    onchange: () => change({ competition: select.value }),
  });
  const date = h("input", {
    type: "date",
    value: choice.as_of,
    max: "9999-12-31",
    onchange: () => change({ as_of: date.value }),
  });
  const search = h("input", {
    type: "search",
    value: choice.search,
    placeholder: "Find a team",
    "aria-label": "Find a team",
    maxLength: 200,
  });
  search.oninput = () => change({ search: search.value });

  return {
    content: [
      toolbar("Ratings", search, select, field("As of", date)),
      h("div.with-side", null, standings.element, latest.element),
    ],
    refresh() {
      const named = competitions().map(({ competition, season }) => [
        competition,
        `${competition} (${season})`,
      ]);
      setOptions(select, [["", "All competitions"], ...named], choice.competition ?? "");
      return refreshAll(standings, latest);
    },
  };
}

export default { title: "Ratings", causes: ["ratings.updated"], mount };
