"""Many seasons at once, on as many threads as the memory budget has room for."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ..events import Result
from .analysis import DEFAULT_MEMORY_BUDGET, SeasonAnalysis, analyse, win_matrix
from .schedule import teams_of
from .spectrum import MAX_EXACT_TEAMS, memory_needed

#: More than a season takes when its spectrum is estimated.
_LEAST_MEMORY = 100_000_000


def analyse_all(
    seasons: Sequence[Sequence[Result]], *, memory_budget: int = DEFAULT_MEMORY_BUDGET, threads: int = 1
) -> Iterator[SeasonAnalysis]:
    """Yields each season's analysis in turn. The number of threads never changes one."""
    needs = [memory_needed(win_matrix(s)) for s in seasons if len(teams_of(s)) <= MAX_EXACT_TEAMS]
    largest = max([_LEAST_MEMORY, *(need for need in needs if need and need <= memory_budget)])
    with ThreadPoolExecutor(max(min(threads, memory_budget // largest), 1)) as executor:
        yield from executor.map(partial(analyse, memory_budget=memory_budget), seasons)
