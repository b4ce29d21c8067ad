import sys

from support.matches import as_json, played
from support.system import System

WITH_A_HUNG_AGENT = """
import asyncio, sys
from faust.cli.faust import cli
from formline.streams.intake import Intake
Intake.record = lambda *_: asyncio.sleep(1000)
del sys.argv[0]
cli()
"""


def test_lag_without_progress_ends_the_worker(kafka, redis_url, tmp_path):
    with System(kafka, redis_url, tmp_path, launcher=(sys.executable, "-c", WITH_A_HUNG_AGENT)) as system:
        worker = system.worker(stall_timeout=2).ready()
        system.send("matches.results", as_json(played("A", "B", 1, 0)))
        assert worker.popen.wait(60) == 1
        assert f"no progress on {system.prefix}matches.results" in worker.log.splitlines()[-1]
