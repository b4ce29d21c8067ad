"""A new user's first minutes: the demo, the README's examples, and an installed wheel."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import zipfile

import psutil

from support.pages import ROOT, blocks
from support.servers import wait_until
from support.system import BIN, Process

README = ROOT / "README.md"


def test_the_readmes_examples_work_against_the_demo_and_ctrl_c_leaves_no_process(tmp_path):
    demo = Process([BIN / "formline", "demo"], dict(os.environ), tmp_path / "demo.log")
    family = []
    try:
        demo.wait_for(lambda: "export FORMLINE_BROKER" in demo.log, "the replay to end", 200)
        family = psutil.Process(demo.popen.pid).children(recursive=True)
        exported = dict(re.findall(r"(FORMLINE_\w+)=(\S+)", demo.log))
        environment = os.environ | exported | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}

        producer, consumer = blocks(README, "python")
        assert max(len(program.splitlines()) for program in (producer, consumer)) <= 10
        subprocess.run([sys.executable, "-c", producer], env=environment, check=True, cwd=tmp_path)
        reader = Process([sys.executable, "-c", consumer], environment, tmp_path / "consumer.log")
        try:
            # The replay itself ends with Southampton and Arsenal.
            reader.wait_for(
                lambda: re.search(r"\nArsenal FC (\d+) .*\nFulham FC \1 .*\n$", reader.log), "updates"
            )
        finally:
            reader.kill()

        def shell_example_shows_both():
            shown = subprocess.check_output(
                ["bash", "-ec", blocks(README, "sh")[0]], env=environment, text=True
            )
            return "paper: Arsenal FC v Fulham FC" in shown and "Friendly 2025" in shown

        wait_until(shell_example_shows_both, "a signal and an analysis")
    finally:
        demo.popen.send_signal(signal.SIGINT)
        status = demo.popen.wait(30)
    assert status == 0
    assert len(family) >= 4
    wait_until(
        lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in family), "no process", 5
    )


def test_the_wheel_holds_everything_and_its_demo_runs_outside_the_checkout(tmp_path):
    # A copy, because building leaves files in the source.
    skipped = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=skipped)
    shipped = {
        f"formline/{path.relative_to(source).as_posix()}"
        for path in source.rglob("*")
        if path.is_file()
        and (
            path.relative_to(source).parts[0] in ("cli", "feeds", "models", "state", "streams")
            or (path.parent == source and path.suffix == ".py")
        )
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source],
        check=True,
        capture_output=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == shipped

    # A new environment with the wheel. It borrows this one's dependencies, but not its editable formline.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", "--no-index", wheel],
        check=True,
    )
    next((tmp_path / "env").glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [python.with_name("formline"), "demo", "--exit"],
        env=environment,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for shown in (
        "SIMULATED odds",
        "ratings.updated ",
        "bets.signals ",
        "2024-25: 20 teams, 380 matches, ξ 0.",
    ):
        assert shown in done.stdout
