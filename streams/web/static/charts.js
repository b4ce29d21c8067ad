// Charts, drawn by Plotly. It is large, so it is fetched when the first chart is wanted.

import { h } from "./dom.js";

let library;

export function loadPlotly() {
  return (library ??= new Promise((resolve, reject) => {
    const onerror = () => {
      library = null;
      reject(new Error("the chart library did not load"));
    };
    document.head.append(h("script", { src: "static/plotly.min.js", onload: () => resolve(), onerror }));
  }));
}

/** For a panel with a chart: its `load`, which then also waits for Plotly. */
export const withPlotly = (load) => async () => (await Promise.all([load(), loadPlotly()]))[0];

/** Plotly reads some tags in labels as markup, links among them. */
export const plain = (text) => text.replace(/[&<>]/g, (c) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[c]);
export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
export const faint = (name) => `${colour(name)}26`;
/** Plotly has no time zones, and shows a time as it is written. */
export const times = (moments) => moments.map((moment) => moment.replace("Z", ""));

export const line = (x, y, tint, style, more) => ({
  x,
  y,
  mode: x.length > 1 ? "lines" : "markers",
  line: { color: colour(tint), width: 1.8, ...style },
  marker: { color: colour(tint) },
  ...more,
});

/** A labelled vertical line. */
export const marker = (x, text) => ({
  shapes: [
    {
      x0: x,
      x1: x,
      y0: 0,
      y1: 1,
      yref: "paper",
      type: "line",
      line: { color: colour("ink"), width: 1, dash: "dot" },
    },
  ],
  annotations: [
    { x, y: 1, yref: "paper", yanchor: "bottom", text, showarrow: false, font: { color: colour("ink") } },
  ],
});

/** `plot(...)` keeps the figure and returns the element; `render()` draws it once that is in the page. */
export function chart(label, kind = "") {
  const element = h(`div.chart.${kind}`, { role: "img", "aria-label": label });
  let figure;
  const axis = (own) => ({
    gridcolor: colour("line"),
    zerolinecolor: colour("even"),
    automargin: true,
    // On a phone, a finger on a chart must scroll the page.
    fixedrange: matchMedia("(pointer: coarse)").matches,
    ...own,
    title: own?.title && { text: own.title, standoff: 8, font: { size: 12 } },
  });
  return {
    plot(traces, { xaxis, yaxis, ...layout }) {
      figure = [
        traces,
        {
          font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("soft") },
          paper_bgcolor: colour("card"),
          plot_bgcolor: colour("card"),
          margin: { l: 44, r: 14, t: 22, b: 30 },
          hovermode: "x unified",
          hoverlabel: {
            namelength: 32,
            bgcolor: colour("card"),
            bordercolor: colour("line"),
            font: { color: colour("ink") },
          },
          showlegend: false,
          legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
          uirevision: "kept",
          xaxis: axis({ showgrid: false, zeroline: false, spikethickness: -1, spikedash: "dot", ...xaxis }),
          yaxis: axis(yaxis),
          ...layout,
        },
      ];
      return element;
    },
    render: () =>
      element.isConnected && Plotly.react(element, ...figure, { displayModeBar: false, responsive: true }),
  };
}

export const discardCharts = (root) =>
  root.querySelectorAll(".js-plotly-plot").forEach((each) => Plotly.purge(each));
