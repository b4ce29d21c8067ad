// Teams' ratings over time, side by side, and the match behind each change.

import { get, Refused, remember } from "./api.js";
import { chart, colour, line, plain, times, withPlotly } from "./charts.js";
import { choices, empty, figures, fill, h, name, pager, table, tag, toolbar } from "./dom.js";
import { ABSENCE_MS, count, day, delta, RATINGS } from "./format.js";
import { panel, refreshAll, sentence } from "./panel.js";
import { leaders, noResults, teamBox, teamLink } from "./teams.js";

const MOST_TEAMS = 8;
const PAGE = 15;
const MEASURES = ["pi", "elo_b", "elo_g", "results", "informed"];
const TIME = { type: "date", hoverformat: "%-d %b %Y" };

/** Breaks the line where a team was away, so that no ratings seem to have been earned meanwhile. */
function withGaps(kickoffs, values) {
  const [x, y] = [[], []];
  times(kickoffs).forEach((time, i) => {
    if (Date.parse(kickoffs[i]) - Date.parse(kickoffs[i - 1]) > ABSENCE_MS) {
      x.push(null);
      y.push(null);
    }
    x.push(time);
    y.push(values[i]);
  });
  return [x, y];
}

function historyColumns(pool, team) {
  const seen = ({ match }) =>
    match.home === team
      ? { opponent: match.away, venue: "H", scored: match.home_goals, conceded: match.away_goals }
      : { opponent: match.home, venue: "A", scored: match.away_goals, conceded: match.home_goals };
  const score = ({ scored, conceded }) => [
    h("span.form", null, tag(scored > conceded ? "W" : scored < conceded ? "L" : "D")),
    ` ${scored}–${conceded}`,
  ];
  const opponent = (row) => [
    teamLink(pool, seen(row).opponent),
    h("span.soft", null, ` (${row.match.neutral ? "N" : seen(row).venue})`),
  ];
  const rating = (key, kind) => {
    const { label, hint, write, digits } = RATINGS[key];
    const change = ({ change }) => delta(change[key], digits);
    return [
      { label, hint, kind: key === "pi" ? "strong.wide" : kind, cell: ({ ratings }) => write(ratings[key]) },
      { label: "±", hint: "The change that this match made.", kind: `left.${kind}`, cell: change },
    ];
  };
  return [
    { label: "Date", kind: "left.soft.tight", cell: ({ match }) => day(match.kickoff) },
    { label: "Opponent", kind: "left.wrap", cell: opponent },
    { label: "Competition", kind: "left.soft.roomy", cell: ({ match }) => name(match.competition) },
    { label: "Score", kind: "left", cell: (row) => score(seen(row)) },
    ...rating("pi", ""),
    ...rating("pi_home", "wide"),
    ...rating("pi_away", "wide"),
    ...rating("elo_g", "wide"),
  ];
}

