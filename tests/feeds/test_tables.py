import csv
import io
import subprocess
import sys
from datetime import UTC, date, datetime, time

import openpyxl
import pandas as pd
import polars as pl
import pytest

from formline.feeds import FeedError, FeedWarning, Report, read, reading
from formline.feeds.writing import write_csv
from formline.models.events import Odds, Quote, Result

CLEAN = """Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,B365H,B365D,B365A,PSCH,PSCD,PSCA
D1,24/08/2024,14:30,Köln,Mainz,2,1,H,1.5,4.25,6,1.55,4.4,6.5
D1,01/02/2025,17:30,Mainz,Fürth,0,0,D,2.1,3.4,3.5,,,
"""
SUMMER, WINTER = datetime(2024, 8, 24, 13, 30, tzinfo=UTC), datetime(2025, 2, 1, 17, 30, tzinfo=UTC)
EVENTS = [
    Result("D1", "2024-25", SUMMER, "Köln", "Mainz", 2, 1),
    Quote("Köln", "Mainz", SUMMER, "bet365", SUMMER.replace(hour=10), Odds(1.5, 4.25, 6), competition="D1"),
    Quote("Köln", "Mainz", SUMMER, "pinnacle", SUMMER, Odds(1.55, 4.4, 6.5), closing=True, competition="D1"),
    Result("D1", "2024-25", WINTER, "Mainz", "Fürth", 0, 0),
    Quote("Mainz", "Fürth", WINTER, "bet365", WINTER.replace(hour=14), Odds(2.1, 3.4, 3.5), competition="D1"),
]
HEADER, FIRST, SECOND = CLEAN.splitlines()
PLAIN = "Date,Home,Away,Score\n"


def dated(first, second):
    return CLEAN.replace("24/08/2024", first).replace("01/02/2025", second)


