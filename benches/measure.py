"""Times whole commands for the benchmarks. Needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    cpu_seconds: float = 0.0

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def once(command: Command, statuses: Sequence[int] = (0, 1), typed: Path = Path(os.devnull)) -> Cost:
    """Wall time and peak memory of one run that reads `typed`. Any other exit status ends the benchmark."""
    start = time.perf_counter()
    with typed.open("rb") as stdin:
        child = subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in statuses:
        sys.exit(f"exit status {child.returncode} from: {' '.join(map(str, command))}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), usage.ru_utime + usage.ru_stime)


def median(
    command: Command, runs: int, statuses: Sequence[int] = (0, 1), before: Callable[[], object] = lambda: None
) -> Cost:
    """The median time and the highest peak of several runs. `before` runs ahead of each, untimed."""
    costs = []
    for _ in range(runs):
        before()
        costs.append(once(command, statuses))
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
