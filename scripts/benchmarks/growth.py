"""How the time and memory of diff and check grow with generated libraries."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.commands import FINDINGS, environment
from benchmarks.data import JITRR, Bench
from benchmarks.runs import Command, Run, Word, cpus, run, side_by_side
from benchmarks.table import Row, ratio_row, ratios
from support import dotnet

# A library's source for a count, before or after its change.
Generator = Callable[[int, bool], str]
METHODS_OF_A_CLASS = 50
CALLED = "[System.Runtime.CompilerServices.MethodImpl(8)] public static"
BOX = "Kept.Value = x;"
KEPT = "public static class Kept { public static object Value; }"


def in_classes(methods: list[str]) -> str:
    starts = range(0, len(methods), METHODS_OF_A_CLASS)
    return KEPT + "".join(
        f"\npublic static class C{number} {{\n{' '.join(methods[start : start + METHODS_OF_A_CLASS])}\n}}"
        for number, start in enumerate(starts)
    )


def step(number: int) -> str:
    return f"C{number // METHODS_OF_A_CLASS}.M{number}"


def method(name: str, number: int, statements: str) -> str:
    loop = f"for (int i = 0; i < x; i++) x += a[i ^ {number}];"
    return f"{CALLED} int {name}(int x, int[] a) {{ {loop} {statements} return x; }}\n"


def many_methods(count: int, changed: bool) -> str:
    """They call each other as a tree does. Ten gain a box."""
    gains = range(count - 10, count) if changed else ()
    calls = [f"x += {step(n // 8)}(x, a);" if n > 0 else "" for n in range(count)]
    return in_classes([method(f"M{n}", n, calls[n] + BOX * (n in gains)) for n in range(count)])


def many_differences(count: int, changed: bool) -> str:
    """In turn, a method gains a box, is renamed, does both, or gives its box to a new method."""

    def written(n: int) -> str:
        if n % 4 == 3:
            moved = method(f"M{n}", n, f"Moved{n}(x);") + f"{CALLED} void Moved{n}(int x) {{ {BOX} }}"
            return moved if changed else method(f"M{n}", n, BOX)
        return method(f"Renamed{n}" if changed and n % 4 > 0 else f"M{n}", n, BOX * (changed and n % 2 == 0))

    return in_classes([written(n) for n in range(count)])


def deep_calls(count: int, changed: bool) -> str:
    """Each method calls the next. The last allocates, and the first gains its call."""
    calls = [f"x += {step(n + 1)}(x, a);" * (changed or n > 0) for n in range(count - 1)]
    return in_classes([method(f"M{n}", n, statements) for n, statements in enumerate([*calls, BOX])])


def large_method(count: int, changed: bool) -> str:
    statements = "".join(f"{BOX} a[x ^ {n}] = {n};\n" for n in range(count))
    return in_classes([f"public static void Large(int x, int[] a) {{ {statements} {BOX * changed} }}"])


# With the smaller count, and how many times larger the other is.
SHAPES: dict[str, tuple[Generator, int, int]] = {
    "methods": (many_methods, 2000, 10),
    "differences": (many_differences, 500, 10),
    "depth of calls": (deep_calls, 300, 10),
    "statements of a method": (large_method, 2800, 4),
}


def libraries(bench: Bench, generate: Generator, count: int) -> list[Path]:
    sources = (generate(count, changed) for changed in (False, True))
    return [dotnet.compile_csharp(text, name="Grown", library=True, runtime=bench.runtime()).path for text in sources]


def watched(bench: Bench, *words: Word) -> Command:
    return Command([JITRR, *words], environment(bench), FINDINGS, watch_memory=True, keeps_output=False)


def megabytes(runs: list[Run]) -> list[float]:
    return [one.own_megabytes + one.worker_megabytes for one in runs]


def grown(bench: Bench, shape: str) -> Iterator[Row]:
    generate, count, times = SHAPES[shape]
    count //= 10 if bench.small else 1
    pairs = [libraries(bench, generate, each) for each in (count, times * count)]
    for name, commands in {
        "diff": [watched(bench, "diff", *pair) for pair in pairs],
        "check": [watched(bench, "check", "--forbid", "allocation", pair[1]) for pair in pairs],
    }.items():
        few, many = side_by_side(bench.rounds, *commands, clean_up=bench.empty_scratch)
        measure = f"`{name}` at {times} times the {shape}"
        yield ratio_row(f"CPU of {measure}", cpus(many), cpus(few), f"{times * count:,} over {count:,}")
        peaks = f"{max(megabytes(many)):.0f} MB over {max(megabytes(few)):.0f} MB"
        yield Row(f"Peak private memory of {measure}", ratios(megabytes(many), megabytes(few)), "{:.2f}x", peaks)


def core_library(bench: Bench) -> Row:
    original = bench.runtime().folder / "System.Private.CoreLib.dll"
    copy = Path(shutil.copy(original, bench.files))
    runs = [run(watched(bench, "diff", original, copy))]
    bench.empty_scratch()
    return Row(
        "Peak private memory of `diff` of CoreLib with its copy", megabytes(runs), "{:.0f} MB", f"{runs[0].cpu:.0f} s"
    )


def growth(bench: Bench) -> Iterator[Row]:
    """diff and check at ten times the methods, differences or depth, of a larger method, and of CoreLib."""
    for shape in SHAPES:
        yield from grown(bench, shape)
    if not bench.small:
        yield core_library(bench)