RESAVED = {
    "clean": CLEAN,
    "windows-1252": CLEAN.encode("cp1252"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "lower-case header": CLEAN.replace(HEADER, HEADER.lower()),
    "HT and AT": CLEAN.replace("HomeTeam,AwayTeam", "HT,AT"),
    "title and empty rows": f"[Draft] Results, 2024\n\n{HEADER}\n,,,,,\n{FIRST}\n\n{SECOND}\n,,,,,,,,\n",
    "header again": f"{HEADER}\n{FIRST}\n{HEADER}\n{SECOND}",
    "short and overlong rows": f"{HEADER}\n{FIRST},,,,\n{SECOND.rstrip(',')}\n",
    "stray spaces": CLEAN.replace(",", " , "),
    "all quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in CLEAN.splitlines()),
    "a cell of two lines": f'Remark,{HEADER}\n"wet,\nwindy",{FIRST}\n,{SECOND}',
    "goals with a point": CLEAN.replace(",2,1,H", ",2.0,1.0,H"),
    "two-digit years": dated("24/08/24", "01/02/25"),
    "month first": dated("8/24/2024", "2/1/2025"),
    "iso": dated("2024-08-24", "2025-02-01 00:00:00"),
    "dots": dated("24.08.2024", "1.2.2025"),
    "month names": dated('"Saturday, August 24th, 2024"', "01-Feb-25"),
    "day counts": dated("45528", "45689"),
    "twelve-hour clock": CLEAN.replace("14:30", "2:30 PM").replace("17:30", "5:30:00 pm"),
    "fractional": CLEAN.replace("1.5,4.25,6", "1/2,13/4,5/1"),
    "american": CLEAN.replace("1.5,4.25,6", "-200,+325,500"),
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(load, form):
    events, report = load(RESAVED[form])
    assert events == EVENTS
    assert (report.read, report.refused, report.bad_prices) == (2, [], [])


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_workbook_with_typed_cells_and_a_cover_sheet_reads_as_the_csv(load):
    rows = [
        ["Results"],
        HEADER.split(","),
        ["D1", date(2024, 8, 24), time(14, 30), "Köln", "Mainz", 2, 1, "H", 1.5, 4.25, 6, 1.55, 4.4, 6.5],
        ["D1", datetime(2025, 2, 1), time(17, 30), "Mainz", "Fürth", 0, 0, "D", 2.1, 3.4, 3.5],
    ]
    events, report = load(workbook([["About", "this file"]], rows))
    assert events == EVENTS
    assert "passed over this sheet" in report.notes[0]


def test_a_workbook_with_a_stray_far_cell_is_refused_before_it_is_unpacked(load):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ1048576"] = "Date", "x"
    book.save(data := io.BytesIO())
    with pytest.raises(FeedError, match="1,048,576 rows of 702 columns"):
        load(data.getvalue())


@pytest.mark.parametrize(
    "frame",
    [
        lambda path: pd.read_csv(path),
        lambda path: pd.read_csv(path, parse_dates=["Date"], dayfirst=True, index_col="Date"),
        lambda path: pd.read_csv(path).convert_dtypes(),
        lambda path: pl.read_csv(path, try_parse_dates=True),
        lambda path: pl.scan_csv(path),
    ],
)
def test_a_data_frame_reads_as_its_file(save, frame):
    assert list(read(frame(save(CLEAN)))) == EVENTS


def test_reading_imports_no_array_library(save):
    code = f"import sys, formline.feeds as f; list(f.read({str(save(CLEAN))!r})); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"numpy", "pandas", "polars"}.isdisjoint(modules.split())


def test_prices_can_be_skipped(load):
    assert load(CLEAN, odds=False)[0] == [EVENTS[0], EVENTS[3]]


@pytest.mark.parametrize("team", ["Динамо", "呼疾辫剿呼疾辫剿", "Nott’m Forest", "Bodø/Glimt"])
def test_utf8_is_never_taken_for_another_encoding(load, team):
    assert load(f"{PLAIN}2024-08-24,{team},Hull,2–1")[0][0].home == team


@pytest.mark.parametrize(
    "prices", ["0,4.25,6", "#,4.25,6", "x,x,x", "1.5,,6", "#REF!,4,6", "45,30,25", "inf,4,6"]
)
def test_a_bad_price_costs_only_its_quote(load, prices):
    events, report = load(CLEAN.replace("1.5,4.25,6", prices))
    assert events == EVENTS[:1] + EVENTS[2:]
    assert [(bad.place, bad.cause[:7]) for bad in report.bad_prices] == [(2, "bet365:")]


def test_prices_that_may_have_slipped_a_column_are_left_out(load):
    events, report = load(CLEAN.replace(",H,", ",H,9,"))
    assert events == EVENTS[:1] + EVENTS[3:]
    assert "more cells than the header" in report.bad_prices[0].cause


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (",2,1,H", ",two,1,H", 'home goals "two" is not a whole number'),
        (",2,1,H", ",2,,H", "away goals are missing"),
        (",2,1,H", ",,,H", 'the result is "H", but the goals are missing'),
        (",2,1,H", ",2,1,A", 'the result "A" contradicts the score 2-1'),
        ("Köln", "#REF!", "#REF! is a spreadsheet error"),
        ("Köln", "MAINZ", "cannot play itself"),
        ("Köln", '"Köln', "a quotation mark is never closed"),
        ("Köln,Mainz", ",", "the teams are missing"),
        (FIRST, FIRST.replace(",", ";"), "another delimiter"),
        ("24/08/2024", "31/02/2024", 'date "31/02/2024" is not a date'),
        ("24/08/2024", "24/08/2124", "is in the future"),
        ("14:30", "25:30", 'time "25:30" is not a time of day'),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_cause(load, tmp_path, old, new, cause):
    events, report = load(CLEAN.replace(old, new, 1))
    assert events == EVENTS[3:]
    [refusal] = report.refused
    assert str(refusal).startswith(f"{tmp_path / 'matches.csv'}:2: ")
    assert cause in refusal.cause


def test_without_a_report_bad_rows_raise_a_warning(save):
    with pytest.warns(FeedWarning, match='matches.csv:2: home goals "two"'):
        assert list(read(save(CLEAN.replace(",2,1,H", ",two,1,H")))) == EVENTS[3:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<!DOCTYPE html><title>404 Not Found</title>", 'web page titled "404 Not Found"'),
        ("\n\n", "it is empty"),
        (b"\x1f\x8b\x08\x00\x00", "not a workbook, nor text"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        ("Date,Hosts,Away,Score\n", "--column home=HEADER"),
        ("Date,Home,Away,For,Against\n2024-08-24,A,B,2,1", "--column score=HEADER"),
        ("," * 3000, "the limit is 2,000"),
        (f"{PLAIN}01/02/2024,A,B,1-0\n03/04/2024,B,A,1-0", "--date-order dmy or --date-order mdy"),
        (f"{PLAIN}24/08/16,A,B,1-0\n24/08/23,B,A,1-0", "may start with the year"),
        (f"{PLAIN}24/08/2024,A,B,1-0\n08/31/2024,B,A,1-0", "some dates are day first"),
    ],
)
def test_an_unreadable_file_is_refused_by_name(load, content, cause):
    with pytest.raises(FeedError, match=f"matches.csv: .*{cause}"):
        load(content)


def test_a_file_past_the_size_limit_is_refused(load, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 100)
    with pytest.raises(FeedError, match="limit of 100 bytes"):
        load(CLEAN)


@pytest.mark.parametrize(
    ("order", "day"), [("dmy", date(2003, 2, 1)), ("mdy", date(2003, 1, 2)), ("ymd", date(2001, 2, 3))]
)
def test_the_date_order_can_be_stated(load, order, day):
    [result], _ = load(f"{PLAIN}01/02/03,A,B,1-0", date_order=order)
    assert result.kickoff == datetime.combine(day, time(12), UTC)


def test_a_weekday_tells_day_from_month(load):
    [result], _ = load("Day,Date,Home,Score,Away\nTue,01/02/2024,A,1–0,B")
    assert result.kickoff.date() == date(2024, 1, 2)


def test_football_data_is_day_first_and_says_so_when_nothing_confirms_it(load):
    events, report = load(f"{HEADER}\n{SECOND}")
    assert events == EVENTS[3:]
    assert "--date-order" in report.notes[0]


@pytest.mark.parametrize(
    ("cell", "zone", "hour"),
    [
        ("2024-08-24 21:00", None, 21),
        ("2024-08-24 21:00", "Europe/Madrid", 19),
        ("2024-08-24T21:00:00+03:00", "Europe/Madrid", 18),
        ("2024-08-24T00:00:00Z", None, 0),
        ("2024-08-24 00:00:00", "Europe/Madrid", 12),
        ("1724533200", "Europe/Madrid", 21),
    ],
)
def test_times_become_utc(load, cell, zone, hour):
    [result], _ = load(f"{PLAIN}{cell},A,B,1-0", timezone=zone)
    assert result.kickoff == datetime(2024, 8, 24, hour, tzinfo=UTC)


@pytest.mark.parametrize(
    ("score", "notes", "expected"),
    [
        ("2 : 1 (1:0)", "", (2, 1, "finished")),
        ("(4) 1–1 (3)", "Required Extra Time; A won on penalty kicks", (1, 1, "finished")),
        ("4-3 pen. 0-0 a.e.t.", "", (0, 0, "finished")),
        ("3–0", "Match awarded to A", (3, 0, "awarded")),
        ("", "Match Cancelled", (None, None, "void")),
        ("P-P", "", (None, None, "postponed")),
        ("vs", "", (None, None, "scheduled")),
        ("2–1", "Required Extra Time", "includes extra time"),
        ("2-1 aet", "", "includes extra time"),
        ("02-Jan", "", "turned it into a date"),
        ("2024-02-01", "", "turned it into a date"),
    ],
)
def test_a_score_cell_gives_the_score_after_normal_time_or_the_reason_it_cannot(load, score, notes, expected):
    events, report = load(f"Date,Home,Away,Score,Notes\n2024-08-24,A,B,{score},{notes}")
    if isinstance(expected, str):
        assert expected in report.refused[0].cause
    else:
        assert (events[0].home_goals, events[0].away_goals, events[0].status) == expected


def test_the_en_dash_of_excel_for_mac_is_a_dash(load):
    [result], _ = load(f"{PLAIN}2024-08-24,A,B,2–1".encode("mac_roman"))
    assert (result.home_goals, result.away_goals) == (2, 1)


def test_columns_can_be_named(load):
    columns = {"date": "when", "home": "Hosts", "away": "Others", "home_goals": "F", "away_goals": "A"}
    columns |= {"home_odds": "w", "draw_odds": "t", "away_odds": "l"}
    (result, quote), _ = load("When,Others,Hosts,F,A,w,t,l\n2024-08-24,B,A,2,1,2,3,4", columns=columns)
    assert (result.home, result.home_goals, quote.odds) == ("A", 2, Odds(2, 3, 4))


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("Home Odds,Draw Odds,Away Odds", "2,3,4", ("unnamed", Odds(2, 3, 4), 0)),
        ("1,X,2", "2,3,4", ("unnamed", Odds(2, 3, 4), 0)),
        ("WHH (fractional),WHD (fractional),WHA (fractional)", "evs,2,3", ("williamhill", Odds(2, 3, 4), 0)),
        ("odds_home,odds_draw,odds_away,bookmaker", "2,3,4,Smarkets", ("smarkets", Odds(2, 3, 4), 0.02)),
        ("BFEH,BFED,BFEA", "2,3,4", ("betfair-exchange", Odds(2, 3, 4), 0.05)),
        ("BbMxH,BbMxD,BbMxA", "2,3,4", ("market-max", Odds(2, 3, 4), 0)),
        ("p_home,p_draw,p_away", "0.5,0.3,0.2", None),
    ],
)
def test_price_columns_are_recognised(load, headers, cells, expected):
    (_, *quotes), report = load(f"Date,Home,Away,Score,{headers}\n2024-08-24,A,B,1-0,{cells}")
    assert [(q.bookmaker, q.odds, q.commission) for q in quotes] == ([expected] if expected else [])
    assert not report.bad_prices


