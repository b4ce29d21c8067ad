// Lag, rates, and the input that could not be used or matched.

import { get } from "./api.js";
import { chart, line, times, withPlotly } from "./charts.js";
import { code, empty, figures, h, name, note, pager, table, tag, toolbar } from "./dom.js";
import { count, fixed, moment, plural } from "./format.js";
import { halves, panel, refreshAll } from "./panel.js";
import { teamLink } from "./teams.js";

const PAGE = 8;

function workerFigures(worker) {
  const waiting = Object.entries(worker.lag).filter(([, lag]) => lag);
  const lag = waiting.reduce((sum, [, records]) => sum + records, 0);
  const service = (label, error) => [
    label,
    h(`span.${error ? "bad" : "good"}`, null, error ? "Down" : "Up"),
    error,
  ];
  return figures(
    ["This worker", worker.leads ? "Leads" : "Follows", worker.worker],
    [
      "Lag",
      count(lag),
      waiting.map(([topic, records]) => `${topic} ${count(records)}`).join(", ") || "no records wait",
    ],
    ["Rated matches", count(worker.matches), plural(worker.teams, "team")],
    ["Ledger position", count(worker.version), `${worker.clock} clock`],
    service("Kafka", worker.not_ready),
    service("Redis", worker.redis_error),
  );
}

function rejectionItem(rejection, opened) {
  const place = `partition ${rejection.partition}, offset ${rejection.offset}`;
  const key = rejection.topic + place + rejection.reason;
  const ontoggle = ({ target }) => (target.open ? opened.add(key) : opened.delete(key));
  const payload = h("pre", null, rejection.payload || "(empty)", rejection.truncated && "…");
  return h(
    "li",
    null,
    tag(rejection.topic, "lost"),
    " ",
    h("bdi", null, rejection.reason),
    h(
      "details",
      { open: opened.has(key), ontoggle },
      h("summary", null, `${moment(rejection.at)}, ${place}`),
      payload,
    ),
  );
}

function mount() {
  let [offset, rates] = [0, null];
  const [opened, traffic] = [new Set(), chart("Messages a second")];

  const worker = panel({ load: () => get("health"), draw: workerFigures });
  const recent = panel({
    title: "Messages a second",
    about: "The last five minutes, from every producer.",
    load: withPlotly(() => rates),
    draw({ times: moments, topics }) {
      const traces = topics.map((each, index) =>
        line(times(moments), each.recent, `series-${index}`, {}, { name: each.topic }),
      );
      const busy = traces.filter((trace) => trace.y.some(Boolean));
      if (!busy.length) return empty("No messages lately.");
      return traffic.plot(busy, {
        showlegend: true,
        xaxis: { type: "date", hoverformat: "%X", tickformat: "%X", nticks: 5 },
        yaxis: { rangemode: "tozero", hoverformat: ",.1f" },
      });
    },
    after: traffic.render,
  });
  const topics = panel({
    title: "Topics",
    about: "An input message may hold many events.",
    load: async () => (await rates).topics,
    draw: (rows) =>
      table(
        [
          { label: "Topic", kind: "left", cell: (row) => code(row.topic) },
          { label: "Messages", cell: (row) => count(row.messages) },
          {
            label: "A second",
            hint: "Over the last minute.",
            cell: (row) => (row.per_second ? fixed(row.per_second) : h("span.soft", null, "0")),
          },
        ],
        rows,
      ),
  });
  const rejected = panel({
    title: "Rejected events",
    about: "The latest input that could not be used. Open one to see what was sent.",
    load: () => get("rejections", { offset, limit: PAGE }),
    draw(page) {
      if (!page.total) return empty("Nothing has been rejected.");
      const turn = (to) => {
        offset = to;
        rejected.refresh();
      };
      return [
        h(
          "ul.list",
          null,
          page.items.map((each) => rejectionItem(each, opened)),
        ),
        pager(page, PAGE, turn),
      ];
    },
  });
  const unmatched = panel({
    title: "Unmatched team names",
    about: "Quoted, but in no result, so they get no signals.",
    load: () => get("unmatched"),
    draw({ items }) {
      if (!items.length) return empty("Every quoted team is known.");
      const suggestions = (row) => row.suggestions.map((team) => h("div", null, teamLink(row.pool, team)));
      const columns = [
        {
          label: "Quoted as",
          kind: "left.strong",
          cell: (row) => [name(row.name), row.pool !== "default" && tag(row.pool, "")],
        },
        { label: "Quotes", cell: (row) => count(row.quotes) },
        {
          label: "May be",
          kind: "left",
          cell: (row) => (row.suggestions.length ? suggestions(row) : h("span.soft", null, "–")),
        },
      ];
      return [
        table(columns, items),
        note("To join two names, send ", code('{"alias": …, "team": …}'), " to ", code("teams.aliases"), "."),
      ];
    },
  });

  return {
    content: [toolbar("Health"), worker.element, halves(recent, topics), halves(rejected, unmatched)],
    refresh() {
      rates = get("rates");
      return refreshAll(worker, recent, topics, rejected, unmatched);
    },
  };
}

export default { title: "Health", causes: ["tick", "events.rejected"], mount };
