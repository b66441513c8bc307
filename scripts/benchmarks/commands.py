"""What each of the other commands costs, over the least that its work could, on a small input and a large one."""

import json
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.comparing import with_cache
from benchmarks.data import JITRR, MCS, Bench, count_contexts
from benchmarks.replaying import MANY_DIFFERENCES
from benchmarks.runs import Command, Word, call, cpus, on_one_core, run, side_by_side
from benchmarks.table import Row, ratio_row
from support import dotnet
from support.paths import WORKLOADS

# In the SDK's folder.
LIBRARIES = {"small": "NuGet.Versioning.dll", "large": "Microsoft.Build.dll"}
# No types meet the constraints of these, so check would end in an error.
UNCHECKABLE = "*AbstractDelegateWithBoundArgument*"
FINDINGS = (0, 2, 3)
SHARDS = 4
SLOW_CONTEXTS = {"small": 10, "large": 500}
STEPS = {"small": 50, "large": 5000}


def sizes(bench: Bench) -> list[str]:
    return ["small"] if bench.small else list(LIBRARIES)


def library(size: str) -> Path:
    return Path(dotnet.sdk_folder(), LIBRARIES[size])


def environment(bench: Bench) -> dict[str, str]:
    return {"DOTNET_ROOT": str(bench.runtime().root), "XDG_CACHE_HOME": str(bench.scratch / "user-cache")}


def compiled(bench: Bench, size: str) -> Path:
    def make(path: Path) -> None:
        run(Command([JITRR, "compile", "-o", path, library(size)], environment(bench)))

    return bench.made(f"{size}-library.mch", make)


def outputs(bench: Bench) -> Path:
    """An empty folder."""
    folder = bench.scratch / "outputs"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def over(
    bench: Bench, baseline: str, least: list[Word], commands: Mapping[str, list[Word] | Command], note: str
) -> Iterator[Row]:
    """A row for each command. They run at once, so each needs outputs of its own."""
    given = [least, *commands.values()]
    whole = [one if isinstance(one, Command) else Command(one, environment(bench), FINDINGS) for one in given]
    quiet = [replace(command, keeps_output=False) for command in whole]
    limits, *each = side_by_side(bench.rounds, *quiet, clean_up=lambda: outputs(bench))
    for name, runs in zip(commands, each, strict=True):
        yield ratio_row(f"CPU of `{name}` over {baseline}", cpus(runs), cpus(limits), note)


def described(recording: Path) -> str:
    return f"{count_contexts(recording):,} contexts, {recording.stat().st_size / 1e6:.1f} MB"


def explaining(bench: Bench) -> Iterator[Row]:
    """compile, disasm, explain and check of a whole library, over its replay."""
    for size in sizes(bench):
        recording, out = compiled(bench, size), outputs(bench)
        check = with_cache(bench, "cache", "check", "--forbid", "allocation", "--exclude", UNCHECKABLE, library(size))
        run(replace(check, words=on_one_core(check.words)))  # which has other settings, and so other keys in the cache
        commands: dict[str, list[Word] | Command] = {
            "compile": [JITRR, "compile", "-o", out / "compiled.mch", library(size)],
            "disasm": [JITRR, "disasm", recording],
            "explain": [JITRR, "explain", recording],
            "explain --json": [JITRR, "explain", "--json", out / "explained.json", recording],
            "explain -o": [JITRR, "explain", "-o", out / "pages", recording],
            "check": check,
        }
        yield from over(bench, "`replay`", [JITRR, "replay", recording], commands, described(recording))


def slow(bench: Bench) -> Iterator[Row]:
    """redact and tpdiff, over a replay of the same contexts."""
    for size in sizes(bench):
        chosen: list[Word] = ["-c", f"1-{SLOW_CONTEXTS[size]}", compiled(bench, size)]
        commands: dict[str, list[Word]] = {
            "redact": [JITRR, "redact", "-o", outputs(bench) / "redacted.mch", *chosen],
            "tpdiff": [JITRR, "tpdiff", "--diff-option", MANY_DIFFERENCES, *chosen],
        }
        yield from over(bench, "`replay`", [JITRR, "replay", *chosen], commands, f"{SLOW_CONTEXTS[size]} contexts")


def sampled(bench: Bench, size: str) -> Path:
    program = dotnet.csc("-version", on=bench.runtime()) if size == "small" else bench.workload()
    collect: list[Word] = [JITRR, "collect", "--all-methods", "--sample", "-o"]
    return bench.made(f"{size}-sampled.mch", lambda path: call(*collect, path, "--", *program))


