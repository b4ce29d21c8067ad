// Open signals, and what each strategy's past ones have really been worth.

import { get, link, remember } from "./api.js";
import { chart, faint, line, withPlotly } from "./charts.js";
import { choices, code, empty, figures, h, name, pager, table, tag, toolbar } from "./dom.js";
import { count, day, fixed, hour, moment, percent, plural, signed, signedPercent, toned } from "./format.js";
import { panel, refreshAll } from "./panel.js";

const PAGE = 15;
const STRATEGIES = {
  market: [
    "Market strategy",
    "Backs a price that beats the pooled opinion of the bookmakers and the model.",
    "series-1",
  ],
  paper: [
    "Paper strategy",
    "Backs the outcome that the pi-ratings think most underpriced, as published.",
    "series-3",
  ],
};
const SIMULATED =
  "These odds are simulated. The returns below show how the page works, and nothing about real markets.";
/** Below this many bets the normal interval is too rough to call anything. */
const FEW_BETS = 100;

function verdict({ bets, roi_low, roi_high, clv }) {
  const luck =
    bets < FEW_BETS
      ? `${plural(bets, "bet")} cannot tell an edge from luck.`
      : roi_low > 0
        ? "The profit is more than luck would usually give."
        : roi_high < 0
          ? "The loss is more than bad luck would usually give."
          : "This return could be luck: its interval includes zero.";
  if (clv == null) return `${luck} No closing prices have graded these bets.`;
  return `${luck} On average its prices ${clv > 0 ? "beat" : "did not beat"} the closing line.`;
}

function profitTraces({ record, curve }, tint) {
  const points = [{ bets: 0, profit: 0, expected: 0 }, ...curve];
  const column = (key) => points.map((point) => point[key]);
  // The interval's reach at the last bet, which grows as the square root of the number of bets.
  const reach = column("bets").map((bets) => (record.roi_high - record.roi) * Math.sqrt(bets * record.bets));
  const edge = (y, more) => line(column("bets"), y, "even", { width: 0 }, { hoverinfo: "skip", ...more });
  const text = points.map((point) => (point.kickoff ? day(point.kickoff) : ""));
  return [
    edge(reach, { showlegend: false }),
    edge(
      reach.map((y) => -y),
      { fill: "tonexty", fillcolor: faint("even"), name: "Luck alone (95%)", legendrank: 3 },
    ),
    record.clv_bets > 0 &&
      line(
        column("bets"),
        column("expected"),
        "ink",
        { width: 1.2, dash: "dot" },
        { name: "Closing line's forecast", legendrank: 2 },
      ),
    line(
      column("bets"),
      column("profit"),
      tint,
      {},
      { name: "Profit", text, hovertemplate: "%{y:+.1f} by %{text}", legendrank: 1 },
    ),
  ].filter(Boolean);
}

function strategyPanel(strategy, load) {
  const [title, about, tint] = STRATEGIES[strategy];
  const curve = chart(`${title}: profit`, "short");
  return panel({
    title,
    about,
    load: withPlotly(async () => (await load()).find((each) => each.strategy === strategy)),
    draw(performance) {
      const { bets, won, profit, roi, roi_low, roi_high, clv, clv_bets } = performance.record;
      if (!bets) return empty("No bet has been settled yet.");
      // A return is coloured only when it is more than luck.
      const certainty = bets >= FEW_BETS && (roi_low > 0 || roi_high < 0) ? roi : 0;
      return [
        figures(
          ["Profit at 1 a bet", signed(profit, 1), `${count(won)} won of ${count(bets)}`],
          [
            "Return",
            certainty ? toned(roi, signedPercent(roi)) : signedPercent(roi),
            `95%: ${signedPercent(roi_low)} to ${signedPercent(roi_high)}`,
          ],
          ["Closing-line value", toned(clv, signedPercent(clv)), `on ${plural(clv_bets, "bet")}`],
        ),
        h("p.verdict", null, verdict(performance.record)),
        curve.plot(profitTraces(performance, tint), {
          showlegend: true,
          xaxis: { title: "Bets settled", hoverformat: ",d" },
          yaxis: { hoverformat: "+.1f" },
        }),
      ];
    },
    after: curve.render,
  });
}

function fixture({ pool, home, away, kickoff, match }) {
  const href = link("match", { pool, home, away, day: kickoff.slice(0, 10), neutral: match.neutral || null });
  return h("a", { href }, name(home), h("span.soft", null, " v "), name(away));
}

