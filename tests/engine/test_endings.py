from itertools import permutations

from formline.models.events import SeasonEnded
from formline.models.ledger import Record
from formline.state.endings import Endings
from support.matches import played

LEAGUE = [played(home, away, 1, 0, day) for day, (home, away) in enumerate(permutations("ABCD", 2))]


def over_after(*events):
    """The seasons that the last event changed, and that are over."""
    endings = Endings()
    endings.apply([Record.of(events[:-1])])
    endings.changed.clear()
    endings.apply([Record.of(events[-1:])])
    return [
        endings.history.season_labels.values[label].season
        for label in endings.changed
        if endings.is_over(label)
    ]


def test_a_season_ends_with_the_last_match_of_its_round_robin():
    assert over_after(*LEAGUE[:-1]) == []
    assert over_after(*LEAGUE) == ["2024-25"]


def test_a_season_ends_when_its_competitions_next_one_begins():
    assert over_after(*LEAGUE[:5], played("A", "B", 1, 0, 365, season="2025-26")) == ["2024-25"]
    assert over_after(*LEAGUE[:5], played("A", "B", 1, 0, 365, season="2025-26", competition="Cup")) == []
    assert (
        over_after(*LEAGUE[:5], played("A", "B", None, None, 365, season="2025-26", status="scheduled")) == []
    )


def test_an_end_marker_may_come_before_any_result():
    assert over_after(SeasonEnded("e0", "2024-25"), LEAGUE[0]) == ["2024-25"]