def test_each_bookmaker_of_a_row_gets_its_own_quote(load):
    prefixes = ("B365", "BFE", "WH", "PSC", "WHC")
    header = ",".join(prefix + side for prefix in prefixes for side in "HDA")
    cells = ",".join(f"2.{number},3,4" for number in range(5))
    (_, *quotes), _ = load(f"Date,Home,Away,Score,{header}\n2024-08-24,A,B,1-0,{cells}")
    assert {(q.bookmaker, q.odds.home, q.commission, q.closing, q.at.hour) for q in quotes} == {
        ("bet365", 2.0, 0, False, 9),
        ("betfair-exchange", 2.1, 0.05, False, 9),
        ("williamhill", 2.2, 0, False, 9),
        ("pinnacle", 2.3, 0, True, 12),
        ("williamhill", 2.4, 0, True, 12),
    }


def test_a_quote_keeps_its_own_time(load):
    (_, quote), _ = load("Date,Home,Away,1,X,2,last_update\n2024-08-24,A,B,2,3,4,2024-08-20 00:00")
    assert quote.at == datetime(2024, 8, 20, tzinfo=UTC)


def test_untimed_prices_of_a_coming_match_are_stamped_with_the_time_of_sending(load):
    fixtures = "Div,Date,Time,HomeTeam,AwayTeam,VCH,VCD,VCA\nE0,24/08/2024,14:30,A,B,2,3,4"
    now = datetime(2024, 8, 22, tzinfo=UTC)
    (result, quote), _ = load(fixtures, now=now)
    assert (result.status, quote.bookmaker, quote.closing, quote.at) == ("scheduled", "betvictor", False, now)
    assert load(fixtures, now=WINTER)[0][1].at == SUMMER.replace(hour=10)


