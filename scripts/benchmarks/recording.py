"""What recording and sampling cost the program."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.data import JITRR, SETTINGS, Bench
from benchmarks.runs import BenchError, Command, call, cpus, side_by_side
from benchmarks.table import Row, ratio_row

ALL_METHODS = {"DOTNET_ReadyToRun": "0", "DOTNET_TieredCompilation": "0"}
NOTHING_RECORDED = 125
PHASES = ("off", "on", "off again")
DEEP_STACK = 200


def cost(bench: Bench, all_methods: bool, *options: str, status: int = 0) -> Row:
    recorded, plain = side_by_side(
        bench.rounds,
        Command(bench.collect_command(bench.scratch / "collected.mch", all_methods, *options), statuses=[status]),
        Command(bench.workload("plain"), env=ALL_METHODS if all_methods else {}),
        clean_up=bench.empty_scratch,
    )
    measure = f"CPU of `{' '.join(('collect', *options))}` over a plain run, {SETTINGS[all_methods]}"
    return ratio_row(measure, cpus(recorded), cpus(plain))


def collect(bench: Bench) -> Iterator[Row]:
    """The CPU time of collect over that of a plain run."""
    return (cost(bench, all_methods) for all_methods in SETTINGS)


def lean(bench: Bench) -> Iterator[Row]:
    """The same with --lean."""
    return (cost(bench, all_methods, "--lean") for all_methods in SETTINGS)


def filters(bench: Bench) -> Iterator[Row]:
    """The same with filters that take nothing."""
    for all_methods in SETTINGS:
        for option in ("--tier=Debug", "--method=None:None"):
            yield cost(bench, all_methods, option, status=NOTHING_RECORDED)


def sampled_loop(bench: Bench, frames: int) -> Iterator[Row]:
    program = bench.program(Path(__file__).with_name("SampledLoop.cs"))
    recording, results = bench.scratch / "sampled.mch", bench.scratch / "phases.json"
    # Many short rounds, since a machine's speed drifts by more than the sampler costs.
    rounds = bench.rounds * (1 if bench.small else 8)
    call(JITRR, "collect", "--sample=manual", "-o", recording, "--", *program, str(rounds), str(frames), results)
    phases = json.loads(results.read_text())
    hot = json.loads(call(JITRR, "hot", "--json", "-", recording))
    if hot["samples"] == 0:
        raise BenchError("the sampler took no samples")

    for name, phase in zip(PHASES, phases, strict=True):
        speeds = [speed / 1e6 for speed in phase["speeds"]]
        yield Row(f"Iterations a CPU second, sampler {name}", speeds, "{:.1f} M", f"{phase['compiles']} compilations")
    before, during, after = (phase["speeds"] for phase in phases)
    slowdown = [1 - on / median(around) for on, *around in zip(during, before, after, strict=True)]
    taken = f"{hot['samples']} samples, one for each {hot['interval_ms']:.1f} ms"
    yield Row("Slowdown with the sampler on", slowdown, "{:.1%}", taken)
    lasting = [1 - last / first for first, last in zip(before, after, strict=True)]
    yield Row("Slowdown that stays after it", lasting, "{:.1%}")
    yield Row("Compilations during and after it", [phases[1]["compiles"] + phases[2]["compiles"]], "{:.0f}")


def sampler(bench: Bench) -> Iterator[Row]:
    """A loop with the sampler off, on and off again, in one process, on a shallow stack and on a deep one."""
    yield from sampled_loop(bench, 0)
    for row in () if bench.small else sampled_loop(bench, DEEP_STACK):
        yield replace(row, measure=f"{row.measure}, under {DEEP_STACK} frames")
