// Open signals and settled bets, under each strategy's record.

import { get, link, remember } from "./api.js";
import { choices, code, empty, h, name, pager, table, tag, toolbar } from "./dom.js";
import { count, day, fixed, hour, moment, percent, signed, signedPercent, toned } from "./format.js";
import { halves, panel, refreshAll } from "./panel.js";
import { strategyPanels } from "./strategies.js";

const PAGE = 15;
const OUTCOMES = { home: "Home", draw: "Draw", away: "Away" };
const SIMULATED =
  "These odds are simulated. The returns below show how the page works, and nothing about real markets.";

/** On a phone, what has lost its own column goes under another's value. */
const under = (text) => h("small.narrow", null, name(text));

function fixture({ pool, home, away, kickoff, match }) {
  const href = link("match", { pool, home, away, day: kickoff.slice(0, 10), neutral: match.neutral || null });
  return h("a", { href }, name(home), h("span.soft", null, " v "), name(away));
}

const BET = [
  { label: "Match", kind: "left.pair", cell: (bet) => [fixture(bet), under(bet.bookmaker)] },
  { label: "Strategy", kind: "left.wide", cell: (bet) => tag(bet.strategy) },
  { label: "Bet", kind: "left.strong", cell: (bet) => [OUTCOMES[bet.outcome], under(bet.strategy)] },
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
  const records = strategyPanels(() => performances);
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
    content: [toolbar("Signals", filter), caution, halves(...records), open.element, settled.element],
    refresh(isLedgerNew) {
      if (!isLedgerNew) return open.refresh();
      performances = get("strategies");
      return refreshAll(open, settled, ...records);
    },
  };
}

export default { title: "Signals", causes: ["tick", "bets.signals"], mount };
