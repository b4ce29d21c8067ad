from types import SimpleNamespace

import psutil
import pytest

from formline.state.memory import RESERVE, memory_budget

GB = 10**9


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def machine(available, files):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=available))
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        return tmp_path

    return machine


@pytest.mark.parametrize(
    ("requested", "available", "budget"),
    [
        (None, 64 * GB, 4 * GB),
        (9 * GB, 64 * GB, 9 * GB),
        (0, 64 * GB, 0),
        (9 * GB, 2 * GB, 2 * GB - RESERVE),
        (None, 1, 0),
    ],
)
def test_the_budget_is_what_was_asked_for_if_the_machine_has_it(machine, requested, available, budget):
    assert memory_budget(requested, machine(available, {})) == budget


def test_a_containers_limit_counts_less_its_usage_but_not_its_idle_cache(machine):
    files = {
        "proc/self/cgroup": "0::/",
        "sys/fs/cgroup/memory.max": 3 * GB,
        "sys/fs/cgroup/memory.high": "max",
        "sys/fs/cgroup/memory.current": 2 * GB,
        "sys/fs/cgroup/memory.stat": f"anon 5\ninactive_file {GB}",
    }
    assert memory_budget(None, machine(64 * GB, files)) == 2 * GB - RESERVE


def test_the_limit_of_a_parent_group_counts(machine):
    files = {
        "proc/self/cgroup": "0::/pod/worker",
        "sys/fs/cgroup/pod/memory.max": GB,
        "sys/fs/cgroup/pod/worker/memory.max": "max",
    }
    assert memory_budget(None, machine(64 * GB, files)) == GB - RESERVE


def test_a_version_1_limit_counts_where_the_container_sees_its_group_as_the_root(machine):
    files = {
        "proc/self/cgroup": "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc",
        "sys/fs/cgroup/memory/memory.limit_in_bytes": 2 * GB,
        "sys/fs/cgroup/memory/memory.usage_in_bytes": GB,
    }
    assert memory_budget(None, machine(64 * GB, files)) == GB - RESERVE
