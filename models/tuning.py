"""Grid searches for the learning rates: Table B.1 and Appendix D of the pi-ratings paper."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from . import elo, pi
from .system import Floats, Matches, RatingSystem


class Search(NamedTuple):
    system: RatingSystem
    #: Ratings for each team.
    width: int
    squared_errors: Callable[[Floats, Matches, Floats, float, float], Floats]
    #: Parameter -> the values tried. With only one, `squared_errors` gets 0 for the other.
    axes: dict[str, list[float]]


def _steps(count: int, per_unit: float, first: int = 1) -> list[float]:
    return [step / per_unit for step in range(first, first + count)]


SEARCHES = {
    "pi": Search(
        pi.SYSTEM, 2, pi.squared_errors, {"learning_rate": _steps(20, 200), "catch_up_rate": _steps(20, 20)}
    ),
    "elo_b": Search(elo.SYSTEM, 1, elo.squared_errors, {"k": _steps(40, 0.5)}),
    "elo_g": Search(
        elo.SYSTEM, 1, elo.squared_errors, {"k0": _steps(15, 0.5), "margin_exponent": _steps(15, 5, first=0)}
    ),
}


class Cell(Struct):
    parameters: dict[str, float]
    #: The mean squared error of the goal difference.
    error: float


class Surface(Struct):
    best: Cell
    #: The parameters in force, which need not lie on the grid.
    current: Cell
    axes: dict[str, list[float]]
    #: A row for each value of the first axis, and a column for each of the second, if there is one.
    errors: list[list[float]]


def tune(model: str, matches: Matches, warm_up: int, in_force: Mapping[str, float] | None = None) -> Surface:
    """Scores every cell of a model's grid on `matches[warm_up:]`. The earlier ones only build ratings."""
    if not 0 <= warm_up < len(matches):
        raise ValueError("there are no matches to score")
    system, width, squared_errors, axes = SEARCHES[model]
    current = system.defaults._replace(**(in_force or {}))
    grid = np.meshgrid(*axes.values(), indexing="ij")
    candidates = np.zeros((2, grid[0].size + 1))
    for row, (name, values) in enumerate(zip(axes, grid, strict=True)):
        candidates[row] = np.append(values, getattr(current, name))

    teams = max(matches["home"].max(), matches["away"].max()) + 1
    table = np.full((teams, width, candidates.shape[1]), system.start(current)[0])
    squared_errors(table, matches[:warm_up], candidates, current.scale, current.base)
    errors = squared_errors(table, matches[warm_up:], candidates, current.scale, current.base)
    errors /= len(matches) - warm_up

    def cell(index: int) -> Cell:
        return Cell(dict(zip(axes, candidates[:, index].tolist(), strict=False)), float(errors[index]))

    on_grid = errors[:-1]
    return Surface(cell(int(on_grid.argmin())), cell(-1), axes, on_grid.reshape(len(grid[0]), -1).tolist())
