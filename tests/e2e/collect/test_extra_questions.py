"""The recorder's own questions, with arguments that are at the edge of what the real runtime takes."""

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
