"""What replaying costs over the JIT's own work."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.data import JITRR, SETTINGS, Bench, contexts, count_contexts
from benchmarks.runs import BenchError, Command, Run, Word, call, cpus, interleave, run, side_by_side, walls
from benchmarks.table import Row, ratio_row

JIT = "libclrjit.so"
KERNEL = "[kernel.kallsyms]"
DIFFERENCES, MISSING_ANSWERS = 2, 3
MANY_DIFFERENCES, FEW_DIFFERENCES = "JitEnablePhysicalPromotion=0", "JitObjectStackAllocation=0"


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
    for all_methods, setting in SETTINGS.items():
        profiles = [samples_by_library(bench, bench.recording(all_methods)) for _ in range(bench.rounds)]
        whole: Counter[str] = sum(profiles, Counter())
        rest = [f"{name} {count / whole.total():.1%}" for name, count in whole.most_common(4) if name != JIT]
        detail = ", ".join(rest if KERNEL in whole else [*rest, "the kernel was not sampled"])
        shares = [profile[JIT] / profile.total() for profile in profiles]
        yield Row(f"Share of replay's CPU samples inside {JIT}, {setting}", shares, "{:.1%}", detail)


def workers(bench: Bench) -> Iterator[Row]:
    """The wall time of one worker over that of two."""
    recording = bench.recording(all_methods=True)
    one, two = interleave(bench.rounds, *(Command([JITRR, "replay", "-j", count, recording]) for count in "12"))
    yield ratio_row("Wall time of 1 worker over 2 workers", walls(one), walls(two))


def cpu_row(bench: Bench, measure: str, command: Command, limit: Command) -> Row:
    runs, limits = side_by_side(bench.rounds, command, limit, clean_up=bench.empty_scratch)
    return ratio_row(f"CPU of {measure}", cpus(runs), cpus(limits))


def changing_option(bench: Bench, option: str, *words: Word) -> tuple[Command, int]:
    """asmdiffs with an option that changes code, and how many methods differ. It has run once, with --json to count."""
    result = bench.files / "asmdiffs.json"
    command = Command([JITRR, "asmdiffs", "--diff-option", option, *words], statuses=(0, DIFFERENCES, MISSING_ANSWERS))
    run(replace(command, words=[*command.words, "--json", result]))
    return command, json.loads(result.read_text())["different"]


def asmdiffs(bench: Bench) -> Iterator[Row]:
    """The CPU time of asmdiffs over that of a replay, with no differences and with many."""
    recording = bench.recording(all_methods=True)
    replay = Command([JITRR, "replay", recording])
    yield cpu_row(
        bench, "asmdiffs with no difference, over one replay", Command([JITRR, "asmdiffs", recording]), replay
    )
    changed, count = changing_option(bench, MANY_DIFFERENCES, "-o", bench.scratch / "report", recording)
    yield cpu_row(bench, f"asmdiffs with {count:,} differences and all reports, over one replay", changed, replay)


def cache(bench: Bench) -> Iterator[Row]:
    """The CPU time of asmdiffs with a warm cache and few differences, and that of filling the cache."""
    for all_methods, setting in SETTINGS.items():
        recording = bench.recording(all_methods)
        warm, count = changing_option(bench, FEW_DIFFERENCES, "--cache", bench.files / "cache", recording)
        measure = f"asmdiffs with a warm cache and {count} differences, over one replay, {setting}"
        yield cpu_row(bench, measure, warm, Command([JITRR, "replay", recording]))
        shutil.rmtree(bench.files / "cache")
        words: list[Word] = [JITRR, "asmdiffs", "--diff-option", FEW_DIFFERENCES, recording]
        filling = Command([*words, "--cache", bench.scratch / "cache"], statuses=warm.statuses)
        measure = f"asmdiffs that fills the cache, over one with none, {setting}"
        yield cpu_row(bench, measure, filling, Command(words, statuses=warm.statuses))


def watched_replay(recording: Path) -> Command:
    return Command([JITRR, "replay", recording], watch_memory=True)


def memory_row(count: int, runs: list[Run]) -> Row:
    peaks = [one.worker_megabytes for one in runs]
    if min(peaks) == 0:
        raise BenchError("no worker was seen")
    detail = f"{max(one.own_megabytes for one in runs):.1f} MB in the process that hands out the work"
    return Row(f"Peak private memory of a worker, {count:,} contexts", peaks, "{:.1f} MB", detail)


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
        yield Row(f"{clock} time for each context, {size}", [t / usual for t in each], "{:.2f}x", detail)
    peaks = memory_row(copies * count, long)
    yield peaks
    usual = median(memory_row(count, short).figures)
    yield Row(f"A worker's peak memory, {size}", [peak / usual for peak in peaks.figures], "{:.2f}x")