function mount({ pool, parameters, competitions }) {
  let teams = [...new Set(parameters.getAll("team"))].slice(0, MOST_TEAMS);
  let [chosen, offset, careers] = [parameters.get("chosen"), 0, []];
  let measure = MEASURES.find((key) => key === parameters.get("measure")) ?? "pi";
  const [chips, complaint] = [h("div.chips"), h("p.caution", { hidden: true })];
  const [overTime, venues] = [chart("Ratings over time"), chart("Home and away pi-ratings")];
  const tint = (team) => `series-${teams.indexOf(team)}`;
  const trace = (career, key, style, label) =>
    line(...withGaps(career.kickoffs, career.ratings[key]), tint(career.team), style, {
      name: label,
      yhoverformat: `.${RATINGS[key].digits}f`,
    });
  const own = async () => (await careers).find(({ team }) => team === chosen) ?? null;

  const compared = panel({
    title: "Over time",
    about: RATINGS[measure].hint,
    controls: choices(
      MEASURES.map((key) => [key, RATINGS[key].label]),
      measure,
      (key) => {
        measure = key;
        compared.caption.textContent = RATINGS[key].hint;
        change();
      },
    ),
    load: withPlotly(async () => [await careers, measure, chosen]),
    draw([found]) {
      if (!found.length) return competitions().length ? empty("Add a team to see its ratings.") : noResults();
      const width = (team) => (team === chosen ? 2.4 : 1.4);
      const traces = found.map((each) => trace(each, measure, { width: width(each.team) }, plain(each.team)));
      return overTime.plot(traces, { xaxis: TIME, yaxis: { uirevision: measure } });
    },
    after: overTime.render,
  });
  const atHomeAndAway = panel({
    title: "Home and away",
    about: "Each team has two pi-ratings. The gap between them is its own home advantage.",
    load: withPlotly(async () => [await own(), teams]),
    draw([career]) {
      if (!career) return [];
      fill(atHomeAndAway.heading, h("bdi", null, career.team), ", home and away");
      const now = (key) => [RATINGS[key].label, RATINGS[key].write(career.ratings[key].at(-1))];
      const home = trace(career, "pi_home", {}, "Home");
      const away = trace(career, "pi_away", { color: colour("soft") }, "Away");
      const overall = trace(career, "pi", { width: 1, dash: "dot" }, "Overall");
      return [
        figures(...Object.keys(RATINGS).map(now)),
        venues.plot([home, away, overall], { xaxis: TIME, showlegend: true }),
      ];
    },
    after: venues.render,
  });
  const matches = panel({
    title: "Matches",
    about: "The ratings after each match, and how it changed them.",
    load: async () => [
      (await own()) && (await get("history", { pool, team: chosen, offset, limit: PAGE })),
      chosen,
    ],
    draw([page, team]) {
      if (!page) return [];
      matches.heading.textContent = `Matches (${count(page.total)})`;
      const turn = (to) => {
        offset = to;
        matches.refresh();
      };
      return [table(historyColumns(pool, team), page.items), pager(page, PAGE, turn)];
    },
  });

  /** The teams that exist, under their proper names. The others are dropped with a remark. */
  async function loadCareers() {
    if (!teams.length && !parameters.has("team")) teams = await leaders(pool, competitions(), 4);
    const asked = teams;
    const found = await Promise.all(asked.map((team) => get("series", { pool, team }).catch(complain)));
    const unique = [...new Map(found.filter(Boolean).map((each) => [each.team, each])).values()];
    if (asked === teams) {
      chosen = found[asked.indexOf(chosen)]?.team ?? unique[0]?.team;
      teams = unique.map(({ team }) => team);
      showChips();
    }
    return unique;
  }

  function complain(error) {
    if (!(error instanceof Refused) || error.status >= 500) throw error;
    const offer = (team) => [" ", h("button", { onclick: () => add(team) }, name(team))];
    fill(complaint, sentence(error.message.split("; did you mean")[0]), error.suggestions.map(offer)).hidden =
      false;
  }

  function showChips() {
    const chip = (team) =>
      h(
        `span.chip.${team === chosen ? "chosen" : ""}`,
        { style: { "--tone": `var(--${tint(team)})` } },
        h("button", { onclick: () => change(teams, team), "aria-pressed": team === chosen }, name(team)),
        h(
          "button",
          { onclick: () => change(teams.filter((other) => other !== team)), "aria-label": `Remove ${team}` },
          "×",
        ),
      );
    if (chips.shown !== JSON.stringify([teams, chosen])) fill(chips, teams.map(chip));
    chips.shown = JSON.stringify([teams, chosen]);
    atHomeAndAway.element.hidden = matches.element.hidden = !teams.length;
  }

  function refresh() {
    careers = loadCareers();
    return refreshAll(compared, atHomeAndAway, matches);
  }

  function change(newTeams = teams, newChosen = chosen) {
    [teams, chosen, offset, complaint.hidden] = [
      newTeams,
      newChosen,
      newChosen === chosen ? offset : 0,
      true,
    ];
    parameters.set("team", "");
    remember({ pool, team: teams, chosen, measure });
    refresh();
  }

  function add(team) {
    box.input.value = "";
    change([...teams.filter((other) => other !== team), team].slice(-MOST_TEAMS), team);
  }

  const box = teamBox(pool, "Add a team", "", add);
  return {
    content: [
      toolbar("Teams", chips, box.nodes),
      complaint,
      compared.element,
      atHomeAndAway.element,
      matches.element,
    ],
    refresh,
  };
}

export default { title: "Teams", causes: ["ratings.updated"], mount };
