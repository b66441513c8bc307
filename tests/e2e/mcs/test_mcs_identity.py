"""Identities across runs, and what each rule of dedup keeps."""

import re
from collections import defaultdict

import pytest

from support import container
from support.paths import WORKLOADS
from support.steady import long_uptime

PACKET_PROFILE = 187

# The argument decides which class the profile shows, and so which one Tier1 inlines. The twins share their IL.
PROFILED_PROGRAM = """
using System.Linq;
using System.Runtime.CompilerServices;

interface IStep { int Next(int value); }
sealed class Add : IStep { public int Next(int value) => value + 7; }
sealed class Scale : IStep { public int Next(int value) => value * 31; }

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Walk(IStep[] steps)
    {
        int value = 1;
        foreach (IStep step in steps)
            value = step.Next(value);
        return value;
    }

    static int FirstTwin() => 5;
    static int SecondTwin() => 5;

    static void Main(string[] args)
    {
        IStep[] steps = Enumerable.Repeat<IStep>(args[0] == "add" ? new Add() : new Scale(), 50).ToArray();
        int start = FirstTwin() + SecondTwin();
        System.Console.WriteLine(Tiering.RunUntilOptimized(() => start + Walk(steps), nameof(Walk)));
    }
}
"""

ALIGNMENT_PROGRAM = """
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

static unsafe class Program
{
    static readonly long Buffer =
        (long)NativeMemory.AlignedAlloc(128, 64) + int.Parse(System.Environment.GetCommandLineArgs()[1]);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Folded(int value) => (Buffer & 63) == 0 ? value * value * value : value + 1;

    static void Main() => System.Console.WriteLine(Buffer != 0 ? Folded(3) : 0);
}
"""

# Through the local, the test is folded only after both calls were looked at.
LATE_CHOICE_PROGRAM = """
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

static unsafe class Program
{
    static readonly long Buffer =
        (long)NativeMemory.AlignedAlloc(128, 64) + int.Parse(System.Environment.GetCommandLineArgs()[1]);

    [MethodImpl(MethodImplOptions.NoInlining)] static int Aligned() => 1;
    [MethodImpl(MethodImplOptions.NoInlining)] static int Unaligned() => 2;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Chosen()
    {
        long address = Buffer;
        address += address;
        return 1 + ((address & 127) == 0 ? Aligned() : Unaligned());
    }

    static void Main() => System.Console.WriteLine(Buffer != 0 ? Chosen() : 0);
}
"""


@pytest.fixture(scope="module")
def profiled_runs(jitrr, csharp, tmp_path_factory):
    program = csharp(PROFILED_PROGRAM, WORKLOADS / "common" / "Tiering.cs", name="profiled")
    folder = tmp_path_factory.mktemp("runs")
    for step in ("add", "scale"):
        jitrr("collect", "-o", folder / f"{step}.mch", "--", *program.command, step, env=long_uptime())
    return folder


def named(path, prefix, tier):
    return [context for context in container.read(path) if context.name.startswith(prefix) and context.tier == tier]


def listings(jitrr, path):
    """The diffable listing of each context, without the comments that describe its profile."""
    pieces = jitrr("disasm", "--diffable", path).stdout.split("; Assembly listing for method ")[1:]
    assert len(pieces) == len(container.read(path))
    return [re.sub(r"^\s*(;.*)?\n", "", piece, flags=re.MULTILINE) for piece in pieces]


@pytest.mark.slow
def test_two_runs_of_one_program_merge_into_little_more_than_one(jitrr, mcs, recording, csc_command, tmp_path):
    runs = [recording("csc", all_methods=True).path, tmp_path / "second.mch"]
    jitrr("collect", "--all-methods", "--thin", "-o", runs[1], "--", *csc_command)
    mcs("merge", tmp_path / "both.mch", *runs, "-dedup", "-thin")
    first, second, both = (
        [line.split(maxsplit=2)[2] for line in mcs("hash", path).stdout.splitlines()]
        for path in (*runs, tmp_path / "both.mch")
    )
    assert len(first) > 10_000
    assert len(both) <= 1.03 * min(len(first), len(second))
    assert set(both) == set(first) | set(second)


def test_dedup_never_merges_contexts_whose_code_differs(jitrr, mcs, profiled_runs, tmp_path):
    mcs("merge", tmp_path / "all.mch", profiled_runs)
    mcs("merge", tmp_path / "unique.mch", profiled_runs, "-dedup")
    everything = container.read(tmp_path / "all.mch")
    code_by_identity = defaultdict(set)
    for context, listing in zip(everything, listings(jitrr, tmp_path / "all.mch"), strict=True):
        code_by_identity[context.notes.identity].add(listing)

    assert len(code_by_identity) < len(everything)
    assert [code for code in code_by_identity.values() if len(code) > 1] == []
    kept = [context.notes.identity for context in container.read(tmp_path / "unique.mch")]
    assert kept == list(code_by_identity)
    walks = named(tmp_path / "unique.mch", "Program:Walk(", "Tier1")
    assert len(set.union(*(code_by_identity[context.notes.identity] for context in walks))) == 2


@pytest.mark.parametrize("command", ["merge out.mch {} -loose", "removeDup -loose {} out.mch"])
def test_loose_keeps_one_context_for_each_method_il_and_tier(mcs, profiled_runs, tmp_path, command):
    mcs(*(word.format(profiled_runs) for word in command.split()), cwd=tmp_path)
    firsts = {}
    for path in sorted(profiled_runs.glob("*.mch")):
        for context in container.read(path):
            firsts.setdefault((context.assembly, context.name, context.notes.il_hash, context.tier), context)
    assert container.read(tmp_path / "out.mch") == list(firsts.values())
    assert len(named(tmp_path / "out.mch", "Program:Walk(", "Tier1")) == 1


