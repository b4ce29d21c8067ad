import msgspec

from formline.feeds.simulated import simulated_quotes
from formline.state.backtest import backtest
from support.matches import as_json, sample_results


def without_version(signal):
    return {name: value for name, value in signal.items() if name != "version"}


def test_a_season_replayed_through_kafka_gives_the_same_signals_as_the_backtest(system):
    season = [result for result in sample_results() if result.season == "2024-25"]
    events = [*season, *simulated_quotes(season)]
    (system.folder / "season.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(events))
    system.worker(clock="event").ready()
    system.run("publish", "--replay", "season.jsonl")

    run = backtest(events, keep_signals=True)
    assert {signal.strategy for signal in run.signals} == {"paper", "market"}
    live = system.topic("bets.signals").wait(lambda seen: len(seen) >= len(run.signals))
    assert [without_version(signal) for signal in live] == [without_version(as_json(s)) for s in run.signals]
    settled = {bet["signal_id"]: bet["profit"] for bet in system.topic("bets.settled").poll()}
    assert settled == {bet.signal_id: bet.profit for bet in run.engine.bets.settled()}
