"""When two names may be one team's."""

# ruff: noqa: SIM905 (long lists of words read best as text)

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from .names import MAX_NAME_LENGTH

#: Legal forms and joining words, which sources add or drop freely.
_FILLER = frozenset(
    """fc afc cf sc ac as ss ssc us sv vfb vfl tsv tsg fsv bsc kfc msv sg spvgg cd ud sd rc rcd ca fk sk
    bk if nk club clube football futbol calcio balompie de del la the and of""".split()
)
#: Words that mark another side of the same club.
_SIDES = {"b": "b", "ii": "b", "2": "b", "reserves": "b", "res": "b", "castilla": "b", "jong": "b"}
_SIDES |= dict.fromkeys(("w", "women", "womens", "ladies", "wfc", "frauen", "femenino", "feminin"), "women")
_SIDES |= {f"u{age}": f"u{age}" for age in range(15, 24)} | {"iii": "c", "youth": "youth"}
#: Words that make another place of a name: South Sudan, New England.
_PLACES = frozenset("""north northern south southern east west western new equatorial american dr""".split())
#: Words that many clubs share, so that they identify none.
_COMMON = frozenset(
    """united city town county rovers wanderers athletic albion real sporting atletico deportivo racing
    union dynamo dinamo borussia eintracht fortuna saint republic islands""".split()
)
#: Short forms and English names that no rule of spelling would find.
_SPELLINGS = {
    "utd": "united",
    "st": "saint",
    "wolves": "wolverhampton",
    "spurs": "tottenham",
    "munich": "munchen",
    "cologne": "koln",
    "nuremberg": "nurnberg",
    "gladbach": "monchengladbach",
    "mgladbach": "monchengladbach",
    "ath": "atletico",
    "athletic": "atletico",
}
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "'": "", "’": ""})
#: The similarity from which names are worth a person's look.
CLOSE = 0.6


#: A name is compared with at most this many of the names that begin as it does, its nearest in order.
_NEIGHBOURS = 60


class _Name(NamedTuple):
    words: tuple[str, ...]
    side: frozenset[str]
    initials: frozenset[str]
    numbers: frozenset[str]
    #: How its telling words begin. Two names with none in common are not worth comparing.
    starts: frozenset[str]


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name[:MAX_NAME_LENGTH].casefold().translate(_LETTERS))
    plain = "".join(c for c in plain if not unicodedata.combining(c))
    # Drops the years in "VfB Leipzig (-2004)" and the stops in "F.C.".
    plain = re.sub(r"\([^()]*\d{4}\)|(?<=\b\w)\.(?=\w\b)", "", plain)
    words: list[str] = re.findall(r"\bu\d\d\b|[^\W\d_]+|\d+", plain)
    return [_SPELLINGS.get(word, word) for word in words]


@lru_cache(maxsize=1 << 16)
def _parse(name: str) -> _Name:
    found = _words(name)
    named = [word for word in found if word not in _SIDES]
    words = [word for word in named if word not in _FILLER and not word.isdecimal()] or found
    # The 1 of "1. FC Köln" is part of its legal form.
    numbers = (word for at, word in enumerate(named) if word.isdecimal() and (at, word) != (0, "1"))
    initials = frozenset("".join(word[0] for word in form) for form in (named, words) if len(form) > 2)
    telling = [word for word in words if word not in _COMMON]
    return _Name(
        tuple(words),
        frozenset(_SIDES[word] for word in found if word in _SIDES),
        initials,
        frozenset(numbers),
        frozenset(word[:3] for word in (*(telling or words), *initials, "".join(telling))) - {""},
    )


@lru_cache(maxsize=1 << 16)
def _word_similarity(one: str, other: str) -> float:
    short, long = sorted((one, other), key=len)
    if short == long:
        return 1.0
    if short[:1] != long[:1]:
        return 0.0
    if len(short) >= 5 and OSA.distance(short, long, score_cutoff=2) <= 1 + (len(short) >= 10):
        return 0.85
    if long.startswith(short):
        return 0.8
    letters = iter(long)
    # A contraction keeps some letters in order: Weds, Nott'm, Peterboro, Rvs, M'gladbach.
    anchored = len(short) >= 3 and (short[-1] == long[-1] or short[:3] == long[:3])
    return 0.7 if anchored and all(letter in letters for letter in short) else 0.0


