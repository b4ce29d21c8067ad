// The figures of the season view. Each returns a chart's traces and layout, or null if it has none.

import { colour, faint, line, marker, plain } from "./charts.js";

const USUAL = () => marker(1 / 3, "1/3: three points for a win");
const XI = { title: "ξ, a draw's worth in wins", hoverformat: ".3f" };

export function posteriors(own, pooled, season) {
  if (!own.values.length) return null;
  const density = ({ values, density }, tint, name) =>
    line(
      values,
      density,
      tint,
      {},
      { name, fill: "tozeroy", fillcolor: faint(tint), hovertemplate: "ξ = %{x}" },
    );
  const traces = [density(own, "series-1", plain(season))];
  if (pooled.pooled.seasons > 1)
    traces.push(density(pooled, "series-0", `All ${pooled.pooled.seasons} seasons`));
  const values = traces.flatMap((trace) => trace.x);
  const range = [Math.max(Math.min(0.25, ...values), -0.5), Math.max(0.42, ...values)];
  const legend = { x: 0, y: 1, bgcolor: "rgba(0, 0, 0, 0)" };
  const yaxis = { title: "Density", rangemode: "tozero" };
  return [
    traces,
    {
      ...USUAL(),
      showlegend: true,
      legend,
      hovermode: "closest",
      xaxis: { ...XI, range },
      yaxis,
      uirevision: season,
    },
  ];
}

export function intervals(seasons, chosen) {
  const known = seasons.filter(({ xi }) => xi);
  if (!known.length) return null;
  const dots = (some, tint) => ({
    x: some.map(({ season }) => plain(season)),
    y: some.map(({ xi }) => xi.median),
    error_y: {
      array: some.map(({ xi }) => xi.high - xi.median),
      arrayminus: some.map(({ xi }) => xi.median - xi.low),
      width: 0,
      color: colour(tint),
    },
    mode: "markers",
    marker: { color: colour(tint), size: 8 },
    hovertemplate: "%{x}: ξ = %{y:.3f}<extra></extra>",
  });
  const level = {
    type: "line",
    xref: "paper",
    x0: 0,
    x1: 1,
    y0: 1 / 3,
    y1: 1 / 3,
    line: USUAL().shapes[0].line,
  };
  const xaxis = { type: "category", categoryarray: known.map(({ season }) => plain(season)) };
  const range = [
    Math.max(Math.min(0.25, ...known.map(({ xi }) => xi.low - 0.03)), -0.5),
    Math.max(0.4, ...known.map(({ xi }) => xi.high + 0.03)),
  ];
  return [
    [
      dots(
        known.filter(({ season }) => season !== chosen),
        "even",
      ),
      dots(
        known.filter(({ season }) => season === chosen),
        "series-1",
      ),
    ],
    { shapes: [level], hovermode: "closest", xaxis, yaxis: { title: "Draw value ξ", range } },
  ];
}

export function spectrum({ spectrum, estimate, season }) {
  if (!spectrum && !estimate) return null;
  if (!spectrum) {
    const curve = line(estimate.theta, estimate.consistency, "series-1", {}, { name: "Mean consistency" });
    return [
      [curve],
      {
        xaxis: { title: "θ, the log-odds that the better team wins" },
        yaxis: { title: "Results that agree" },
        uirevision: season,
      },
    ];
  }
  const held = spectrum.map((orders, t) => ({ orders, t })).filter(({ orders }) => orders !== "0");
  const counts = {
    mode: "lines",
    fill: "tozeroy",
    fillcolor: faint("series-1"),
    x: held.map(({ t }) => t),
    y: held.map(({ orders }) => Number(orders)),
    hovertext: held.map(({ orders }) => BigInt(orders).toLocaleString("en")),
    hovertemplate: "%{hovertext} orders agree with %{x} results<extra></extra>",
    line: { color: colour("series-1"), width: 1.8, shape: "hvh" },
  };
  const yaxis = { title: "Orders of the teams", type: "log", exponentformat: "power" };
  return [
    [counts],
    {
      hovermode: "x",
      xaxis: { title: "Decisive results that agree with the order" },
      yaxis,
      uirevision: season,
    },
  ];
}
