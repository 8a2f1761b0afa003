"""Timing, memory and tables for the benchmarks."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def best_times(*jobs: Callable[[int], Any]) -> list[tuple[float, Any]]:
    """For each job, the least time of `job(run)`, and its first result.

    The jobs take turns for five seconds or more, so that each gets its share of the quiet moments.
    """
    times: list[list[float]] = [[] for _ in jobs]
    results: dict[int, Any] = {}
    begun, turns = time.perf_counter(), 0
    while time.perf_counter() - begun < (10 if turns < 3 else 5):
        turns += 1
        for index, job in enumerate(jobs):
            turn_ends = time.perf_counter() + 0.05
            while (start := time.perf_counter()) < turn_ends:
                results.setdefault(index, job(len(times[index])))
                times[index].append(time.perf_counter() - start)
    return [(min(own), results[index]) for index, own in enumerate(times)]


def best_time(job: Callable[[int], Any]) -> float:
    return best_times(job)[0][0]


def in_fresh_process(code: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of `code`, which finds dice_core imported as dc."""
    program = f"""
import time, dice_core as dc
start = time.perf_counter()
{code}
seconds = time.perf_counter() - start
print(seconds, next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line) * 1.024e-3)
"""
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    return float(seconds), float(megabytes)


def shown(seconds: float) -> str:
    unit, scale = ("s", 1.0) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.{0 if seconds * scale >= 100 else 1}f} {unit}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2f}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
