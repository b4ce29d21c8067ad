"""Damaged files end in events or in clear errors."""

import io
import json
import os
import random

import msgspec
import openpyxl
import pytest

from formline.feeds import FeedError, Report, read

ROUNDS = int(os.environ.get("FORMLINE_FUZZ_ROUNDS", "400"))
TIME = "2024-08-16T19:00:00Z"
GOALS = {"home": 2, "away": 1}
TABLES = [
    "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,B365H,B365D,B365A\n"
    "E0,16/08/2024,20:00,Köln,Hull,1,0,H,1.6,4.2,5.25\nE0,01/02/25,15:00,Hull,Ulm,2,2,D,2,3,4\n",
    "Round;Date;Team 1;FT;Team 2;Notes;Season\n1;(Sat) 31 Aug 1946 (34);Hull (1);3-2;Ulm (1);;1946/47\n",
    "date,home,away,score,neutral,status,1,X,2,bookmaker,last_update\n"
    f'{TIME},"Hull, City",Ulm,2–1,TRUE,FT,1/2,3/1,5/1,Pinnacle,{TIME}\n2025-03-01,Ulm,Hull,,,,,,,,\n',
    "alias,team,pool,use\nKoln,Köln,default,yes\n",
]
FIXTURE = {"home": "A", "away": "B", "kickoff": TIME}
OUTCOMES = [{"name": name, "price": 2.9} for name in ("A", "B", "Draw")]
ODDS_API = {"id": "1", "sport_key": "soccer_epl", "commence_time": TIME, "home_team": "A", "away_team": "B"}
OPENFOOTBALL = {"date": "2024-08-16", "time": "20:00", "team1": "A", "team2": "B", "score": {"ft": [1, 0]}}
DOCUMENTS = [
    {"name": "English Cup 2024/25", "matches": [OPENFOOTBALL]},
    {"rounds": [{"matches": [OPENFOOTBALL]}]},
    [
        FIXTURE | {"competition": "E0", "season": "2024-25", "home_goals": 1, "away_goals": 0},
        FIXTURE | {"bookmaker": "x", "at": TIME, "odds": {"home": 2, "draw": 3, "away": 4}},
        {"alias": "A", "team": "C"},
    ],
    [{"date": "2024-08-16", "home": "A", "away": "B", "score": "1-0"}],
    [
        ODDS_API
        | {
            "bookmakers": [
                {"key": "x", "last_update": TIME, "markets": [{"key": "h2h", "outcomes": OUTCOMES}]}
            ]
        }
    ],
    [ODDS_API | {"completed": True, "scores": [{"name": "A", "score": "1"}, {"name": "B", "score": "0"}]}],
    {
        "matches": [
            {
                "id": 1,
                "utcDate": TIME,
                "status": "FINISHED",
                "homeTeam": {"name": "A"},
                "awayTeam": {"name": "B"},
                "season": {"startDate": "2024-08-16", "endDate": "2025-05-25"},
                "score": {"duration": "EXTRA_TIME", "fullTime": GOALS, "extraTime": {"home": 1, "away": 0}},
            }
        ]
    },
    {
        "get": "fixtures",
        "response": [
            {
                "fixture": {"id": 1, "date": TIME, "status": {"short": "FT"}},
                "league": {"name": "Cup", "country": "England", "season": 2024},
                "teams": {"home": {"name": "A"}, "away": {"name": "B"}},
                "goals": GOALS,
                "score": {"fulltime": GOALS},
            }
        ],
    },
]
TEXTS = [
    *',;\t"\n\r\0{}[]:-/ ²٣\ud800\ufeff',
    *("", "nan", "1e999", "-1", "0/0", "#REF!", "9" * 5000, "x" * 300, "99999", "24:00", "12:00+99"),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2199-12-31"),
]
VALUES = [None, True, -1, 1.5, 10**30, float("inf"), [], {}, [[]], [None], {"name": 3}, *TEXTS]


def damaged_bytes(data, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        insert = rng.choice(
            [rng.choice(TEXTS).encode(errors="surrogatepass"), rng.randbytes(1), data[:at][-9:]]
        )
        data = data[:at] + insert + data[at + rng.choice([0, 0, 1, 1, 8, 10**6]) :]
    return data


def damaged_cell(text, rng):
    delimiter = ";" if ";" in text else ","
    rows = [line.split(delimiter) for line in text.splitlines()]
    row = rng.choice(rows)
    row[rng.randrange(len(row))] = rng.choice(TEXTS)
    return "\n".join(map(delimiter.join, rows)).encode(errors="surrogatepass")


def damaged_value(value, rng):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        return rng.choice(VALUES)
    copy = value.copy()
    key = rng.choice(list(copy)) if isinstance(copy, dict) else rng.randrange(len(copy))
    if rng.random() < 0.1:
        del copy[key]
    else:
        copy[key] = damaged_value(copy[key], rng)
    return copy


def damaged_workbook(rng):
    book = openpyxl.Workbook()
    for line in TABLES[0].splitlines():
        book.active.append(line.split(","))
    book.save(data := io.BytesIO())
    while True:
        damaged = bytearray(data.getvalue())
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        yield bytes(damaged)


def samples(kind, rng):
    workbooks = damaged_workbook(rng)
    for _ in range(ROUNDS):
        table, document = rng.choice(TABLES), rng.choice(DOCUMENTS)
        if kind == "cells":
            yield damaged_cell(table, rng)
        elif kind == "values":
            yield json.dumps(damaged_value(document, rng)).encode()
        elif kind == "workbook":
            yield next(workbooks)
        else:
            yield damaged_bytes((table if kind == "table" else json.dumps(document)).encode(), rng)


@pytest.mark.parametrize("kind", ["table", "cells", "json", "values", "workbook"])
def test_damaged_files_end_in_sound_events_or_clear_errors(save, kind):
    endings = set()
    for data in samples(kind, random.Random(kind)):
        path, report = save(data), Report()
        try:
            events, messages = list(read(path, report=report)), report.refused + report.bad_prices
        except FeedError as error:
            events, messages = [], [error]
        for event in events:
            assert msgspec.json.decode(msgspec.json.encode(event), type=type(event)) == event
        for message in map(str, messages):
            assert message.startswith(str(path)) and message.isprintable() and len(message) < 1500, data
        endings.update(["events"] * bool(events), ["errors"] * bool(messages))
    assert endings == {"events", "errors"}


def test_the_undamaged_samples_are_clean(load):
    for content in TABLES + DOCUMENTS:
        events, report = load(content)
        assert events and not report.refused and not report.bad_prices, content
