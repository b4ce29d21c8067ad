from collections import Counter
from datetime import date, timedelta

import pytest

from formline.feeds import read


def season(start, end, teams="ABCD", pause=None):
    """Weekly rows from `start` to `end`, less those inside `pause`."""
    first, last = date.fromisoformat(start), date.fromisoformat(end)
    days = [str(first + timedelta(offset)) for offset in range(0, (last - first).days, 7)] + [end]
    days = [day for day in days if not (pause and pause[0] < day < pause[1])]
    return [f"{day},{teams[n % len(teams)]},{teams[(n + 1) % len(teams)]},1-0" for n, day in enumerate(days)]


def table(*seasons):
    return "\n".join(["Date,Home,Away,Score", *(row for rows in seasons for row in rows)])


PANDEMIC = season("2019-08-17", "2020-08-07", pause=("2020-03-09", "2020-06-10"))
CASES = {
    "into August 2020": {"2019-20": PANDEMIC},
    "around August 2020": {"2019-20": PANDEMIC, "2020-21": season("2020-09-12", "2021-05-30", "ABCE")},
    "from 1 August 2020": {"2020-21": season("2020-08-01", "2021-05-16")},
    "a July start": {"2011-12": season("2011-07-15", "2012-05-06")},
    "autumn so far": {"2024-25": season("2024-08-16", "2024-10-20")},
    "a calendar year": {"2023": season("2023-02-25", "2023-12-09")},
    "a calendar year so far": {"2023": season("2023-02-25", "2023-07-30")},
    "calendar years": {
        "2022": season("2022-04-02", "2022-11-06"),
        "2023": season("2023-04-01", "2023-11-12"),
    },
    "a year cut from two seasons": {
        "2022-23": season("2023-01-02", "2023-05-28"),
        "2023-24": season("2023-08-11", "2023-12-30", "ABCE"),
    },
    "a winter break longer than the summer's": {
        "1986-87": season("1986-08-08", "1987-06-17", pause=("1986-12-01", "1987-03-01")),
        "1987-88": season("1987-07-31", "1988-05-21", "ABCE", pause=("1987-12-01", "1988-03-01")),
    },
}


@pytest.mark.parametrize("case", CASES)
def test_seasons_come_from_the_dates_whatever_the_name_or_order(save, case):
    rows = [row for rows in CASES[case].values() for row in rows]
    found = Counter(result.season for result in read(save(table(rows[::-1]), "1999-00.csv")))
    assert found == {label: len(rows) for label, rows in CASES[case].items()}


def test_a_season_that_had_to_be_assumed_is_pointed_out(load):
    _, report = load(table(season("2024-03-01", "2024-04-01")))
    assert "took 2023-24 (--season sets it)" in report.notes[0]


def test_a_stated_season_and_country_are_used(load):
    events, _ = load(
        "Country,League,Season,Date,Home,Away,HG,AG,Res\nItaly,Serie A,2019/2020,22/08/2020,A,B,1,0,H"
    )
    assert (events[0].competition, events[0].season) == ("Italy Serie A", "2019-20")


@pytest.mark.parametrize(
    ("names", "north", "south"),
    [
        (("north/2022-23.csv", "north/2023-24.csv", "south/2022-23.csv"), "north", "south"),
        (("eng.1_2022.csv", "eng.1_2023.csv", "de.1_2022.csv"), "eng.1", "de.1"),
        (("a/results.csv", "b/other.csv", "c/results.csv"), "results", "c results"),
        (("in/scores.csv", "in/scores (1).csv", "in/scores (2).csv"), "scores", "in scores"),
    ],
)
def test_files_that_name_no_competition_are_grouped_by_their_teams(save, names, north, south):
    contents = (
        season("2022-08-06", "2023-05-28"),
        season("2023-08-12", "2024-05-19", "ABCE"),
        season("2022-08-06", "2023-05-28", "WXYZ"),
    )
    results = list(read(*(save(table(rows), name) for rows, name in zip(contents, names, strict=True))))
    assert {(result.competition, result.home < "M") for result in results} == {(north, True), (south, False)}
