import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
import redis
from msgspec.structs import replace

from formline.cli import embedded
from formline.models.season import analysis as seasons
from formline.models.season.analysis import analyse, pool
from formline.state.store import SeasonStore, StoreFormatError
from support.servers import Redis
from support.simulated_seasons import simulated


@pytest.fixture(scope="module", params=["redis", "the demo's server"])
def url(request, tmp_path_factory):
    if request.param == "redis":
        yield request.getfixturevalue("redis_url")
    else:
        with embedded.broker(tmp_path_factory.mktemp("noida")) as (_, _, address):
            yield address


@pytest.fixture
def prefix():
    return f"{uuid4().hex}."


@pytest.fixture
def store(url, prefix):
    return SeasonStore(url, prefix)


@pytest.fixture
def client(url):
    with redis.Redis.from_url(url, decode_responses=True) as client:
        yield client


def entry(season="2020-21", version=1, seed=0, **fields):
    return replace(analyse(simulated(5, seed, season=season)), version=version, **fields)


def test_a_season_and_its_competitions_xi_are_json_under_the_documented_keys(store, client, prefix):
    store.ping()
    assert (store.get("default", "League", "2020-21"), store.pooled("default", "League"), store.all()) == (
        None,
        None,
        [],
    )
    first, second, other = entry(), entry("2021-22", seed=1), entry(competition="Other", seed=2)
    assert all(map(store.put, (second, other, first)))
    assert store.all() == [first, second, other]
    assert store.get("default", "League", "2020-21") == first
    assert store.pooled("default", "League") == pool([first, second])
    assert (
        json.loads(client.get(f"{prefix}formline:season:default:League:2020-21"))["spectrum"]
        == first.spectrum
    )
    assert json.loads(client.get(f"{prefix}formline:xi:default:League"))["schema"] == 1


def test_an_older_analysis_never_overwrites_a_newer_one(store):
    newer = entry(version=10, seed=1)
    assert [store.put(a) for a in (entry(version=2), newer, entry(version=9), newer)] == [
        True,
        True,
        False,
        True,
    ]
    assert (store.all(), store.pooled("default", "League")) == ([newer], pool([newer]))


def test_a_dropped_season_leaves_the_pool_and_no_older_analysis_brings_it_back(store):
    kept = entry("2021-22", seed=1)
    store.put(entry(version=5))
    store.put(kept)
    assert not store.drop("default", "League", "2020-21", 4)
    assert store.drop("default", "League", "2020-21", 7)
    assert not store.put(entry(version=6))
    assert (store.all(), store.pooled("default", "League")) == ([kept], pool([kept]))
    store.drop("default", "League", "2021-22", 8)
    assert store.pooled("default", "League") is None
    assert store.put(entry(version=9))


@pytest.mark.parametrize("season", ["2020-21", "2021-22"])
def test_a_write_that_lands_in_the_middle_of_another_is_not_lost(store, url, prefix, monkeypatch, season):
    slow, quick = entry(), entry(season, version=2, seed=1)

    def interrupted(analyses):
        monkeypatch.undo()
        SeasonStore(url, prefix).put(quick)
        return pool(analyses)

    monkeypatch.setattr(seasons, "pool", interrupted)
    expected = [quick] if season == slow.season else [slow, quick]
    assert store.put(slow) == (slow in expected)
    assert (store.all(), store.pooled("default", "League")) == (expected, pool(expected))


def test_many_writers_end_with_the_newest_of_everything(store):
    entries = [entry(str(2000 + version % 4), version, seed=version) for version in range(16)]
    with ThreadPoolExecutor(4) as writers:
        list(writers.map(store.put, entries[::2] + entries[1::2][::-1]))
    assert (store.all(), store.pooled("default", "League")) == (entries[-4:], pool(entries[-4:]))


def test_names_and_prefixes_stay_text(url, client, prefix):
    names = [("a:b", "c"), ("a", "b:c"), ("a%3Ab", "c"), ("*", "[ü] ?")]
    store, neighbour = SeasonStore(url, prefix + "[x]*\\"), SeasonStore(url, prefix + "x")
    neighbour.put(entry())
    for competition, season in names:
        store.put(entry(season, competition=competition))
    assert [(a.competition, a.season) for a in store.all()] == sorted(names)
    assert all(store.pooled("default", competition).seasons == 1 for competition, _ in names)
    assert client.exists(f"{prefix}[x]*\\formline:season:default:a%3Ab:c")


@pytest.mark.parametrize(
    ("value", "cause"),
    [('{"schema": 2}', "has format 2; this formline reads format 1"), ("x", "does not hold")],
)
def test_a_value_in_another_format_is_named_and_not_misread(store, client, prefix, value, cause):
    client.set(f"{prefix}formline:season:default:League:2020-21", value)
    with pytest.raises(StoreFormatError, match=f"League:2020-21 {cause}"):
        store.all()


def test_a_server_that_has_stopped_raises(tmp_path, redis_server):
    with Redis(tmp_path) as server:
        store = SeasonStore(server.url)
        store.ping()
    with pytest.raises(redis.ConnectionError):
        store.ping()
