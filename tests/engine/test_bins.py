import numpy as np

from formline.models.bins import frequencies
from formline.models.ledger import Record
from formline.state.engine import Engine
from support.matches import played


def test_a_well_filled_bin_gives_its_own_frequencies_and_a_thin_one_borrows():
    assert frequencies(np.array([[10, 10, 20], [2, 0, 0], [30, 6, 2]])).tolist() == [
        [0.25, 0.25, 0.5],
        [42 / 80, 16 / 80, 22 / 80],
        [30 / 38, 6 / 38, 2 / 38],
    ]


def test_there_is_no_forecast_from_a_handful_of_matches():
    assert np.isnan(frequencies(np.array([[3, 1, 1], [5, 2, 2]]))).all()


def test_a_forecast_counts_earlier_matches_by_their_pre_match_difference():
    scores = [(1, 0)] * 20 + [(0, 0)] * 12 + [(0, 1)] * 8
    engine = Engine.of(played(f"h{n}", f"a{n}", *score) for n, score in enumerate(scores))
    engine.apply([Record.of([played("elsewhere", "too", 0, 5, pool="other")])])
    # Every match began level, and teams that drew are level still.
    level = [engine.ratings.find("default", name) for name in ("h20", "a21")]
    assert engine.ratings.forecast("pi", engine.ratings.coming(*level, 0, False)).tolist() == [
        [0.5, 0.3, 0.2]
    ]
    assert engine.ratings.forecast("pi", engine.ratings.coming(*level, 0, True)).tolist() == [
        [0.35, 0.3, 0.35]
    ]
