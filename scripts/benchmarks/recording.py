"""What recording and sampling cost the program."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.data import JITRR, Bench
from benchmarks.runs import BenchError, Command, call, cpus, interleave
from benchmarks.table import Goal, Row, ratio_row

ALL_METHODS = {"DOTNET_ReadyToRun": "0", "DOTNET_TieredCompilation": "0"}
PHASES = ("off", "on", "off again")


def collect(bench: Bench) -> Iterator[Row]:
    """The CPU time of collect over that of a plain run."""
    for all_methods, setting, rounds, goal in (
        (False, "default settings", 3 * bench.rounds, Goal(1.15, 1.05)),
        (True, "`--all-methods`", bench.rounds, Goal(1.25, 1.10)),
    ):
        output = bench.scratch / "collected.mch"
        recorded, plain = interleave(
            rounds,
            Command(bench.collect_command(output, all_methods), clean_up=bench.empty_scratch),
            Command(bench.workload(), env=ALL_METHODS if all_methods else {}, clean_up=bench.empty_scratch),
        )
        yield ratio_row(f"CPU of `collect` over a plain run, {setting}", cpus(recorded), cpus(plain), goal)


def sampler(bench: Bench) -> Iterator[Row]:
    """A loop with the sampler off, on and off again, in one process."""
    program = bench.program(Path(__file__).with_name("SampledLoop.cs"))
    recording, results = bench.scratch / "sampled.mch", bench.scratch / "phases.json"
    # Many short rounds, since a machine's speed drifts by more than the sampler costs.
    rounds = bench.rounds * (1 if bench.small else 15)
    call(JITRR, "collect", "--sample=manual", "-o", recording, "--", *program, str(rounds), results)
    phases = json.loads(results.read_text())
    hot = json.loads(call(JITRR, "hot", "--json", "-", recording))
    if hot["samples"] == 0:
        raise BenchError("the sampler took no samples")

    for name, phase in zip(PHASES, phases, strict=True):
        speeds = [speed / 1e6 for speed in phase["speeds"]]
        yield Row(
            f"Iterations a CPU second, sampler {name}", speeds, "{:.1f} M", None, f"{phase['compiles']} compilations"
        )
    before, during, after = (phase["speeds"] for phase in phases)
    slowdown = [1 - on / median(around) for on, *around in zip(during, before, after, strict=True)]
    taken = f"{hot['samples']} samples, one for each {hot['interval_ms']:.1f} ms"
    yield Row("Slowdown with the sampler on", slowdown, "{:.1%}", Goal(0.02), taken)
    lasting = [1 - last / first for first, last in zip(before, after, strict=True)]
    yield Row("Slowdown that stays after it", lasting, "{:.1%}")
    yield Row("Compilations during and after it", [phases[1]["compiles"] + phases[2]["compiles"]], "{:.0f}", Goal(0))
