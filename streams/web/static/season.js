// What a season says a draw is worth, and how its table would change with the worth of a win.

import { get, getAll, remember } from "./api.js";
import { chart, withPlotly } from "./charts.js";
import { code, empty, field, figures, h, setOptions, table, toolbar } from "./dom.js";
import { count, fixed, percent, plural, signed, toned } from "./format.js";
import { halves, panel, refreshAll } from "./panel.js";
import { intervals, posteriors, spectrum } from "./season-charts.js";
import { teamLink } from "./teams.js";

const [USUAL_KAPPA, MOST_KAPPA] = [3, 1000];
const span = (xi) => (xi ? `95%: ${fixed(xi.low)} to ${fixed(xi.high)}` : "no estimate");
const centre = (xi) => fixed(xi?.mean ?? xi?.median, 3);

function summary(analysis, { pooled }) {
  const { xi } = pooled;
  const fits = xi && xi.low <= 1 / 3 && 1 / 3 <= xi.high;
  const subject = pooled.seasons > 1 ? `these ${pooled.seasons} seasons` : "this season";
  const verdict = fits
    ? `Three points for a win (ξ = 1/3) fits ${subject}.`
    : xi &&
      `By ${subject}, a draw is worth ${xi.low > 1 / 3 ? "more" : "less"} than the third of a win that leagues give it.`;
  return [
    figures(
      ["Matches", count(analysis.matches), plural(analysis.teams, "team")],
      ["Draws", percent(analysis.draws / analysis.matches), plural(analysis.draws, "match", "matches")],
      ["ξ, this season", centre(analysis.xi), span(analysis.xi)],
      [`ξ, ${plural(pooled.seasons, "season")}`, centre(xi), span(xi)],
      ["κ = 1/ξ", fixed(pooled.kappa), "draws that a win is worth"],
    ),
    h(
      "p.verdict.last",
      null,
      verdict,
      !analysis.balanced && " The schedule is uneven, so read the tables with care.",
      analysis.reason && ` (${analysis.reason})`,
    ),
  ];
}

function standings(analysis, usual, isWorst) {
  const place = new Map(usual.standings.map((row) => [row.team, row.position]));
  const position = (row) => (isWorst ? row.worst_position : row.position);
  const move = (row) => place.get(row.team) - position(row);
  const arrow = (places) => (places ? toned(places, `${places > 0 ? "▲" : "▼"} ${Math.abs(places)}`) : "");
  const columns = [
    { label: "#", kind: "soft.tight", cell: position },
    { label: "Team", kind: "left.strong", cell: (row) => teamLink(analysis.pool, row.team) },
    { label: "W", cell: (row) => row.won },
    { label: "D", cell: (row) => row.drawn },
    { label: "L", cell: (row) => row.lost },
    { label: "GD", kind: "soft.wide", cell: (row) => signed(row.goals_for - row.goals_against, 0) },
    {
      label: isWorst ? "κL + D" : "κW + D",
      kind: "strong",
      cell: (row) => fixed(isWorst ? row.worst_points : row.points, 1),
    },
    { label: "Move", hint: "Places gained on the three-point table.", cell: (row) => arrow(move(row)) },
  ];
  return table(
    columns,
    analysis.standings.toSorted((a, b) => position(a) - position(b)),
    (row) => row.team,
  );
}

