"""The gate's verdict on everyday statements, against what they allocate when they run."""

import re

import pytest

from support.collecting import fetched_runtimes
from support.dotnet import compile_csharp
from support.downloads import other_runtime
from support.explaining import allocates_often
from support.paths import WORKLOADS
from support.programs import run

FOLDER = WORKLOADS / "statements"
# Each is a class in a file of its name: {name: (the least share found, the greatest share of alarms)}.
# No rule was made to fit Further, so it shows how the rules do on code that is new to them.
SETS = {"Everyday": (0.95, 0.02), "Further": (0.9, 0.05)}
STATEMENT = re.compile(r"^( +public static )(?:async )?((.+?) \w+\(.*?\)) (?:=>|\{).*$", re.MULTILINE)
# A lambda, a local function or a state machine has its statement's name in angle brackets.
OWNER = re.compile(r"[^(]*?<(\w+)>|\w+:(\w+)\(")
NEARLY_EVERY_CALL = 0.95


def without_bodies(source):
    return STATEMENT.sub(lambda line: line[1] + line[2] + (" { }" if line[3] == "void" else " => default;"), source)


def source_of(statements):
    return FOLDER / f"{statements}.cs"


def build(*sets):
    """The runner, and a library of the classes without and with their bodies. One build serves every runtime."""
    for_8 = {"runtime": other_runtime("8")}
    toolkit = compile_csharp(FOLDER / "Toolkit.cs", FOLDER / "Parts.cs", library=True, **for_8)
    runner = compile_csharp(FOLDER / "Runner.cs", FOLDER / "Inputs.cs", references=[toolkit], **for_8)
    sources = list(map(source_of, sets))
    base, diff = (
        compile_csharp(*side, name="L", library=True, references=[toolkit], flags=["-debug:portable"], **for_8).path
        for side in ([without_bodies(each.read_text(encoding="utf-8")) for each in sources], sources)
    )
    return runner.path, base, diff


def measure(runtime, runner, library, statements):
    """{name: the share of its calls that allocate}"""
    command = (runtime.host, "exec", "--fx-version", runtime.version, runner, library, statements)
    output = run(*command, env={"DOTNET_TieredCompilation": 0, "DOTNET_ReadyToRun": 0}).stdout
    return {name: float(share) for name, share in map(str.split, output.splitlines())}


def statements_of(names, statements):
    owners = [OWNER.match(name) for name in names if name.startswith((f"{statements}:", f"{statements}+"))]
    return {owner[1] or owner[2] for owner in owners if owner}


def flagged(result, statements):
    def fails(site):
        return site["kind"] == "allocation" and site.get("how_often", "every_call") in ("every_call", "in_loop")

    return statements_of([method["name"] for method in result["methods"] if any(map(fails, method["new"]))], statements)


def hold_to_its_shares(statements, shares, found):
    assert len(shares) == len(STATEMENT.findall(source_of(statements).read_text(encoding="utf-8")))
    allocating = {name for name, share in shares.items() if share >= NEARLY_EVERY_CALL}
    others = shares.keys() - allocating
    missed, alarms = sorted(allocating - found), sorted(others & found)
    score = (
        f"{statements}: found {len(allocating & found)} of {len(allocating)} that allocate, "
        f"with alarms on {len(alarms)} of the other {len(others)}\n"
        f"missed: {' '.join(missed)}\nalarms: {' '.join(alarms)}"
    )
    print(score)
    least_found, most_alarms = SETS[statements]
    assert len(allocating & found) >= least_found * len(allocating), score
    assert len(alarms) <= most_alarms * len(others), score


@pytest.mark.slow
@pytest.mark.parametrize("major", ["8", "9", "10", "11"])
def test_the_gate_flags_the_statements_that_allocate(jitrr, runtime, major):
    runtime = runtime if major == runtime.major else other_runtime(major)
    runner, base, diff = build(*SETS)
    options, env = ("--runtime", runtime.version), fetched_runtimes(runtime.version)
    result = jitrr.json("diff", base, diff, *options, "--fail-on-new", "allocation", env=env, status=2)
    violations = jitrr.json("check", diff, *options, "--forbid", "allocation", env=env, status=2)["violations"]
    for statements in SETS:
        found = flagged(result, statements)
        hold_to_its_shares(statements, measure(runtime, runner, diff, statements), found)
        assert statements_of([site["name"] for site in violations], statements) == found


@pytest.mark.slow
def test_on_another_framework_a_call_counts_if_it_begins_to_allocate(jitrr, tmp_path):
    runner, _, library = build("Everyday")
    old, new = other_runtime("8"), other_runtime("11")
    before, after = (measure(each, runner, library, "Everyday") for each in (old, new))
    cured = {name for name in before if before[name] >= NEARLY_EVERY_CALL > after[name]}
    assert cured and not any(after[name] >= NEARLY_EVERY_CALL > before[name] for name in before)

    env = fetched_runtimes(old.version, new.version)
    runtimes = ("--base-runtime", old.version, "--diff-runtime", new.version)
    jitrr("diff", *runtimes, library, "--fail-on-new", "allocation", "-o", tmp_path, "--keep-recordings", env=env)
    backwards = jitrr.json("diff", tmp_path / "diff.mch", tmp_path / "base.mch", env=env, status=2)
    explained = jitrr.json("explain", "--method", "Everyday*", tmp_path / "base.mch", env=env)["methods"]
    seen = cured & statements_of([method["name"] for method in explained if allocates_often(method)], "Everyday")
    assert len(seen) > len(cured) / 2 and seen <= flagged(backwards, "Everyday")


WITHOUT_CORE_LIBRARY = """using System.Runtime.CompilerServices;
public static class Copying {
    [MethodImpl(MethodImplOptions.NoOptimization)]
    public static object Copy(System.Collections.Generic.IEnumerable<int> all, ref int count) {
        count += %d;
        return System.Linq.Enumerable.ToArray(all);
    }
}"""


def test_another_framework_is_known_where_no_method_names_the_core_library(jitrr):
    old, new = other_runtime("8"), other_runtime("11")
    sides = [compile_csharp(WITHOUT_CORE_LIBRARY % step, library=True, runtime=old).path for step in (2, 3)]
    runtimes = ("--base-runtime", old.version, "--diff-runtime", new.version)
    env = fetched_runtimes(old.version, new.version)
    assert jitrr.json("diff", *runtimes, *sides, "--fail-on-new", "allocation", env=env)["different"] == 1
