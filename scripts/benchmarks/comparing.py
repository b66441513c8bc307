"""What the commands on assemblies cost, on two releases of a library of about 4,000 methods."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import JITRR, Bench
from benchmarks.runs import Command, Word, call, cpus, interleave, run, walls
from benchmarks.table import Row, ratio_row
from support import nuget
from support.paths import WORKLOADS

NAME = "Newtonsoft.Json"
ONE_METHOD = ("--method", "JsonTextReader:ParseValue")
FINDINGS = (0, 2)


def releases() -> list[Path]:
    return [nuget.package(NAME, version) / "lib" / "net6.0" / f"{NAME}.dll" for version in ("13.0.3", "13.0.4")]


def with_cache(bench: Bench, name: str, *words: Word, kept: str = "framework", primer: Path | None = None) -> Command:
    """A command with a cache of its own. Between runs that keeps the files of one kind, and the primer's recording."""
    cache = bench.scratch / name
    shutil.rmtree(cache, ignore_errors=True)
    env = {"XDG_CACHE_HOME": str(cache), "DOTNET_ROOT": str(bench.runtime().root)}
    staying: set[Path] = set()

    def forget() -> None:
        for path in set(cache.glob("jitrr/builds/*")) - staying:
            if f".{kept}." not in path.name:
                path.unlink()

    command = Command([JITRR, *words], env, FINDINGS, clean_up=forget)
    run(command)
    if primer is not None:
        run(Command([JITRR, "check", "--forbid", "allocation", primer], env, FINDINGS))
        staying.update(cache.glob("jitrr/builds/*"))
    return command


def live_listings(bench: Bench) -> Command:
    """Of both releases in turn. It leaves out generic methods, and compares nothing."""
    program = bench.program(WORKLOADS / "diff" / "LiveListing.cs")
    env = {"DOTNET_TieredCompilation": "0", "DOTNET_JitDisasm": "*", "DOTNET_JitDisasmAssemblies": NAME}
    listing = bench.scratch / "listing.txt"
    script = 'for library in "$1" "$2"; do DOTNET_JitStdOutFile="$3" "${@:4}" "$library" || exit; done'
    return Command(["bash", "-c", script, "bash", *releases(), listing, *program], env, clean_up=listing.unlink)


def diff(bench: Bench) -> Iterator[Row]:
    """diff of two releases over a replay of one, and over the live JIT's listings of both."""
    base, other = releases()
    recording = bench.made("library.mch", lambda path: call(JITRR, "compile", "-o", path, base))
    replays, lives, warm, cached, cold = interleave(
        bench.rounds,
        Command([JITRR, "replay", "-j", "2", recording]),
        live_listings(bench),
        with_cache(bench, "warm", "diff", base, other),
        with_cache(bench, "cached", "diff", base, other, primer=base),
        with_cache(bench, "cold", "diff", base, other, kept="nothing"),
    )
    for state, runs in (("the framework cached", warm), ("the base cached too", cached), ("an empty cache", cold)):
        yield ratio_row(f"CPU of diff with {state}, over one replay", cpus(runs), cpus(replays))
        yield ratio_row("Its wall time, over that of a replay with two workers", walls(runs), walls(replays))
    yield ratio_row("CPU of diff with the framework cached, over the live listings", cpus(warm), cpus(lives))
    yield ratio_row("Its wall time, over theirs", walls(warm), walls(lives))


def method(bench: Bench) -> Iterator[Row]:
    """explain, check and diff of one method, over compile of its whole assembly."""
    base, other = releases()
    asked: dict[str, list[Word]] = {
        "explain": [base],
        "check": ["--forbid", "allocation", base],
        "diff": [base, other],
    }
    whole, *each = interleave(
        bench.rounds,
        Command([JITRR, "compile", "-o", bench.scratch / "whole.mch", base]),
        *(with_cache(bench, name, name, *ONE_METHOD, *words) for name, words in asked.items()),
    )
    for name, runs in zip(asked, each, strict=True):
        yield ratio_row(f"CPU of {name} of one method, over compile of all", cpus(runs), cpus(whole))
