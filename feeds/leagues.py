"""Names for the competitions of files that name none."""

import re
from pathlib import Path

from ..models.names import MAX_NAME_LENGTH, tidy

UNNAMED = "unnamed"
#: Seasons, decades and the "(2)" of a second download.
_NOT_NAME = re.compile(r"(?<!\d)(?:\d{4}(?:[-–_]?\d{4}|[-–_]?\d\d|s)?|\d\d[-–_]\d\d)(?!\d)|\(\d+\)")


class Leagues:
    """Tells leagues apart by their teams, and calls each after the first of its files."""

    def __init__(self) -> None:
        self._teams: dict[str, dict[int, set[str]]] = {}

    def name(self, path: Path | None, seasons: dict[int, set[str]]) -> str:
        """The competition of a file, given its teams in each season's first year."""
        names = _names(path)
        shares = {name: _share(known, seasons) for name, known in self._teams.items()}
        name = max(shares, key=shares.__getitem__, default=names[0])
        if shares.get(name, 0) <= 0.5:
            numbered = (f"{names[0]} {number}" for number in range(2, len(shares) + 3))
            # Under the same file name, a few teams in common are enough.
            name = next(name for name in (*names, *numbered) if shares.get(name, 1) > 0.25)
        for year, teams in seasons.items():
            self._teams.setdefault(name, {}).setdefault(year, set()).update(teams)
        return name


def _share(known: dict[int, set[str]], seasons: dict[int, set[str]]) -> float:
    """The fraction of teams in common between the two seasons that are nearest in time."""
    old, new = min(((old, new) for old in known for new in seasons), key=lambda pair: abs(pair[0] - pair[1]))
    return len(known[old] & seasons[new]) / max(len(known[old]), len(seasons[new]))


def _names(path: Path | None) -> list[str]:
    """The file's name without its season (or, if that leaves nothing, its folder's), then a longer form."""
    parts = (path.stem, *(folder.name for folder in path.absolute().parents)) if path else ()
    words = (tidy(_NOT_NAME.sub(" ", part)).strip("-–_. ") for part in parts)
    names = [word[: MAX_NAME_LENGTH // 3] for word in words if word and word.isprintable()] or [UNNAMED]
    return [names[0], " ".join(names[1::-1])]
