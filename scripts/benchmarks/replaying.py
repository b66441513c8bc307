"""What replaying costs over the JIT's own work."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.data import JITRR, Bench, contexts, count_contexts
from benchmarks.runs import BenchError, Command, Run, call, cpus, interleave, run, walls
from benchmarks.table import Goal, Row, ratio_row

JIT = "libclrjit.so"
KERNEL = "[kernel.kallsyms]"
MEMORY_GOAL = Goal(64, 32)
SCALE_GOAL = Goal(1.2)
DIFFERENCES, MISSING_ANSWERS = 2, 3


def samples_by_library(bench: Bench, recording: Path) -> Counter[str]:
    profile = bench.scratch / "perf.data"
    options = ["--quiet", "--no-buildid-cache", "--event=cpu-clock", "--freq=2000", f"--output={profile}"]
    call("perf", "record", *options, "--", JITRR, "replay", recording)
    report = call("perf", "report", "--quiet", "--stdio", "--fields=sample,dso", "--sort=dso", f"--input={profile}")
    rows = [line.split() for line in report.splitlines()]
    return Counter({row[1]: int(row[0]) for row in rows if len(row) > 1 and row[0].isdigit()})


def share(bench: Bench) -> Iterator[Row]:
    """The share of replay's CPU samples that fall in the JIT, by perf."""
    if shutil.which("perf") is None:
        raise BenchError("perf is not installed")
    for all_methods, setting, goal in (
        (True, "`--all-methods`", Goal(0.85, 0.95, at_least=True)),
        (False, "default settings", Goal(0.78, 0.90, at_least=True)),
    ):
        profiles = [samples_by_library(bench, bench.recording(all_methods)) for _ in range(bench.rounds)]
        whole: Counter[str] = sum(profiles, Counter())
        rest = [f"{name} {count / whole.total():.1%}" for name, count in whole.most_common(4) if name != JIT]
        detail = ", ".join(rest if KERNEL in whole else [*rest, "the kernel was not sampled"])
        shares = [profile[JIT] / profile.total() for profile in profiles]
        yield Row(f"Share of replay's CPU samples inside {JIT}, {setting}", shares, "{:.1%}", goal, detail)


def workers(bench: Bench) -> Iterator[Row]:
    """The wall time of one worker over that of two."""
    recording = bench.recording(all_methods=True)
    one, two = interleave(bench.rounds, *(Command([JITRR, "replay", "-j", count, recording]) for count in "12"))
    yield ratio_row("Wall time of 1 worker over 2 workers", walls(one), walls(two), Goal(1.8, 1.95, at_least=True))


def asmdiffs(bench: Bench) -> Iterator[Row]:
    """The wall time of asmdiffs over that of a replay, with no differences and with many."""
    recording = bench.recording(all_methods=True)
    result = bench.files / "asmdiffs.json"
    change = ["--diff-option", "JitEnablePhysicalPromotion=0", "-o", str(bench.scratch / "report")]
    replay, same, changed = interleave(
        bench.rounds,
        Command([JITRR, "replay", recording]),
        Command([JITRR, "asmdiffs", recording]),
        Command(
            [JITRR, "asmdiffs", *change, "--json", result, recording],
            statuses=(DIFFERENCES, MISSING_ANSWERS),
            clean_up=bench.empty_scratch,
        ),
    )
    count = json.loads(result.read_text())["different"]
    for case, runs, goal in (
        ("no difference", same, Goal(2.1, 2.0)),
        (f"{count} differences and all reports", changed, Goal(2.6, 2.2)),
    ):
        in_cpu = f"{median(cpus(runs)) / median(cpus(replay)):.2f}x in CPU time"
        yield ratio_row(f"asmdiffs with {case}, over one replay", walls(runs), walls(replay), goal, in_cpu)


def watched_replay(recording: Path) -> Command:
    return Command([JITRR, "replay", recording], watch_memory=True)


def memory_row(count: int, runs: list[Run]) -> Row:
    peaks = [one.worker_megabytes for one in runs]
    if min(peaks) == 0:
        raise BenchError("no worker was seen")
    detail = f"{max(one.own_megabytes for one in runs):.1f} MB in the process that hands out the work"
    return Row(f"Peak private memory of a worker, {count:,} contexts", peaks, "{:.1f} MB", MEMORY_GOAL, detail)


def memory(bench: Bench) -> Iterator[Row]:
    """The peak of a worker's private memory."""
    recording = bench.recording(all_methods=True)
    yield memory_row(count_contexts(recording), *interleave(bench.rounds, watched_replay(recording)))


def scale(bench: Bench) -> Iterator[Row]:
    """Time for each context and peak memory at ten times the size, and over 120,000 contexts."""
    recording = bench.recording(all_methods=True)
    count = count_contexts(recording)
    copies = 2 if bench.small else max(10, 120_000 // count + 1)
    large = bench.indexed("large.mch", contexts([recording] * copies))
    # A long run evens out its own noise, so there are fewer, each between two short ones.
    short, long = [run(watched_replay(recording))], []
    for _ in range((bench.rounds + 2) // 3):
        long.append(run(watched_replay(large)))
        short.append(run(watched_replay(recording)))
    size = f"{copies * count:,} contexts over {count:,}"
    for clock, times in (("Wall", walls), ("CPU", cpus)):
        each = [time / copies / count for time in times(long)]
        usual = median(times(short)) / count
        detail = f"{median(each) * 1e6:.0f} µs over {usual * 1e6:.0f} µs"
        yield Row(f"{clock} time for each context, {size}", [t / usual for t in each], "{:.2f}x", SCALE_GOAL, detail)
    peaks = memory_row(copies * count, long)
    yield peaks
    usual = median(memory_row(count, short).figures)
    yield Row(f"A worker's peak memory, {size}", [peak / usual for peak in peaks.figures], "{:.2f}x", SCALE_GOAL)