@pytest.mark.parametrize(("options", "kept"), [((), 2), (("-loose",), 2), (("-legacy",), 1)])
def test_only_legacy_takes_two_methods_with_one_il_for_one(mcs, profiled_runs, tmp_path, options, kept):
    mcs("copy", "--method", "Program:*Twin", profiled_runs, tmp_path / "twins.mch")
    assert (
        mcs("-removeDup", *options, tmp_path / "twins.mch", tmp_path / "out.mch").stdout == f"Loaded 4, Saved {kept}\n"
    )


def test_dedup_prefers_the_copy_with_compile_results(mcs, recording, tmp_path):
    full = recording("tiers").path
    mcs("strip", full, tmp_path / "thin.mch")
    mcs("merge", tmp_path / "out.mch", tmp_path / "thin.mch", full, "-dedup")
    assert (tmp_path / "out.mch").read_bytes() == full.read_bytes()


def test_code_that_depends_on_the_bits_of_an_address_is_kept(jitrr, mcs, csharp, tmp_path):
    command = csharp(ALIGNMENT_PROGRAM, name="alignment").command
    runs = {offset: tmp_path / f"{offset}.mch" for offset in (0, 8, 64)}
    for offset, path in runs.items():
        jitrr("collect", "--all-methods", "--method", "Program:Folded", "-o", path, "--", *command, offset)
    mcs("merge", tmp_path / "all.mch", *runs.values(), "-dedup")
    aligned, unaligned = listings(jitrr, tmp_path / "all.mch")
    assert "imul" in aligned
    assert "imul" not in unaligned


def record_each(jitrr, folder, runs, *options):
    """Records each command with its environment, and returns the paths."""
    paths = [folder / f"run{number}.mch" for number in range(len(runs))]
    for path, (command, env) in zip(paths, runs, strict=True):
        jitrr("collect", *options, "-o", path, "--", *command, env=env)
    return paths


@pytest.mark.parametrize("mode", ["--thin", "--lean"])
def test_code_of_one_size_that_differs_in_its_instructions_is_kept(jitrr, mcs, csharp, tmp_path, mode):
    command = csharp(WORKLOADS / "faults" / "same_identity_bits.cs").command
    runs = [(command, {"OFF": offset}) for offset in (0, 8, 64)]
    paths = record_each(jitrr, tmp_path, runs, mode, "--all-methods", "--method", "P:Pick")
    mcs("merge", tmp_path / "all.mch", *paths, "-dedup")
    aligned, unaligned = listings(jitrr, tmp_path / "all.mch")
    assert re.search(r"\band\b", aligned)
    assert re.search(r"\bor\b", unaligned)


@pytest.mark.parametrize("options", [(), ("--lean",)])
def test_two_builds_that_differ_in_a_callee_are_both_kept(jitrr, mcs, csharp, tmp_path, options):
    source = WORKLOADS / "faults" / "same_identity_call.cs"
    runs = [(csharp(source, flags=flags).command, None) for flags in ([], ["-define:OTHER"], [])]
    mcs("merge", tmp_path / "all.mch", *record_each(jitrr, tmp_path, runs, *options), "-dedup")
    assert len(named(tmp_path / "all.mch", "Program:<Main>$", "Tier0")) == 2


@pytest.mark.parametrize(("seed", "mode"), [(1, "--thin"), (2, "--lean")])
def test_identities_are_equal_exactly_where_the_code_is(jitrr, csharp, tmp_path, seed, mode):
    command = [*csharp(WORKLOADS / "identity" / "Twins.cs").command, seed, 300]
    options = (mode, "--method", "*:Twin", "-o", tmp_path / "all.mch")
    recipes = jitrr("collect", "--keep-duplicates", *options, "--", *command).stdout.splitlines()[1:]
    identities = [context.notes.identity for context in container.read(tmp_path / "all.mch")]
    assert len(identities) == 300
    assert len(set(zip(identities, recipes, strict=True))) == len(set(identities)) == len(set(recipes)) < 300
    assert len(set(zip(identities, listings(jitrr, tmp_path / "all.mch"), strict=True))) == len(set(identities))

    jitrr("collect", mode, "--method", "*:Twin", "-o", tmp_path / "again.mch", "--", *command)
    assert [context.notes.identity for context in container.read(tmp_path / "again.mch")] == [
        *dict.fromkeys(identities)
    ]


def test_a_callee_that_the_bits_of_an_address_choose_late_is_told_apart(jitrr, mcs, csharp, tmp_path):
    command = csharp(LATE_CHOICE_PROGRAM, name="late").command
    runs = [([*command, offset], None) for offset in (0, 8, 64)]
    paths = record_each(jitrr, tmp_path, runs, "--all-methods", "--method", "Program:Chosen")
    mcs("merge", tmp_path / "all.mch", *paths, "-dedup")
    calls = [re.findall(r"Program:(\w+)\(\)", listing)[1:] for listing in listings(jitrr, tmp_path / "all.mch")]
    assert calls == [["Aligned"], ["Unaligned"]]


def test_the_handles_in_a_precompiled_profile_do_not_keep_two_runs_apart(jitrr, workload, tmp_path):
    runs = [(workload("generics").command, {"DOTNET_TieredCompilation": 0})] * 2
    first, second = (container.read(path) for path in record_each(jitrr, tmp_path, runs))
    assert any(len(context.packets.get(PACKET_PROFILE, b"")) > 200 for context in first)
    assert [context.notes.identity for context in first] == [context.notes.identity for context in second]
