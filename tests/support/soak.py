"""Kills workers at random under an unruly feed, and compares the outcome with a clean replay."""

import random
import time
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from formline.models.season.analysis import digest
from formline.state.history import History
from support.matches import as_json, clean_replay
from support.servers import wait_until
from support.system import conflicts, latest

REPEATED, CORRECTED = 0.10, 0.02


@dataclass
class Outcome:
    messages: int
    teams: int
    teams_differing: int
    conflicting_versions: int
    season_is_right: bool
    #: Seconds from each kill of the leader until another worker led.
    takeovers: list[float]


def unruly_feed(results, rng):
    feed = []
    for result in results:
        if rng.random() < CORRECTED:
            feed += [replace(result, home_goals=result.home_goals + 2), replace(result, revision=1)]
        else:
            feed.append(result)
    feed += rng.sample(feed, round(REPEATED * len(results)))
    rng.shuffle(feed)
    return [as_json(result) for result in feed]


def soak(system, results, kills, seed, workers=3):
    rng = random.Random(seed)
    feed, expected = unruly_feed(results, rng), clean_replay(results)
    (_, competition, season), season_results = next(iter(History.of(results).seasons().items()))
    system.create("matches.results", partitions=3)
    crew, season_worker, takeovers = [system.worker() for _ in range(workers)], system.season_worker(), []

    def leader():
        return next((worker for worker in crew if worker.ready().leads()), None)

    wait_until(leader, "a leader")
    system.send("seasons.ended", {"competition": competition, "season": season})
    for turn in range(kills):
        messages = feed[turn::kills]
        # The kill lands while the turn's results are going through.
        chunks = [messages[start::20] for start in range(20)]
        leading, fatal = wait_until(leader, "a leader"), rng.randrange(4, len(chunks))
        victim = leading if turn % 2 == 0 else rng.choice(crew)
        for number, chunk in enumerate(chunks):
            system.send("matches.results", *chunk, partition=rng.randrange(3))
            time.sleep(rng.random() * 0.03)
            if number == fatal:
                victim.kill()
                killed_at = time.monotonic()
        crew.remove(victim)
        if victim is leading:
            wait_until(leader, "a takeover")
            takeovers.append(time.monotonic() - killed_at)
        crew.append(system.worker())
        if turn % 3 == 0:
            season_worker.kill()
            season_worker = system.season_worker()

    def season_is_right():
        stored = system.stored(f"formline:season:default:{competition}:{season}")
        return bool(stored) and stored["digest"] == digest(season_results)

    ratings = system.topic("ratings.updated")
    with suppress(TimeoutError):
        wait_until(lambda: latest(ratings.poll()) == expected and season_is_right(), "the end", 180, pause=1)
    updates = ratings.poll()
    held = latest(updates)
    differing = sum(held.get(team) != expected.get(team) for team in held.keys() | expected.keys())
    return Outcome(
        len(feed),
        len(expected),
        differing,
        len(conflicts(updates)),
        season_is_right(),
        takeovers,
    )
