// Any two teams: each model's forecast, and why there is or is not a signal.

import { get, remember } from "./api.js";
import { empty, field, figures, h, note, table, tag, toolbar } from "./dom.js";
import { fixed, moment, percent, signedPercent } from "./format.js";
import { panel, refreshAll } from "./panel.js";
import { leaders, noResults, teamBox } from "./teams.js";

const OUTCOMES = ["home", "draw", "away"];
const MODELS = {
  informed: ["Informed", "from results and earlier odds"],
  results: ["Results", "from results alone"],
  pi: ["pi", "by the paper's bins"],
  elo_g: ["Elo g", "by the paper's bins"],
  elo_b: ["Elo b", "by the paper's bins"],
};

function split({ probabilities }) {
  const part = (outcome) =>
    h("span", { style: { flex: probabilities[outcome] } }, percent(probabilities[outcome], 0));
  return h("div.split", null, OUTCOMES.map(part));
}

function modelTable(models) {
  const named = (model) => [
    MODELS[model]?.[0] ?? model,
    h("small.soft.roomy", null, ` ${MODELS[model]?.[1] ?? ""}`),
  ];
  const chances = (model) =>
    models[model] ? split(models[model]) : h("span.soft", null, "Too few matches to say");
  const odds = (outcome) => ({
    label: `Fair ${outcome}`,
    kind: "wide.tight",
    cell: (model) => fixed(models[model]?.fair_odds[outcome]),
  });
  return table(
    [
      { label: "Model", kind: "left.tight", cell: named },
      { label: "Home win, draw, away win", kind: "centre", cell: chances },
      ...OUTCOMES.map(odds),
    ],
    [...new Set([...Object.keys(MODELS), ...Object.keys(models)])],
  );
}

function reasonItem([strategy, { code, text, signal }]) {
  const offer =
    signal &&
    ` Back ${signal[signal.outcome] ?? "the draw"} at ${fixed(signal.odds)} with ${signal.bookmaker}: ` +
      `an edge of ${signedPercent(signal.edge)}, for a stake of ${percent(signal.stake, 2)}.`;
  const verdict = tag(code.replaceAll("_", " "), code === "open" ? "open" : "");
  return h("li", null, tag(strategy), " ", verdict, h("p", null, text, offer));
}

function mount({ pool, parameters, competitions }) {
  const choice = Object.fromEntries(
    ["home", "away", "neutral", "day"].map((key) => [key, parameters.get(key)]),
  );
  const isChosen = () => choice.home && choice.away;
  let prediction = null;

  const forecast = panel({
    title: "Forecast",
    about: "By the informed model, and then by each model, from everything rated so far.",
    load: () => prediction,
    draw(found) {
      if (!found) return competitions().length ? empty("Name two teams.") : noResults();
      const { home, away, models } = found;
      const { probabilities, fair_odds } = models.informed;
      const outcome = (key, label) => [
        label,
        percent(probabilities[key]),
        `fair odds ${fixed(fair_odds[key])}`,
      ];
      const guesses = [home, away].filter((side) => side.provisional).map((side) => side.team);
      return [
        figures(
          outcome("home", `${home.team} win`),
          outcome("draw", "Draw"),
          outcome("away", `${away.team} win`),
        ),
        modelTable(models),
        guesses.length > 0 && note(`New or newly promoted, so still a guess: ${guesses.join(" and ")}.`),
      ];
    },
  });
  const goals = panel({
    title: "Goals",
    about: "The likeliest scores, by the informed model.",
    load: async () => (await prediction.catch(() => null))?.models.informed ?? null,
    draw(model) {
      if (!model) return empty("No forecast.");
      const expected = `${fixed(model.expected_goals.home)} – ${fixed(model.expected_goals.away)}`;
      const columns = [
        { label: "Score", kind: "left.strong", cell: ({ home, away }) => `${home}–${away}` },
        { label: "Chance", cell: ({ probability }) => percent(probability) },
        { label: "Fair odds", cell: ({ probability }) => fixed(1 / probability, 1) },
      ];
      return [figures(["Expected goals", expected]), table(columns, model.likely_scores)];
    },
  });
  const why = panel({
    title: "Is there a signal?",
    load: async () =>
      isChosen() ? get("why", { pool, home: choice.home, away: choice.away, day: choice.day }) : null,
    draw(found) {
      why.caption.textContent = found?.kickoff ? `For the match on ${moment(found.kickoff)}.` : "";
      return found
        ? h("ul.list", null, Object.entries(found.strategies).map(reasonItem))
        : empty("No match chosen.");
    },
  });

  async function refresh() {
    if (!choice.home && !choice.away) {
      [choice.home, choice.away] = await leaders(pool, competitions(), 2).catch(() => []);
      if (isChosen()) showTeams();
    }

    prediction = isChosen() ? get("forecast", { pool, ...choice }) : Promise.resolve(null);
    await refreshAll(forecast, goals, why);
  }

  function showTeams() {
    [hosts.input.value, guests.input.value] = [choice.home ?? "", choice.away ?? ""];
  }

  function change(changes) {
    remember({ pool, ...Object.assign(choice, { day: null }, changes) });
    showTeams();
    refresh();
  }

  const hosts = teamBox(pool, "Home team", choice.home, (home) => change({ home }));
  const guests = teamBox(pool, "Away team", choice.away, (away) => change({ away }));
  const swap = h("button", { onclick: () => change({ home: choice.away, away: choice.home }) }, "Swap");
  const neutral = h("input", { type: "checkbox", checked: choice.neutral === "true" });
  neutral.onchange = () => change({ neutral: neutral.checked || null });
  return {
    content: [
      toolbar("Match", hosts.nodes, guests.nodes, swap, field(neutral, "Neutral venue")),
      h("div.with-side", null, h("div.stack", null, forecast.element, why.element), goals.element),
    ],
    refresh,
  };
}

export default { title: "Match", causes: ["tick", "bets.signals"], mount };