def _comparable(a: _Name, b: _Name) -> bool:
    """A quick test that nearly every pair fails."""
    if a.starts.isdisjoint(b.starts) or a.side != b.side:
        return False
    return a.numbers == b.numbers or not a.numbers or not b.numbers


@lru_cache(maxsize=1 << 16)
def similarity(one: str, other: str) -> float:
    """From 0 to 1. It is 0 if each name has a word that the other lacks, as City and United.

    >>> similarity("Man United", "Manchester United FC") > CLOSE
    True
    >>> similarity("Manchester City", "Manchester United")
    0.0
    """
    a, b = _parse(one), _parse(other)
    if (len(a.words), len("".join(a.words))) > (len(b.words), len("".join(b.words))):
        a, b = b, a
    if not _comparable(a, b):
        return 0.0
    if "".join(a.words) == "".join(b.words):
        return 1.0
    if len(a.words) == 1 and a.words[0] in b.initials:
        return 0.7
    spare, scores = list(b.words), []
    for word in sorted(a.words, key=len, reverse=True):
        score, partner = max((_word_similarity(word, candidate), candidate) for candidate in spare)
        if not score:
            return 0.0
        spare.remove(partner)
        scores.append(score)
    if _PLACES.intersection(spare) or (spare and _COMMON.issuperset(a.words)):
        return 0.0
    # A short lone word that begins another is usually another place (Chester, Niger), unless German.
    lone = a.words[0]
    if len(scores) == 1 and scores[0] < 0.85 and len(lone) < 8 and f"{lone}er" not in b.words:
        return 0.0
    if all(len(word) < 3 or word in _COMMON for word in a.words) and min(scores) < 1:
        return 0.0
    return sum(scores) / len(scores) - sum(0.05 if word in _COMMON else 0.12 for word in spare)


def all_but_equal(one: str, other: str) -> bool:
    """Whether the names differ by no more than accents, punctuation and a closing FC or AFC."""
    a, b = (re.sub(r" a?fc$", "", " ".join(_words(name))) for name in (one, other))
    return a == b


def adds_a_word(one: str, other: str) -> bool:
    """Whether one name has a word or number more than the other, as UCAM Murcia has over Murcia."""
    a, b = (sum(word not in _FILLER for word in _words(name)) for name in (one, other))
    return a != b


def alike_pairs(names: Iterable[str]) -> list[tuple[str, str]]:
    """The pairs of close names, closest first. Only names with words that begin alike are compared."""
    by_start = defaultdict(list)
    for name in sorted(names, key=lambda name: (_parse(name).words, name)):
        for start in _parse(name).starts:
            by_start[start].append(name)
    pairs = {
        (name, other)
        for alike in by_start.values()
        for at, name in enumerate(alike, 1)
        for other in alike[at : at + _NEIGHBOURS]
        if _comparable(_parse(name), _parse(other))
    }
    close = [pair for pair in pairs if similarity(*pair) >= CLOSE]
    return sorted(close, key=lambda pair: (-similarity(*pair), pair))


def close_names(name: str, known: Iterable[str], limit: int = 3) -> list[str]:
    """The known names that `name` may be another spelling of, likeliest first.

    >>> close_names("Man Utd", ["Manchester City FC", "Manchester United FC", "Leeds United FC"])
    ['Manchester United FC']
    """
    parsed = _parse(name)
    near = (other for other in known if _comparable(parsed, _parse(other)) and other != name)
    scored = ((similarity(name, other), other) for other in near)
    return [
        other for _, other in sorted((-score, other) for score, other in scored if score >= CLOSE)[:limit]
    ]
