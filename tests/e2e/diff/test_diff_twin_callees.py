"""The JIT spells an enum as its underlying type, so two callees can have one name."""

import re

import pytest

from support.nuget import PACKAGES

ENV = {"NUGET_PACKAGES": PACKAGES}
SOURCE = """using System.Runtime.CompilerServices;
    public enum Color { Red }
    public class Box<T> { public virtual int Size() => 1; }
    public static class Twins {
        [MethodImpl(MethodImplOptions.NoInlining)] public static int Pick<T>() => typeof(T).Name.Length;
        public static int Direct() => Pick<FIRST>() * 3 + Pick<SECOND>();
        public static int Virtual(Box<int> a, Box<Color> b) {
            int first = a.Size();
            return first * 3 + b.Size();
        }
    }"""


@pytest.mark.parametrize("target", [[], pytest.param(["--target", "linux-arm64"], marks=pytest.mark.slow)])
def test_each_call_has_its_own_callee(jitrr, csharp, tmp_path, target):
    for side, (first, second) in {"a": ("int", "Color"), "b": ("Color", "int")}.items():
        library = csharp(SOURCE.replace("FIRST", first).replace("SECOND", second), library=True)
        jitrr("compile", *target, "-o", tmp_path / f"{side}.mch", library.path, env=ENV)
    result = jitrr.json("diff", tmp_path / "a.mch", tmp_path / "b.mch", "-o", tmp_path / "report", env=ENV, status=2)
    assert [method["name"] for method in result["methods"]] == ["Twins:Direct():int"]
    [listing] = [path.read_text() for path in (tmp_path / "report" / "base").glob("*.dasm")]
    assert re.findall(r"(?:call|blr) .*Pick\[(\w+)\]", listing) == ["int", "Color"]


def test_each_virtual_call_has_its_own_callee(jitrr, csharp, tmp_path):
    source = SOURCE.replace("FIRST", "int").replace("SECOND", "int")
    sides = [csharp(text, library=True).path for text in (source, source.replace("first * 3", "first * 5"))]
    jitrr("diff", *sides, "-o", tmp_path / "report", status=2)
    [listing] = [path.read_text() for path in (tmp_path / "report" / "base").glob("*.dasm")]
    assert re.findall(r"call .*Box`1\[(\w+)\]", listing) == ["int", "Color"]
