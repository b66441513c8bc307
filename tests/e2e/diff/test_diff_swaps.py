"""One type or method in place of another is no rename while the builds have both."""

import pytest

from support.recordings import record_command

PARTS = """using System.Runtime.CompilerServices;
    namespace Parts {
        public sealed class Small { public int Value; }
        public sealed class Large { public System.Guid A, B, C, D; }
        public sealed class %(Renamed)s { public short Value; }
        public struct Narrow { public byte Value; }
        public struct Wide { public System.Guid A, B, C, D; }
        public enum %(Renamed)sKind { One }
        public static class Tools {
            public static int Quick(int n) => n + 1;
            [MethodImpl(MethodImplOptions.NoInlining)] public static int Slow(int n) => n + 2;
        }
    }"""
USER = """using Parts;
    public static class User {
        public static object Class() => new %(Class)s();
        public static object Array(int n) => new %(Struct)s[n];
        public static int Call(int n) => Tools.%(Method)s(n);
        public static object Rename() => new %(Renamed)s();
        public static object Box(int n) => (%(Renamed)sKind)n;
        static void Main() => System.GC.KeepAlive((Class(), Array(1), Call(1), Rename(), Box(1)));
    }"""
SIDES = [
    {"Class": "Small", "Struct": "Narrow", "Method": "Quick", "Renamed": "Old"},
    {"Class": "Large", "Struct": "Wide", "Method": "Slow", "Renamed": "New"},
]
SWAPPED = {("Class", "allocation", "Parts.Large"), ("Array", "allocation", "Parts.Wide[]")}


def check(jitrr, *arguments, renamed=("Parts.Old", "Parts.OldKind")):
    result = jitrr.json("diff", *arguments, "--fail-on-new", "allocation", status=2)
    sites = {
        (method["name"].split("(")[0].removeprefix("User:"), site["kind"], site.get("type"))
        for method in result["methods"]
        for site in method["new"]
    }
    assert {site for site in sites if site[0] != "Main"} == SWAPPED
    assert [each["base"] for each in result["renamed"]] == list(renamed)


@pytest.mark.parametrize("options", [(), ("--method", "User:*")], ids=["all", "chosen"])
def test_in_the_assembly(jitrr, csharp, options):
    check(jitrr, *(csharp(USER % side, PARTS % side).path for side in SIDES), *options)


def test_in_a_dependency_that_was_built_again(jitrr, csharp):
    parts = [csharp(PARTS % side, name="Parts", library=True) for side in SIDES]
    check(jitrr, *(csharp(USER % side, references=[own]).path for side, own in zip(SIDES, parts, strict=True)))


def test_in_a_dependency_that_was_not(jitrr, csharp):
    parts = csharp(PARTS % SIDES[0], name="Parts", library=True)
    check(jitrr, *(csharp(USER % (side | {"Renamed": "Old"}), references=[parts]).path for side in SIDES), renamed=())


def test_in_runs_whose_assemblies_are_at_hand(jitrr, csharp):
    apps = [csharp(USER % side, PARTS % side) for side in SIDES]
    sides = [record_command("swapped", lambda _, app=app: app.command, "--assembly", "app") for app in apps]
    check(jitrr, *sides, "--symbols", apps[0].path, "--symbols", apps[1].path)
