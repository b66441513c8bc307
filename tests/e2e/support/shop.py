"""The library that the tests of diff change."""

from support.dotnet import compile_csharp
from support.paths import WORKLOADS

SOURCE = WORKLOADS / "diff" / "Shop.cs"


def build_shop(after=False, optimize=True):
    flags = ["-debug:portable", *(["-define:AFTER"] if after else [])]
    return compile_csharp(SOURCE, library=True, optimize=optimize, flags=flags).path


def marked_lines(how):
    """{(kind, line)} for the comments that mark sites as "new" or "gone"."""
    lines = enumerate(SOURCE.read_text(encoding="utf-8").splitlines(), 1)
    return {(kind, number) for number, line in lines for kind in line.partition(f"; // {how} ")[2].split()}
