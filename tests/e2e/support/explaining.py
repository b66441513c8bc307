"""The programs that the tests of explain share."""

import functools

from support.dotnet import compile_csharp
from support.paths import WORKLOADS
from support.recordings import record_command

PLANTED = WORKLOADS / "explain" / "Planted.cs"
SPLIT = WORKLOADS / "explain" / "Split.cs"


def line_of(mark, source=PLANTED):
    """The number of the line that ends in this comment."""
    (number,) = (n for n, text in enumerate(source.read_text().splitlines(), 1) if text.endswith(f"// {mark}"))
    return number


@functools.cache
def planted(runtime=None, symbols="portable"):
    return compile_csharp(PLANTED, WORKLOADS / "common" / "Tiering.cs", runtime=runtime, flags=[f"-debug:{symbols}"])


def record_planted(runtime=None, tiered=False):
    options = ("--method", "Cases:Guarded") if tiered else ("--all-methods", "--assembly", "Planted")
    return record_command("planted", lambda _: planted(runtime).command, *options)


def split():
    return compile_csharp(SPLIT, flags=["-debug:portable"])


def record_split(*seconds):
    options = ("--sample", "--assembly", "Split")
    return record_command(
        "split", lambda _: [*split().command, *seconds], *options, env={"DOTNET_TieredCompilation": 0}
    )


def by_name(explained):
    """The methods of explain's JSON by their own names, such as "Box"."""
    return {method["name"].split(":")[1].split("(")[0]: method for method in explained["methods"]}


def allocates_often(method):
    sites = method["allocations"] + method["reached_allocations"]
    return any(site["how_often"] in ("every_call", "in_loop") for site in sites)
