"""The recorder's own questions, with arguments that are at the edge of what the real runtime takes."""

import re

import pytest

from support import container
from support.dotnet import RELEASES

LONG_NAME = "F" * 1000
PROGRAM = f"""using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

static class Edges
{{
    static readonly int {LONG_NAME} = Environment.ProcessId;
    static int slot;

    static Edges() {{ }}
    [MethodImpl(MethodImplOptions.NoInlining)] static bool Read() => {LONG_NAME} > 0;
    [MethodImpl(MethodImplOptions.NoInlining)] static ref int Slot() => ref slot;
    [MethodImpl(MethodImplOptions.NoInlining)] static Type Open() => typeof(Dictionary<,>);
    [MethodImpl(MethodImplOptions.NoInlining)] static B Second<A, B>(A a, B b) => b;
    static void Main() => Console.WriteLine($"{{++Slot()}} {{Open().Name}} {{Read()}} {{Second(1, 2L)}}");
}}"""


@pytest.mark.parametrize("major", ["10", *RELEASES])
def test_long_field_names_by_refs_and_type_variables(jitrr, mcs, csharp, other_runtime, tmp_path, major):
    runtime = other_runtime(major) if major in RELEASES else None
    program, path = csharp(PROGRAM, name="Edges", runtime=runtime), tmp_path / "edges.mch"
    words = ("--assembly", "Edges", "-o", path, "--", *program.command)
    assert jitrr("collect", *words, env={"DOTNET_TieredCompilation": 0}).stdout == "1 Dictionary`2 True 2\n"
    notes = {context.name.split("(")[0]: context.notes for context in container.read(path)}
    assert "System.Collections.Generic.Dictionary`2[?,?]" in notes["Edges:Open"].class_names
    assert "Edges:Second[int,long](!!0,!!1):!!1" in [each.signature for each in notes["Edges:Main"].definitions]
    assert f'"{LONG_NAME}"' in mcs("dump", path).stdout


@pytest.mark.parametrize("major", ["10", *RELEASES])
@pytest.mark.parametrize("for_bisect", [False, True])
def test_only_helpers_that_the_runtime_has_are_asked_for(
    jitrr, mcs, csharp, other_runtime, tmp_path, major, for_bisect
):
    """A Checked runtime asserts on any other, and a release one gives an address of zero for another JIT to call."""
    program = csharp(PROGRAM, name="Edges", runtime=other_runtime(major) if major in RELEASES else None)
    env = {"DOTNET_TieredCompilation": 0, "JITRR_TRIAL_RECORDS": "allowed" if for_bisect else None}
    jitrr("collect", "-o", "edges.mch", "--", *program.command, env=env, cwd=tmp_path)
    answers = re.findall(r"getHelperFtn key helper=\d+<(\w+)>, value (.*)", mcs("dump", tmp_path / "edges.mch").stdout)
    assert {helper for helper, answer in answers if "0x" not in answer} == set()
    helpers = {helper for helper, _ in answers}
    assert "ARRADDR_ST" in helpers
    assert ("DBLREM" in helpers) == for_bisect