function mount({ pool, parameters }) {
  let [competition, season] = [parameters.get("competition"), parameters.get("season")];
  let kappa = Math.min(Math.max(Number(parameters.get("kappa")) || USUAL_KAPPA, 1), MOST_KAPPA);
  let [usual, rescored, own, pooled] = [];

  function chartPanel(title, about, load, figure) {
    const drawing = chart(title);
    const draw = (data) => {
      const drawn = figure(...data);
      return drawn ? drawing.plot(...drawn) : empty("There is no estimate of ξ.");
    };
    return panel({ title, about, load: withPlotly(() => Promise.all(load())), draw, after: drawing.render });
  }
  const tablePanel = (title, about, isWorst) =>
    panel({
      title,
      about,
      load: () => Promise.all([rescored, usual]),
      draw: (data) => standings(...data, isWorst),
    });

  const overview = panel({
    load: () => Promise.all([usual, pooled]),
    draw(data) {
      const { kappa } = data[1].pooled;
      estimate.disabled = !kappa;
      estimate.onclick = () => setKappa(Number(kappa.toFixed(2)));
      return summary(...data);
    },
  });
  const charts = [
    chartPanel(
      "What a draw is worth",
      "The posterior of ξ, against the 1/3 that leagues use.",
      () => [own, pooled, season],
      posteriors,
    ),
    chartPanel(
      "Slater spectrum",
      "How many orders of the teams agree with each number of results.",
      () => [usual],
      spectrum,
    ),
  ];
  const history = chartPanel(
    "Season by season",
    "The median of ξ with its 95% interval. The dotted line is 1/3.",
    () => [pooled, season],
    ({ seasons }, chosen) => intervals(seasons, chosen),
  );
  const tables = [
    tablePanel("Who is best?", "By wins and draws. The first is likeliest to be the best team.", false),
    tablePanel("Who is worst?", "By defeats and draws. The last is likeliest to be the worst team.", true),
  ];

  const slider = h("input", { type: "range", min: 1, max: 10, step: 0.01, "aria-label": "κ slider" });
  const number = h("input", { type: "number", min: 1, max: MOST_KAPPA, step: 0.01, "aria-label": "κ" });
  function setKappa(value) {
    if (!(value >= 1 && value <= MOST_KAPPA)) return;
    kappa = slider.value = value;
    if (Number(number.value) !== value) number.value = value;
    remember({ pool, competition, season, kappa });
    rescored = get("season", { pool, competition, season, kappa });
    refreshAll(...tables);
  }
  for (const input of [slider, number]) {
    input.value = kappa;
    input.oninput = () => setKappa(Number(input.value));
  }
  const estimate = h("button", { title: "The estimate from all the seasons" }, "Estimate");
  const control = h(
    "div.toolbar",
    null,
    h("h2", null, "If a win were worth κ draws"),
    h(
      "div.field",
      null,
      slider,
      number,
      h("button", { onclick: () => setKappa(USUAL_KAPPA) }, "Usual"),
      estimate,
    ),
  );

  const details = h(
    "div.stack",
    { hidden: true },
    overview.element,
    halves(...charts),
    control,
    halves(...tables),
    history.element,
  );

  const [competitions, seasons] = ["Competition", "Season"].map((label) =>
    h("select", { "aria-label": label, hidden: true }),
  );
  competitions.onchange = seasons.onchange = () => {
    [competition, season] = [competitions.value, seasons.value];
    remember({ pool, competition, season, kappa });
    refresh();
  };

  let analysed = [];
  const index = panel({
    async load() {
      analysed = [];
      return (analysed = await getAll("seasons", { pool }));
    },
    draw: () =>
      empty(
        "No season has been analysed yet. ",
        code("formline season-worker"),
        " analyses each one as it ends.",
      ),
  });

  async function refresh() {
    await index.refresh();
    details.hidden = competitions.hidden = seasons.hidden = !analysed.length;
    index.element.hidden = analysed.length > 0;
    if (!analysed.length) return;
    const names = [...new Set(analysed.map((each) => each.competition))];
    if (!names.includes(competition)) competition = names[0];
    const years = analysed
      .filter((each) => each.competition === competition)
      .map((each) => each.season)
      .reverse();
    if (!years.includes(season)) season = years[0];
    setOptions(
      competitions,
      names.map((each) => [each, each]),
      competition,
    );
    setOptions(
      seasons,
      years.map((each) => [each, each]),
      season,
    );
    history.element.hidden = years.length < 2;
    [usual, rescored] = [USUAL_KAPPA, kappa].map((each) =>
      get("season", { pool, competition, season, kappa: each }),
    );
    [own, pooled] = [season, null].map((each) => get("xi", { pool, competition, season: each }));
    await refreshAll(overview, ...charts, history, ...tables);
  }

  return { content: [toolbar("Seasons", competitions, seasons), index.element, details], refresh };
}

export default { title: "Seasons", causes: ["seasons.analysed"], mount };