def with_mcs(verbs: dict[str, list[Word]]) -> dict[str, list[Word]]:
    return {f"mcs {verb}": [MCS, *verb.split(), *words] for verb, words in verbs.items()}


def reading(bench: Bench) -> Iterator[Row]:
    """hot and the verbs of mcs that print, over a checksum of the file."""
    for size in sizes(bench):
        source, out = sampled(bench, size), outputs(bench)
        verbs: dict[str, list[Word]] = {
            **{verb: [source] for verb in ("toc", "integ", "info", "hash", "dumpMap", "jitflags", "ildump", "dump")},
            "disclose": [source],
            "disclose --find": ["nowhere to be found", source],
            "stat": [source, out / "maps.csv"],
            "ASMDump": [source, out / "code"],
        }
        commands: dict[str, list[Word]] = {"hot": [JITRR, "hot", source], **with_mcs(verbs)}
        yield from over(bench, "`cksum`", ["cksum", source], commands, described(source))


def writing(bench: Bench) -> Iterator[Row]:
    """The verbs of mcs that write collections, over a copy of the file."""
    for size in sizes(bench):
        source, out = sampled(bench, size), outputs(bench)
        verbs: dict[str, list[Word]] = {
            "concat": [out / "joined.mch", source],
            "copy": [source, out / "copy.mch"],
            "repair": [source, out / "repaired.mch"],
            "fracture": ["1000", source, out / "piece"],
        }
        yield from over(bench, "`cp`", ["cp", source, out], with_mcs(verbs), described(source))


def report(bench: Bench) -> Iterator[Row]:
    """report of four shards, over a replay of their contexts."""
    for size in sizes(bench):

        def shard(number: int, path: Path, size: str = size) -> None:
            options: list[Word] = ["--diff-option", MANY_DIFFERENCES, "--shard", f"{number}/{SHARDS}", "--json", path]
            run(Command([JITRR, "asmdiffs", *options, compiled(bench, size)], environment(bench), FINDINGS))

        shards = [bench.made(f"{size}-{number}.json", partial(shard, number)) for number in range(1, SHARDS + 1)]
        commands: dict[str, list[Word]] = {"report -o": [JITRR, "report", "-o", outputs(bench) / "report", *shards]}
        note = f"{sum(path.stat().st_size for path in shards) / 1e6:.1f} MB of JSON"
        yield from over(bench, "`replay`", [JITRR, "replay", compiled(bench, size)], commands, note)


def failing_program(bench: Bench, steps: int) -> list[Word]:
    """It fails when its last step is optimised."""
    methods = "".join(f"[MethodImpl(8)] static bool Step{n}() => {n} > 0;" for n in range(1, steps))
    calls = "".join(f"Step{n}();" for n in range(1, steps))
    source = f"""using System.Runtime.CompilerServices;
        static class Steps {{
            {methods} [MethodImpl(8)] static bool Last() => Probe.CallerIsOptimized();
            static int Main() {{ {calls} return Last() ? 1 : 0; }}
        }}"""
    program = dotnet.compile_csharp(source, WORKLOADS / "bisect" / "Probe.cs", name="steps", runtime=bench.runtime())
    return ["env", "DOTNET_TieredCompilation=0", *program.command]


def bisect(bench: Bench) -> Iterator[Row]:
    """bisect over as many plain runs of the program as it makes."""
    result, bundle = bench.files / "bisect.json", bench.scratch / "bug"
    options: list[Word] = ["--no-other-releases", "--no-switches", "-o", bundle, "--json", result]
    for size in sizes(bench):
        program = failing_program(bench, STEPS[size])
        searches, plain = side_by_side(
            bench.rounds,
            Command([JITRR, "bisect", *options, "--", *program]),
            Command(program, statuses=[1]),
            clean_up=lambda: shutil.rmtree(bundle),
        )
        count = json.loads(result.read_text())["runs"]
        note = f"{STEPS[size]:,} methods, {count} runs"
        yield ratio_row("CPU of `bisect` over its runs", cpus(searches), [count * cpu for cpu in cpus(plain)], note)


def instant(bench: Bench) -> Iterator[Row]:
    """Those with next to no work, over starting jitrr."""
    commands: dict[str, list[Word]] = {"jits": [JITRR, "jits"], "env": [JITRR, "env", "-o", bench.scratch]}
    commands |= with_mcs({"printJITEEVersion": [], "dumpToc": [f"{compiled(bench, 'small')}.mct"]})
    return over(bench, "`jitrr --version`", [JITRR, "--version"], commands, "")


def commands(bench: Bench) -> Iterator[Row]:
    """Each command that no other part times, on a small input and a large one."""
    for group in (explaining, slow, reading, writing, report, bisect, instant):
        yield from group(bench)
