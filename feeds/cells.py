"""What a cell says about a match. Each reader raises ValueError with the cause."""

import re
from functools import lru_cache

from ..models.events import STATUSES
from ..models.names import tidy
from .report import quoted
from .writing import unguarded

#: Ways of writing "nothing here".
BLANKS = frozenset({"", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"})

#: Excel for Mac saves an en dash as the byte that is ð elsewhere.
_SCORE = re.compile(r"(?:\(\d+\) ?)?(\d{1,3}) ?[-–—−‐‑:xð] ?(\d{1,3})(?![\d:/-])(.*)")
_AFTER_SCORE = re.compile(r"[ (]*(?:\d+ ?(?:[-–:] ?\d+)?\)|\*|ft)?")
_NO_SCORE = re.compile(r"[-–—:? ]*|vs?\.?|tb[acd]")
_EXTRA_TIME = re.compile(r"\ba\.?e\.?t\b|extra time|\bn\.v\b|\bpens?\b|\bpenalt|\bpso\b")
#: Words in a status, score or notes cell, and the status that each means.
_STATUS_WORDS = (
    (r"\bawarded|\bawd\b|walk ?over|^w/?o$", "awarded"),
    (r"\bpostp|^(?:p ?[-–] ?p|ppd?|pst)\.?$", "postponed"),
    (r"\babandon|^(?:a ?[-–] ?a|abd|suspended)\.?$", "abandoned"),
    (r"\bcancel|\bannul|^(?:canc|void)\.?$", "void"),
    (r"^(?:live|in.?play|in progress|paused|ht|[12]h)$", "live"),
    (r"^(?:timed|ns|not started|fixture|upcoming|incomplete|tbd)$", "scheduled"),
    (r"^(?:ft|aet|pen|full.?time|final|played|complete|completed|ended|result|match finished)$", "finished"),
)
_LETTERS = {"h": 1, "1": 1, "home": 1, "d": 0, "x": 0, "draw": 0, "a": -1, "2": -1, "away": -1}

#: Home goals, away goals and status.
Outcome = tuple[int | None, int | None, str]


@lru_cache(maxsize=1 << 14)
def name(text: str) -> str:
    """A team's or a competition's name, or "" if the cell is empty."""
    text = tidy(unguarded(text.strip()))
    if re.fullmatch(r"#(REF!|NAME\?|VALUE!|N/A|DIV/0!|NULL!|NUM!)", text):
        raise ValueError(f"{text} is a spreadsheet error, not a name")
    if "\ufffd" in text:
        raise ValueError(f"{quoted(text)} has lost a letter; save the original again as UTF-8")
    return text


@lru_cache(maxsize=1 << 14)
def counted_name(text: str) -> str:
    """A football.csv team, which may be followed by how many matches it has played: "Arsenal FC (12)"."""
    return re.sub(r" \(\d\d?\)$", "", name(text))


def flag(column: str, text: str) -> bool:
    word = text.strip().lower()
    if word in ("true", "t", "yes", "y", "1", "1.0", "x", "wahr", "vrai", "verdadero"):
        return True
    if word in BLANKS or word in ("false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"):
        return False
    raise ValueError(f"{column} {quoted(text)} is neither true nor false")


@lru_cache(maxsize=1 << 12)
def outcome(home: str, away: str, score: str, result: str, status: str, notes: str) -> Outcome:
    """The score after normal time and the status, from whichever of these cells a table has.

    >>> outcome("", "", "(4) 1–1 (3)", "", "", "")
    (1, 1, 'finished')
    """
    score, result, status, notes = (" ".join(c[:200].lower().split()) for c in (score, result, status, notes))
    if not (score or result in _LETTERS or home.strip() or away.strip()):
        score, result = result, ""
    stated = _status(status) or _status(score) or _status(home.strip().lower())
    if status not in BLANKS and not _status(status):
        raise ValueError(f"status {quoted(status)} is not one of {', '.join(sorted(STATUSES))}")
    if re.match(r"(match )?(awarded|cancel|postponed|abandoned)", notes):
        stated = stated or _status(notes)
    if home.strip().lower() in BLANKS and away.strip().lower() in BLANKS:
        goals = _score(score)
    else:
        goals = None if _status(home.strip().lower()) else (_goals("home", home), _goals("away", away))
    if goals is None:
        if result in _LETTERS and not stated:
            raise ValueError(f"the result is {quoted(result.upper())}, but the goals are missing")
        return None, None, stated or "scheduled"
    if stated == "postponed" and not _status(status):
        stated = None  # A note about the first date of a match that was then played.
    margin = goals[0] - goals[1]
    if margin and _EXTRA_TIME.search(f"{score} {status} {notes if 'required' in notes else ''}"):
        raise ValueError(
            f"the score {goals[0]}-{goals[1]} includes extra time; give the one after 90 minutes"
        )
    if result in _LETTERS and _LETTERS[result] != (margin > 0) - (margin < 0) and stated != "awarded":
        raise ValueError(f"the result {quoted(result.upper())} contradicts the score {goals[0]}-{goals[1]}")
    return *goals, stated or "finished"


def _status(text: str) -> str | None:
    if text in STATUSES:
        return text
    return next((status for words, status in _STATUS_WORDS if re.search(words, text)), None)


def _goals(side: str, text: str) -> int:
    if found := re.fullmatch(r"'?(\d{1,9})(?:[.,]0{1,2}|(?:\.0+)?[eE]\+0+)?", text.strip()):
        return int(found[1])
    if text.strip().lower() in BLANKS:
        raise ValueError(f"{side} goals are missing")
    raise ValueError(f"{side} goals {quoted(text)} is not a whole number")


def _score(text: str) -> tuple[int, int] | None:
    found = _SCORE.fullmatch(text.removeprefix("'"))
    if found and (_AFTER_SCORE.fullmatch(found[3]) or _status(found[3]) or _EXTRA_TIME.search(found[3])):
        if re.search(r"\bpen", found[3]) and (played := re.search(r"pen\.? (\d+)-(\d+)", found[3])):
            return int(played[1]), int(played[2])  # football.csv puts the shoot-out first.
        return int(found[1]), int(found[2])
    if text in BLANKS or _NO_SCORE.fullmatch(text) or _status(text):
        return None
    dated = re.fullmatch(r"\d+[-. ]+[a-z]{3}|[a-z]{3}-\d+|\d+[-/.]\d+[-/.]\d+.*", text)
    hint = "; a spreadsheet has turned it into a date, so import that column as text" if dated else ""
    raise ValueError(f"score {quoted(text)} is not like 2-1{hint}")
