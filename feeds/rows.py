"""A table's rows as events: football-data.co.uk, football.csv, FBref, internationals and plain tables."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache
from operator import itemgetter

from ..models.events import Alias, Event
from . import cells, dates, seasons
from .columns import header_key, holds_matches, missing_columns
from .matches import Match, results
from .options import Source
from .prices import Prices, find_books
from .report import quoted
from .tables import Row, Table

_OUTCOME = ("home_goals", "away_goals", "score", "result", "status", "notes")
_EXTRAS = ("competition", "country", "season", "neutral", "match_id", "pool")
#: Headers that a list of fixtures may have without being suspected of hiding a score.
_HARMLESS = frozenset(
    {"", "round", "matchday", "wk", "week", "venue", "stadium", "referee", "group", "stage"}
)
#: A row without teams is empty or a caption, unless it has a date and then a number in a cell of its own.
_STRAY_MATCH = re.compile(r"\d[-/. ]\w+[-/. ]\d.*[,;\t|] *\d")
#: Turns a date cell and a time cell into a moment.
_Kickoffs = Callable[[tuple[str, str]], datetime]


def table_events(table: Table, source: Source) -> Iterable[Event]:
    return _MatchTable(table, source).events() if holds_matches(table.columns) else _aliases(table, source)


def _aliases(table: Table, source: Source) -> Iterator[Alias]:
    for place, row in table.rows(-1):
        if not "".join(row).strip() or row == table.header:
            source.report.skipped += 1
            continue
        found = {role: row[at] for role, at in table.columns.items() if at < len(row)}
        try:
            # A row that a person added without filling in "use" is meant to be used.
            if not cells.flag("use", found.get("use", "").strip() or "yes"):
                source.report.skipped += 1
                continue
            alias, team, pool = (cells.name(found.get(role, "")) for role in ("alias", "team", "pool"))
            yield Alias(alias, team, pool or source.options.pool)
            source.report.read += 1
        except ValueError as error:
            source.refuse(place, error)


class _MatchTable:
    def __init__(self, table: Table, source: Source) -> None:
        self.table, self.source, self.columns = table, source, dict(table.columns)
        self.keys = [header_key(cell) for cell in table.header]
        keys = set(self.keys)
        self.is_season_file = "div" in keys and (keys >= {"hometeam", "awayteam"} or keys >= {"ht", "at"})
        is_extra_file = keys >= {"country", "league"} and (keys >= {"hg", "ag", "res"} or "avgh" in keys)
        self.is_football_data = self.is_season_file or is_extra_file
        self.is_international = keys >= {"tournament", "neutral"}
        if "league" not in keys:
            self.columns.pop("country", None)  # Then it is where the match was played.
        self._check_scores()

    def _check_scores(self) -> None:
        """Stops a table whose score was not recognised from passing as a list of unplayed fixtures."""
        columns, header = self.columns, self.table.header
        named = [role for role in self.source.options.columns if role not in columns]
        if named and len(named) < len(self.source.options.columns):
            raise missing_columns(header, named)
        if named:  # Other files of the same load may have them.
            self.source.note("it has none of the headers that --column names")
        goals = [role for role in ("home_goals", "away_goals") if role not in columns]
        if len(goals) == 1 and "score" not in columns:
            raise missing_columns(header, goals)
        if goals and columns.keys().isdisjoint(("score", "result")) and not self.is_football_data:
            if find_books(header, columns, any_prefix=False):
                self.source.note("no column holds a score, so all matches count as unplayed (see --column)")
            elif any(key not in _HARMLESS for at, key in enumerate(self.keys) if at not in columns.values()):
                raise missing_columns(header, ["score", "home_goals and away_goals"])

    def events(self) -> list[Event]:
        source, width = self.source, len(self.keys)
        books = (
            find_books(self.table.header, self.columns, self.is_football_data) if source.options.odds else []
        )
        rows = self._rows(everything=bool(books))
        kickoff = self._kickoff_reader(rows)
        calendar = False if self.is_season_file else True if self.is_international else None
        found = results(self._matches(rows, kickoff), source, calendar)
        if not books:
            return [result for _, result in found]
        events: list[Event] = []
        prices = Prices(books, self.columns, lambda text: kickoff((text, "")), source)
        for match, result in found:
            events.append(result)
            if len(match.row) > width + 1 and "".join(match.row[width:]).strip():
                source.drop_price(
                    match.place, "the row has more cells than the header, so prices may be shifted"
                )
            else:
                prices.add_quotes(result, match.row, match.place, events)
        return events

    def _rows(self, everything: bool) -> list[Row]:
        """The rows that may hold a match. Each ends in an empty cell, which stands for any absent column."""
        home, away = self.columns["home"], self.columns["away"]
        width = len(self.keys) if everything else max(self.columns.values()) + 1
        header = self.table.header[home], self.table.header[away]
        rows = []
        for numbered in self.table.rows(-1 if everything else width):
            row = numbered[1]
            if len(row) < width:
                row += [""] * (width - len(row))
            row.append("")
            if row[home] == header[0] and row[away] == header[1]:
                self.source.report.skipped += 1
            elif row[home].strip() or row[away].strip():
                rows.append(numbered)
            elif _STRAY_MATCH.search(",".join(row)[:500]):
                self.source.refuse(numbered[0], "the teams are missing, or the row has another delimiter")
            else:
                self.source.report.skipped += 1
        return rows

    def _matches(self, rows: list[Row], kickoff: _Kickoffs) -> list[Match]:
        columns, source = self.columns, self.source
        when, teams, outcome, extras = (
            itemgetter(*(columns.get(role, -1) for role in roles))
            for roles in (("date", "time"), ("home", "away"), _OUTCOME, _EXTRAS)
        )
        team = cells.counted_name if self.keys[columns["home"]] == "team1" else cells.name
        read_outcome, read_extras = cells.outcome, cache(_extras)
        matches = []
        for place, row in rows:
            try:
                home, away = teams(row)
                competition, season, neutral, match_id, pool = read_extras(*extras(row))
                moment = kickoff(when(row))
                home_goals, away_goals, status = read_outcome(*outcome(row))
                matches.append(
                    Match(
                        place, competition, season, moment, team(home), team(away), home_goals, away_goals,
                        status, neutral, match_id, pool, row,
                    )
                )  # fmt: skip
            except ValueError as error:
                source.refuse(place, error)
        return matches

    def _kickoff_reader(self, rows: list[Row]) -> _Kickoffs:
        options, columns = self.source.options, self.columns
        day_cells = dict.fromkeys(
            map(itemgetter(columns["date"], columns.get("weekday", -1)), (r for _, r in rows))
        )
        order = options.date_order
        if not order:
            order, doubt = dates.date_order(day_cells, "dmy" if self.is_football_data else None)
            if doubt:
                self.source.note(
                    f"read dates such as {quoted(doubt)} day first, as football-data.co.uk writes them "
                    "(--date-order sets it)"
                )
        in_utc = any("utc" in self.keys[columns[role]] for role in ("date", "time") if role in columns)
        zone = options.zone("Europe/London" if self.is_football_data and not in_utc else None)
        days = {day for day, _ in day_cells}
        dates_only = days if dates.all_midnight(days) else ()
        return cache(lambda cells: dates.kickoff(*cells, zone, order, cells[0] in dates_only))


def _extras(
    competition: str, country: str, season: str, neutral: str, match_id: str, pool: str
) -> tuple[str, str, bool, str | None, str]:
    competition, country = cells.name(competition), cells.name(country)
    # Many countries have a "Super League" or a "Serie A".
    if competition and not competition.startswith(country):
        competition = f"{country} {competition}"
    season = "" if season.strip().lower() in cells.BLANKS else seasons.stated(cells.name(season))
    return competition, season, cells.flag("neutral", neutral), cells.name(match_id) or None, cells.name(pool)
