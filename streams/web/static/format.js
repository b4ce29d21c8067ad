// Numbers and times as people read them.

import { h } from "./dom.js";

const NONE = "–";
const minus = (text) => text.replace("-", "−");

export const count = (value) => value.toLocaleString("en");
export const plural = (value, noun, nouns = `${noun}s`) => `${count(value)} ${value === 1 ? noun : nouns}`;
export const fixed = (value, digits = 2) => (value == null ? NONE : minus(value.toFixed(digits)));
export const percent = (value, digits = 1) => (value == null ? NONE : `${fixed(100 * value, digits)}%`);

export function signed(value, digits = 2, unit = "") {
  if (value == null) return NONE;
  const size = Math.abs(value).toFixed(digits);
  return (Number(size) ? (value > 0 ? "+" : "−") : "") + size + unit;
}

export const signedPercent = (value) => (value == null ? NONE : signed(100 * value, 1, "%"));
export const tone = (value) => (value > 0 ? "good" : value < 0 ? "bad" : "soft");
export const toned = (value, text) => h(`span.${tone(value)}`, null, text);
/** A difference, which is grey if it rounds to nothing. */
export const delta = (value, digits) => toned(Number(value.toFixed(digits)), signed(value, digits));

const clock = (options) => {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (time) => format.format(new Date(time));
};
export const day = clock({ day: "numeric", month: "short", year: "numeric" });
export const month = clock({ month: "short", year: "numeric" });
/** A team that has not played for this long has left the competitions that are followed. */
export const ABSENCE_MS = 300 * 86_400_000;
export const moment = clock({ day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
export const hour = clock({ hour: "2-digit", minute: "2-digit" });

/** The published ratings: a label, what it is, and how to write it. */
const goals = (label, hint) => ({ label, hint, write: (value) => signed(value), digits: 2 });
const elo = (label, hint) => ({ label, hint, write: (value) => fixed(value, 0), digits: 0 });
export const RATINGS = {
  pi: goals("pi", "The mean of the home and away pi-ratings. An average team has 0."),
  pi_home: goals("Home", "The pi-rating at home."),
  pi_away: goals("Away", "The pi-rating away."),
  elo_b: elo("Elo b", "Elo from wins, draws and defeats. A new team has 1500."),
  elo_g: elo("Elo g", "Elo that also weighs the goal difference. A new team has 1500."),
  results: goals("Results", "Strength in log goals, from results alone."),
  informed: goals("Informed", "Strength in log goals, from results and earlier matches' odds."),
};
