"""How much memory a season's analysis may take without the process being killed for it."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

from ..models.season.analysis import DEFAULT_MEMORY_BUDGET

#: What an analysis needs besides its arrays: Numba's compiler, SciPy and the posterior.
RESERVE = 400_000_000

# By the controllers that /proc/self/cgroup names (version 2 names none): the folder, the files of the limits,
# the file of the usage, and the line of memory.stat for the cache that the kernel drops before it kills.
_CGROUPS = {
    "": ("", ("memory.max", "memory.high"), "memory.current", "inactive_file"),
    "memory": ("memory", ("memory.limit_in_bytes",), "memory.usage_in_bytes", "total_inactive_file"),
}


def memory_budget(requested: int | None = None, root: Path = Path("/")) -> int:
    """The bytes requested (by default 4 GB), or fewer if the machine or the container cannot spare them."""
    free = min([psutil.virtual_memory().available, *_cgroup_room(root)])
    return max(min(DEFAULT_MEMORY_BUDGET if requested is None else requested, free - RESERVE), 0)


def _cgroup_room(root: Path) -> Iterator[int]:
    """What is left under each limit of this process's control group and of the groups above it."""
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        for controller in _CGROUPS.keys() & controllers.split(","):
            mount, limit_files, usage_file, cache_line = _CGROUPS[controller]
            path = PurePosixPath(group.lstrip("/"))
            for level in (path, *path.parents):
                folder = root / "sys/fs/cgroup" / mount / level
                stat = dict(entry.split() for entry in _read(folder / "memory.stat").splitlines())
                used = int(_read(folder / usage_file) or 0) - int(stat.get(cache_line, 0))
                limits = (_read(folder / name) for name in limit_files)
                yield from (int(limit) - used for limit in limits if limit.isdigit())


def _read(path: Path) -> str:
    """A missing file means no such limit: another system, or a group that a container cannot see."""
    try:
        return path.read_text().strip()
    except OSError:
        return ""