const BET = [
  { label: "Match", kind: "left.pair", cell: fixture },
  { label: "Strategy", kind: "left.wide", cell: (bet) => tag(bet.strategy) },
  {
    label: "Bet",
    kind: "left.strong",
    cell: (bet) => ({ home: "Home", draw: "Draw", away: "Away" })[bet.outcome],
  },
  { label: "Bookmaker", kind: "left.soft.wide", cell: (bet) => name(bet.bookmaker) },
  { label: "Price", kind: "strong", cell: (bet) => fixed(bet.odds) },
];
const EDGE = {
  label: "Edge",
  hint: "The expected profit by the strategy's own chance, net of commission.",
  cell: (bet) => signedPercent(bet.edge),
};
const OPEN = [
  { label: "Kick-off", kind: "left.soft.tight.wide", cell: (bet) => moment(bet.kickoff) },
  ...BET,
  {
    label: "Least price",
    hint: "Below this there is no bet.",
    kind: "soft.roomy",
    cell: (bet) => fixed(bet.min_odds),
  },
  { label: "Chance", kind: "roomy", cell: (bet) => percent(bet.probability) },
  EDGE,
  {
    label: "Stake",
    hint: "A share of the bankroll. It is 0 where the pooled evidence shows no edge.",
    cell: (bet) => (bet.stake ? h("b", null, percent(bet.stake, 2)) : h("span.soft", null, "0")),
  },
  { label: "Expires", kind: "soft.roomy", cell: (bet) => hour(bet.expires_at) },
];
const SETTLED = [
  { label: "Date", kind: "left.soft.tight.wide", cell: (bet) => day(bet.kickoff) },
  ...BET,
  { ...EDGE, kind: "roomy" },
  {
    label: "CLV",
    hint: "Closing-line value: the price against the market's last opinion.",
    kind: "wide",
    cell: (bet) => toned(bet.clv, signedPercent(bet.clv)),
  },
  {
    label: "Score",
    kind: "soft.wide",
    cell: (bet) => (bet.home_goals == null ? "" : `${bet.home_goals}–${bet.away_goals}`),
  },
  { label: "Result", kind: "centre", cell: (bet) => tag(bet.status) },
  { label: "Profit", cell: (bet) => toned(bet.profit, signed(bet.profit)) },
];

function mount({ pool, parameters }) {
  let [strategy, performances] = [parameters.get("strategy") ?? "", null];
  const caution = h("p.caution", { hidden: true }, SIMULATED);

  function betsPanel(path, title, columns, nothing) {
    let offset = 0;
    const turn = (to) => {
      offset = to;
      return bets.refresh();
    };
    const bets = panel({
      title,
      async load() {
        const page = await get(path, { strategy, offset, limit: PAGE });
        return page.items.length || !offset
          ? page
          : get(path, { strategy, offset: (offset = 0), limit: PAGE });
      },
      draw(page) {
        bets.heading.textContent = `${title} (${count(page.total)})`;
        if (page.items.some((bet) => bet.bookmaker.startsWith("simulated"))) caution.hidden = false;
        return page.total ? [table(columns, page.items), pager(page, PAGE, turn)] : empty(nothing);
      },
    });
    return { ...bets, turn };
  }

  const whyNot = h("a", { href: link("match", { pool }) }, "Ask why a match has none");
  const open = betsPanel("signals", "Open signals", OPEN, [
    "Nothing is open. Signals need recent prices on ",
    code("odds.quotes"),
    ". ",
    whyNot,
    ".",
  ]);
  const settled = betsPanel(
    "settled",
    "Settled bets",
    SETTLED,
    "A bet settles when its match's result arrives.",
  );
  const records = Object.keys(STRATEGIES).map((each) => strategyPanel(each, () => performances));
  const filter = choices(
    [
      ["", "Both"],
      ["market", "Market"],
      ["paper", "Paper"],
    ],
    strategy,
    (chosen) => {
      remember({ pool, strategy: (strategy = chosen) });
      for (const bets of [open, settled]) bets.turn(0);
    },
  );
  return {
    content: [
      toolbar("Signals", filter),
      caution,
      h(
        "div.halves",
        null,
        records.map((each) => each.element),
      ),
      open.element,
      settled.element,
    ],
    refresh() {
      performances = get("strategies");
      return refreshAll(open, settled, ...records);
    },
  };
}

export default { title: "Signals", causes: ["tick", "bets.signals", "bets.settled"], mount };