def test_football_csv_loses_its_counters(load):
    [result], _ = load(
        "Round,Date,Team 1,FT,HT,Team 2\n?,(Sat) 31 Aug 1946 (34),Hull (12),3-2,?,Ulm (-1973) (1)"
    )
    assert (result.home, result.away, result.kickoff.date()) == ("Hull", "Ulm (-1973)", date(1946, 8, 31))


def test_internationals_keep_their_neutral_flag(load):
    header = "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral"
    events, _ = load(
        f"{header}\n2022-12-18,Peru,Mali,3,3,Cup,Doha,Qatar,TRUE\n2023-01-05,Mali,Peru,NA,NA,Cup,,,FALSE"
    )
    found = [(e.competition, e.season, e.neutral, e.status) for e in events]
    assert found == [("Cup", "2022", True, "finished"), ("Cup", "2023", False, "scheduled")]


def test_a_folder_is_read_in_depth_and_names_what_it_passes_over(save, tmp_path):
    (
        save(CLEAN, "a/b/D1.CSV"),
        save("key", "a/notes.txt"),
        save("junk", "a/.hidden.csv"),
        save("x", "a/~$b.xlsx"),
    )
    assert list(read(tmp_path, report=(report := Report()))) == EVENTS
    assert "passed over notes.txt" in report.notes[0]


def test_written_text_stays_text_in_a_spreadsheet_and_reads_back(tmp_path):
    names = ["=1+1", "+A", "-B", "@C", "'=D", "'t Gooi", 'E, "F"']
    write_csv(
        path := tmp_path / "out.csv", ["alias", "team", "change"], [(name, "X", -0.5) for name in names]
    )
    rows = list(csv.reader(path.read_text().splitlines()))[1:]
    assert [row[0] for row in rows] == ["'=1+1", "'+A", "'-B", "'@C", "''=D", "'t Gooi", 'E, "F"']
    assert rows[0][2] == "-0.5"
    assert [alias.alias for alias in read(path)] == names
