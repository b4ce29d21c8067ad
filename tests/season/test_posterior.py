from itertools import permutations

import numpy as np
import pytest

from formline.models.season.analysis import analyse, pool, xi_density
from formline.models.season.posterior import Xi
from support.simulated_seasons import DRAW, WIN, season_of, simulated


def on_the_papers_grid(analyses, cells=700):
    """Equations 19 to 23 as they are written, on a grid of q_win and q_draw: (ξ, weight, q_win, q_draw)."""
    # Unrelated steps, so that no row of points runs along the prior's edge.
    win, draw = np.meshgrid(*((np.arange(n) + 0.5) / n for n in (cells, cells * 1.618)))
    loss = 1 - win - draw
    allowed = (loss > 0) & (win > draw) & (win > loss)
    win, draw, loss = win[allowed], draw[allowed], loss[allowed]
    log_weight = 0
    for season in analyses:
        decisive = season.matches - season.draws
        terms = [
            np.log(float(count)) + t * np.log(win) + (decisive - t) * np.log(loss)
            for t, count in enumerate(map(int, season.spectrum))
            if count
        ]
        log_weight += np.logaddexp.reduce(terms) + season.draws * np.log(draw)
    weight = np.exp(log_weight - log_weight.max())
    return np.log(draw / loss) / np.log(win / loss), weight / weight.sum(), win, draw


def all_drawn(teams):
    return season_of((f"T{home}", f"T{away}", DRAW) for home, away in permutations(range(teams), 2))


@pytest.mark.parametrize(
    "seasons",
    [
        [simulated(8, chances=(0.65, 0.2, 0.15))],
        [simulated(7, chances=(0.3, 0.65, 0.05))],
        [simulated(6, seed, chances=(0.7, 0.2, 0.1)) for seed in range(3)],
        [all_drawn(3)],
    ],
    ids=["one season", "more draws than the prior allows", "three seasons", "all drawn"],
)
def test_the_posterior_is_the_papers(seasons):
    analyses = [analyse(results) for results in seasons]
    pooled = pool(analyses)
    xi, weight, win, draw = on_the_papers_grid(analyses)
    shares = [weight[xi < value].sum() for value in (pooled.xi.low, pooled.xi.median, pooled.xi.high)]
    assert shares == pytest.approx([0.025, 0.5, 0.975], abs=0.002)
    assert (pooled.q_win, pooled.q_draw) == pytest.approx((weight @ win, weight @ draw), abs=0.001)


def test_the_mean_and_sd_are_the_papers_where_they_converge():
    analyses = [analyse(simulated(10, seed, chances=(0.65, 0.25, 0.1))) for seed in range(3)]
    xi, weight, *_ = on_the_papers_grid(analyses)
    mean = weight @ xi
    pooled = pool(analyses)
    assert (pooled.xi.mean, pooled.xi.sd) == pytest.approx(
        (mean, np.sqrt(weight @ xi**2 - mean**2)), abs=1e-4
    )
    assert pooled.kappa == pytest.approx(1 / mean, abs=1e-3)


def test_there_is_no_mean_or_sd_where_a_finer_grid_keeps_changing_them():
    analysis = analyse(simulated(8))
    coarse, fine = (
        weight @ xi**2 for xi, weight, *_ in (on_the_papers_grid([analysis], n) for n in (100, 700))
    )
    assert max(coarse, fine) > 2 * min(coarse, fine)
    assert (analysis.xi.mean, analysis.xi.sd) == (None, None)


def test_kappa_is_given_only_when_the_interval_is_above_zero():
    assert Xi(None, None, median=0.25, low=0.01, high=0.5).kappa == 4
    assert Xi(None, None, median=0.25, low=-0.01, high=0.5).kappa is None
    assert Xi(None, None, median=-0.25, low=-0.5, high=-0.01).kappa is None


def test_many_simulated_seasons_recover_the_xi_that_made_them():
    pooled = pool(analyse(simulated(12, seed, chances=(0.55, 0.3, 0.15))) for seed in range(40))
    assert pooled.xi.low < np.log(0.3 / 0.15) / np.log(0.55 / 0.15) < pooled.xi.high < pooled.xi.low + 0.15


@pytest.mark.filterwarnings("error")
def test_thousands_of_draws_or_of_wins_do_not_underflow():
    drawn = analyse(season_of([("A", "B", DRAW)] * 5000))
    assert (drawn.q_win, drawn.q_draw) == pytest.approx((0.5, 0.5), abs=0.001)
    assert 0.99 < drawn.xi.low < drawn.xi.high <= 1
    won = analyse(season_of([("A", "B", WIN)] * 5000))
    assert (won.q_draw, won.q_loss) == pytest.approx((1 / 5003, 1 / 5003), rel=0.01)
    assert won.xi.median == pytest.approx(0, abs=0.001)


def test_the_density_has_95_percent_of_its_area_in_the_interval():
    analysis = analyse(simulated(12, chances=(0.6, 0.25, 0.15)))
    xi, density = map(np.array, xi_density([analysis], points=2000))
    inside = (analysis.xi.low <= xi) & (xi <= analysis.xi.high)
    assert np.trapezoid(density[inside], xi[inside]) == pytest.approx(0.95, abs=0.002)
