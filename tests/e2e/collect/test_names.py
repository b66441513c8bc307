"""Recorded names against those that the live JIT prints."""

import re

import pytest

from support import container
from support.listings import listings_by_title
from support.paths import WORKLOADS
from support.programs import run

SOURCES = WORKLOADS / "names"


@pytest.fixture(scope="module")
def signatures(csharp):
    return csharp(SOURCES / "Signatures.cs", references=[csharp(SOURCES / "Shapes.cs", library=True)])


def recorded_names(path):
    return {context.name for context in container.read(path)}


def test_awkward_signatures_are_spelled_as_in_live_listings(jitrr, signatures, tmp_path):
    options = {"DOTNET_JitDisasm": "*", "DOTNET_JitDisasmDiffable": "1", "DOTNET_JitStdOutFile": tmp_path / "live.txt"}
    jitrr("collect", "--all-methods", "-o", tmp_path / "all.mch", "--", *signatures.command, env=options)
    live = listings_by_title((tmp_path / "live.txt").read_text(encoding="utf-8"))
    names = recorded_names(tmp_path / "all.mch")
    assert names == {title.rpartition(" (")[0] for title in live}
    assert "Plain:Enums(uint,byte,short,sbyte,int,System.Nullable`1[uint]):ulong" in names

    replayed = listings_by_title(jitrr("disasm", "--diffable", "--assembly", "Signatures", tmp_path / "all.mch").stdout)
    assert len(replayed) > 50
    assert replayed == {title: live[title] for title in replayed}


@pytest.mark.slow
def test_the_compilers_names_are_those_of_the_jits_summary(jitrr, csc_command, tmp_path):
    summary = tmp_path / "summary.txt"
    options = {"DOTNET_ReadyToRun": "0", "DOTNET_JitDisasmSummary": "1", "DOTNET_JitStdOutFile": summary}
    jitrr("collect", "--thin", "-o", tmp_path / "csc.mch", "--", *csc_command, env=options)
    printed = set(re.findall(r"JIT compiled (.*\)) \[", summary.read_text(encoding="utf-8")))
    # The summary leaves off results. Either side may have a last compile that the exit cut short.
    spelled = {name[: name.rindex(")") + 1] for name in recorded_names(tmp_path / "csc.mch")}
    assert len(printed) > 10_000
    assert len(printed ^ spelled) <= 1, printed ^ spelled


def test_naming_loads_no_assembly(jitrr, signatures, tmp_path):
    loaded = run(*signatures.command).stdout
    assert "Shapes" not in loaded
    assert jitrr("collect", "-o", tmp_path / "out.mch", "--", *signatures.command).stdout == loaded
    # The enums are nonetheless told from structs.
    callee = "Callers:TakesOnly(System.Collections.Generic.List`1[ulong],Shapes.Point[],"
    callee += "System.Collections.Generic.List`1[int])"
    assert callee in jitrr("disasm", "--method", "Callers:WithoutLoading", tmp_path / "out.mch").stdout


def test_assemblies_that_take_each_others_place_keep_their_names(jitrr, csharp, tmp_path):
    absent = csharp(WORKLOADS / "libraries" / "Absent.cs", library=True)
    source = """
        using System.Runtime.CompilerServices;
        TYPE
        public static class Plugin00
        {
            public static void Run(bool really) { Take(default); if (really) Never(null); }
            [MethodImpl(MethodImplOptions.NoInlining)] static void Take(Type00 value) { }
            [MethodImpl(MethodImplOptions.NoInlining)] static void Never(Absent.Widget widget) { }
        }
    """
    sources = [source.replace("TYPE", text) for text in ("struct Type00 { }", "enum Type00 : long { }")]
    images = [csharp(text, name="Plugin", library=True, absent=[absent]).path.read_bytes() for text in sources]
    paths, expected = [], set()
    for number in range(40):
        is_enum, digits = number % 3 == 2, f"{number:02}"
        image = images[is_enum].replace(b"Type00", f"Type{digits}".encode())
        paths.append(tmp_path / f"{digits}.dll")
        paths[-1].write_bytes(image.replace(b"Plugin00", f"Plugin{digits}".encode()))
        expected.add(f"Plugin{digits}:Take({'long' if is_enum else f'Type{digits}'})")

    output = tmp_path / "out.mch"
    # The runtime reuses addresses once its first reserve is gone, which is a percentage of this limit of 1 TiB.
    command = ["prlimit", f"--as={2**40}", *csharp(SOURCES / "Reloader.cs").command, *paths]
    assert jitrr("collect", "-o", output, "--", *command, env={"DOTNET_InitialExecMemoryPercent": "0"}).stdout == ""
    takes = [context for context in container.read(output) if ":Take(" in context.name]
    assert {context.name for context in takes} == expected
    assert set(re.findall(r"Plugin..:Take\(.*\)", jitrr("disasm", "--method", "*:Run", output).stdout)) == expected
    handles = {bytes(context.notes.sections[container.NOTE_METHOD_NAMES][:8]) for context in takes}
    assert len(handles) < len(expected), "no handle was reused"
