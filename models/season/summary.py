"""What a set of seasons says together: the whole of `formline season --json`."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from .analysis import TABLE_KAPPAS, Pooled, SeasonAnalysis, pool, rescore
from .standings import BOTTOM_PLACES, TOP_PLACES, USUAL_KAPPA, changes


class Competition(Struct, frozen=True):
    pool: str
    competition: str
    pooled: Pooled


class ChangeCounts(Struct, frozen=True):
    """A column of Table 2: how many teams lose their place in the three-point table when a win is worth κ."""

    kappa: float
    champion: int
    top: int
    bottom: int
    bottom_by_worst: int


class Summary(Struct, frozen=True):
    seasons: list[SeasonAnalysis]
    pooled: Pooled
    competitions: list[Competition]
    changes: list[ChangeCounts]


def summarise(
    analyses: Sequence[SeasonAnalysis],
    pooled: Pooled,
    kappa: float = USUAL_KAPPA,
    top: int = TOP_PLACES,
    bottom: int = BOTTOM_PLACES,
) -> Summary:
    """`pooled` is `pool(analyses)`, which a caller needs first if `kappa` is to be its estimate."""
    seasons = [rescore(analysis, kappa, top, bottom) for analysis in analyses]
    groups: defaultdict[tuple[str, str], list[SeasonAnalysis]] = defaultdict(list)
    for season in seasons:
        groups[season.pool, season.competition].append(season)
    competitions = [
        Competition(*key, pool(group) if len(groups) > 1 else pooled) for key, group in groups.items()
    ]
    counts = []
    for value in sorted({*TABLE_KAPPAS, kappa, pooled.kappa or kappa}):
        found = [changes(season.standings, value, top, bottom) for season in seasons]
        places = ChangeCounts.__struct_fields__[1:]
        counts.append(
            ChangeCounts(value, *(sum(len(getattr(c, place).leave) for c in found) for place in places))
        )
    return Summary(seasons, pooled, competitions, counts)
