"""A method's code depends on nothing else that compile met."""

import re

import pytest

from support import nuget
from support.collecting import fetched_runtimes
from support.paths import WORKLOADS

SOURCE = WORKLOADS / "compile" / "Neighbours.cs"
VERSIONS = [None, "8.0.0", "8.0.34", "9.0.4", "9.0.23", "10.0.0", "11.0.0"]


def listings(jitrr, path, *words, version=None, status=0):
    env = fetched_runtimes(version) if version else {}
    jitrr("compile", "-o", path, *(["--runtime", version] if version else []), *words, env=env, status=status)
    text = jitrr("disasm", "--diffable", path, env=env, status=None).stdout
    return {part.split("\n")[0]: part.strip() for part in text.split("; Assembly listing for method ")[1:]}


@pytest.mark.parametrize("version", VERSIONS)
def test_neighbours_and_their_failures_change_no_code(jitrr, csharp, other_runtime, tmp_path, version):
    options = {"library": True, "runtime": other_runtime("8")}
    absent = csharp("public class Absent { }", name="Absent", **options)
    alone = listings(jitrr, tmp_path / "alone.mch", csharp(SOURCE, **options).path, version=version)
    crowded = csharp(SOURCE, flags=["-d:NEIGHBOURS"], absent=[absent], **options)
    among = listings(jitrr, tmp_path / "among.mch", crowded.path, version=version)
    assert len(alone) == 13
    assert {name: among[name] for name in alone} == alone
    # The driver has used this class, whose field would otherwise be a constant.
    (encoding,) = (code for name, code in alone.items() if name.startswith("Kept:Encoding"))
    assert re.search("call +.?CORINFO_HELP_.*STATIC_BASE", encoding)


@pytest.mark.slow
def test_a_real_library_keeps_its_code_after_a_restart_and_under_a_filter(jitrr, faulty_jit, tmp_path):
    library = nuget.package("Newtonsoft.Json", "13.0.3") / "lib" / "net6.0" / "Newtonsoft.Json.dll"
    chosen = ("--method", "Newtonsoft.Json.Utilities.*", library)
    whole = listings(jitrr, tmp_path / "whole.mch", library)
    jit = faulty_jit(action="segv", method="Newtonsoft.Json.JsonWriterException:Create")
    restarted = listings(jitrr, tmp_path / "restarted.mch", "--jit", jit, *chosen, status=1)
    assert len(restarted) > 500
    assert [name for name, code in restarted.items() if whole[name] != code] == []
