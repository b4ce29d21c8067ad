"""Three workers, 20,000 real results (shuffled, 10% repeated, 2% corrected), and 50 kills."""

from formline.feeds import read
from formline.state.history import History
from support.soak import soak

from . import world
from .world import spread

SEED = 2027


def main():
    count, kills = (2000, 4) if world.is_quick(__doc__) else (20_000, 50)
    results = History.of(
        read(world.football_data() / "D1", world.football_data() / "E0", odds=False)
    ).results()
    results = [result for result in results if result.status == "finished"][:count]
    with world.servers() as new_system, new_system() as system:
        outcome = soak(system, results, kills, SEED)
    print(f"{len(results):,} results, {outcome.messages:,} messages, {kills} kills")
    print(f"teams that differ from a clean replay: {outcome.teams_differing} of {outcome.teams}")
    print(f"versions seen with two contents: {outcome.conflicting_versions}")
    print(f"{len(outcome.takeovers)} takeovers after kill -9: {spread(outcome.takeovers, '.1f')} s")
    assert (outcome.teams_differing, outcome.conflicting_versions, outcome.season_is_right) == (0, 0, True)


if __name__ == "__main__":
    main()
