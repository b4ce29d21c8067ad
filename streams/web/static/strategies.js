// What each strategy's past signals have been worth, and how much of that could be luck.

import { chart, faint, line, withPlotly } from "./charts.js";
import { empty, figures, h } from "./dom.js";
import { count, day, plural, signed, signedPercent, toned } from "./format.js";
import { panel } from "./panel.js";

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
/** Below this many bets the normal interval is too rough to call anything. */
const FEW_BETS = 100;
/** A closing-line value within this of zero is no evidence either way. */
const LEVEL = 0.01;

/** 1 or -1 for a figure that means something, and 0 for one that may be luck. Only the former get a colour. */
function signs({ bets, roi_low, roi_high, clv, clv_bets }) {
  return {
    roi: bets < FEW_BETS ? 0 : Number(roi_low > 0) - Number(roi_high < 0),
    clv: clv_bets < FEW_BETS ? 0 : Number(clv > LEVEL) - Number(clv < -LEVEL),
  };
}

function verdict(record) {
  if (record.bets < FEW_BETS) return `${plural(record.bets, "bet")} cannot tell an edge from luck.`;
  const { roi, clv } = signs(record);
  const luck = [
    "The loss is more than bad luck would usually give.",
    "This return could be luck: its interval includes zero.",
    "The profit is more than luck would usually give.",
  ][roi + 1];
  if (record.clv_bets < FEW_BETS) return `${luck} Closing prices have graded too few of these bets.`;
  return `${luck} Its prices ${["fell short of", "were level with", "beat"][clv + 1]} the closing line.`;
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
        { name: "By closing prices", legendrank: 2 },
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
      const sign = signs(performance.record);
      const judged = (sign, value) => (sign ? toned(sign, signedPercent(value)) : signedPercent(value));
      return [
        figures(
          ["Profit at 1 a bet", signed(profit, 1), `${count(won)} won of ${count(bets)}`],
          ["Return", judged(sign.roi, roi), `95%: ${signedPercent(roi_low)} to ${signedPercent(roi_high)}`],
          ["Closing-line value", judged(sign.clv, clv), `on ${plural(clv_bets, "bet")}`],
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

/** `load` gives the answer of /api/strategies. */
export const strategyPanels = (load) => Object.keys(STRATEGIES).map((each) => strategyPanel(each, load));
