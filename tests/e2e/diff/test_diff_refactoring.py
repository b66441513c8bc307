"""jitrr diff pairs what was renamed or moved, and only that."""

import re

import pytest

from support import refactoring
from support.paths import WORKLOADS
from support.recordings import record_command

SOURCE = WORKLOADS / "diff" / "Refactored.cs"
SYMBOLS = "-debug:portable"
RUN = """using System; using System.Runtime.CompilerServices;
    sealed class %(Node)s { public int Value; }
    static class App {
        static object kept;
        [MethodImpl(MethodImplOptions.NoInlining)] static object %(Make)s(int n) => new %(Node)s { Value = n };
        static int Left(int n) => n + 1;
        static int Right(int n) => n + 1;
        static int Parse(int n) => n;
        static int Parse(int n, bool strict) => new int[n].Length;
        static void TakeLeft() => kept = Left(1) + Parse(1);
        static void TakeRight() => kept = Parse(1, true) * Right(1);
        static void Main(string[] words) { kept = %(Make)s(1); if (words.Length > 0) TakeLeft(); else TakeRight(); }
    }"""
LAMBDAS = """static class App {
        %s
        static void Main(string[] words) {
            System.Func<int, int>[] all = [%s];
            foreach (var each in all) each(1);
            for (int round = 0; round < 12; round++) {
                foreach (char hot in words[0]) for (int i = 0; i < 210; i++) all[hot - '0'](i);
                System.Threading.Thread.Sleep(100);
            }
        }
    }"""


@pytest.fixture(scope="module")
def refactored(jitrr, csharp):
    sides = [csharp(SOURCE, library=True, flags=[SYMBOLS, *more]).path for more in ([], ["-define:AFTER"])]
    return jitrr.with_json("diff", *sides, "--fail-on-new", "allocation", status=2)


def short(name):
    """Without parameters, and without what a compiler adds."""
    return re.sub(r"<\w+>F\w{64}__|[|_]\d.*|\(.*", "", name)


def renames(result):
    return {(short(each["base"]), short(each["diff"])) for each in result["renamed"]}


def new_sites(result, leaving_out=()):
    return [site for method in result["methods"] if short(method["name"]) not in leaving_out for site in method["new"]]


def test_only_what_costs_more_is_new(refactored):
    marked = {number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if line.endswith("// new")}
    sites = new_sites(refactored.json, leaving_out=["Methods:LoadAsync"])
    assert {site["line"] for site in sites if site["kind"] == "allocation"} == marked
    assert {site["line"] for site in sites} == marked


def test_the_reports_say_what_was_taken_for_a_rename(refactored):
    assert renames(refactored.json) == {
        ("Acme.Text", "Acme.Tools.Text"),
        ("Cell`1", "Slot`1"),
        ("Color", "Colour"),
        ("Mode", "Manner"),
        ("Methods:Scale", "Elsewhere:Scale"),
        ("IReader", "ISource"),
        ("Local", "Local"),
        ("Node", "Item"),
        ("Methods+<>c:<Lambda>b_", "Methods:<Lambda>g__Make"),
        ("Methods:AddParameter", "Methods:AddParameter"),
        ("Methods:Capture", "Elsewhere:Capture"),
        ("Methods:Digest", "Methods:Mix"),
        ("Methods:Load", "Methods:LoadAsync"),
        ("Methods:Overload", "Methods:Overload"),
        ("Methods:Parse", "Methods:Parse"),
        ("Methods:Third", "Elsewhere:Pick"),
        ("Methods:Values", "Methods:Numbers"),
        ("Methods:Wait", "Methods:Await"),
    }
    assert {"base": "Methods:Overload(int):int", "diff": "Methods:Overload(int,bool):int"} in refactored.json["renamed"]
    assert "Taken for renames\n  Acme.Text is now Acme.Tools.Text\n" in refactored.stdout


def test_what_is_alike_by_chance_stays_single(refactored):
    def singles(side):
        return {short(name) if name.startswith("Methods:") else name.split(":")[0] for name in refactored.json[side]}

    assert singles("only_base") == {
        "Removed",
        "Methods:Unrelated",
        "Methods:Bytes",
        "Methods:Wrap",
        "Methods+<>c",
        "Options",
    }
    assert {short(name) for name in singles("only_diff")} == {
        "Added",
        "Options",
        "Methods:Fresh",
        "Methods:Longs",
        "Methods:Extracted",
        "Methods+<LoadAsync>d_",
    }


def test_a_run_pairs_a_rename_but_not_what_it_only_did_not_reach(jitrr, csharp):
    def record(names, *arguments):
        app = csharp(RUN % dict(zip(("Node", "Make"), names, strict=True)))
        return record_command("renamed", lambda _: [*app.command, *arguments], "--assembly", "app")

    result = jitrr.json("diff", record(("Node", "Make"), "left"), record(("Item", "Build")), "--fail-on-new", "all")
    assert renames(result) == {("Node", "Item"), ("App:Make", "App:Build")}
    assert {short(name) for name in result["only_diff"]} == {"App:TakeRight", "App:Right", "App:Parse"}


def test_sides_that_mostly_do_not_pair_fail_a_gate(jitrr, csharp):
    def library(*classes):
        bodies = {"Old": "n + {}", "New": "new int[{}].Length ^ n"}
        methods = [
            f"public static int {name}{i}(int n) => {bodies[name].format(i)};" for name in classes for i in (1, 2, 3)
        ]
        return csharp(f"static class C {{ static void Kept() {{ }} {' '.join(methods)} }}", library=True).path

    result = jitrr("diff", library("Old"), library("New"), "--fail-on-new", "allocation", status=2)
    assert result.stdout.startswith("Most methods have no counterpart, and were not compared: 3 of 4 in base")
    assert jitrr.json("diff", library(), library("New"), "--fail-on-new", "allocation")["alerts"] == []


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "share"), [(1, 0.3), (2, 0.6), (3, 1)])
def test_random_refactorings_give_no_new_site_and_hide_none(jitrr, csharp, seed, share):
    def build(library):
        return csharp(library.source(), name="Generated", library=True, flags=[SYMBOLS]).path

    base = build(refactoring.generate(seed))
    library = refactoring.refactor(refactoring.generate(seed), seed, share)
    result = jitrr.json("diff", base, build(library), "--fail-on-new", "all")
    assert new_sites(result) == []
    moved = [[name.split("(")[0].split(":") for name in each.values()] for each in result["renamed"]]
    methods = [(base[-1], diff[-1]) for base, diff in moved if base[-1].startswith("Method")]
    assert len(methods) > 15 and all(library.name(old) == new for old, new in methods)

    for method in [method for method in library.methods if method.key in library.names][:6]:
        method.is_planted = True
    lines = {number for number, line in enumerate(library.source().splitlines(), 1) if line == refactoring.PLANTED}
    sites = new_sites(jitrr.json("diff", base, build(library), "--fail-on-new", "allocation", status=2))
    allocations = [site for site in sites if site["kind"] == "allocation"]
    assert {site["type"] for site in allocations} == {"System.Guid[]"}
    assert len(lines) == 6 and lines <= {site.get("line") for site in allocations}


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "share"), [(1, 0.3), (2, 0.3), (4, 0), (6, 0.3)])
def test_neither_does_code_that_is_extracted_or_inlined_by_hand(jitrr, csharp, seed, share):
    base = refactoring.extract(refactoring.generate(seed), seed + 10)
    diff = refactoring.extract(refactoring.generate(seed), seed + 20)
    sides = [base, refactoring.refactor(diff, seed, share) if share else diff]
    paths = [csharp(side.source(), name="Generated", library=True, flags=[SYMBOLS]).path for side in sides]
    result = jitrr.json("diff", *paths, "--fail-on-new", "all")
    assert new_sites(result) == [] and min(len(result["only_base"]), len(result["only_diff"])) > 20


def changed_lambdas(result):
    assert all(">b__" in method["name"] for method in result["methods"])
    return [([cause["kind"] for cause in method["causes"]], method["new"]) for method in result["methods"]]


def lambda_library(csharp, members):
    source = f"using F = System.Func<int, object>; public static class L {{ {members} }}"
    return csharp(source, name="L", library=True).path


@pytest.mark.parametrize(
    "members",
    [
        "public static F[] Both() => [x => %s, x => %s];",
        "public static F Scopes(int n) { if (n > 0) { int a = n + 1; return x => x == a ? null : %s; }"
        " else { int a = n + 2; return x => x == a ? null : %s; } }",
        "public static F Over(int n) => x => %s; public static F Over(long n) => x => %s;",
        "public static F Over(int n) => x => x == n ? null : %s;"
        " public static F Over(int n, bool b) => x => x == n ? null : %s;",
    ],
    ids=["one scope", "two scopes", "overloads", "capturing overloads"],
)
def test_lambdas_that_change_places_differ_and_have_no_new_site(jitrr, csharp, members):
    bodies = ("new byte[x]", '"text"')
    builds = [lambda_library(csharp, members % order) for order in (bodies, bodies[::-1])]
    assert changed_lambdas(jitrr.json("diff", *builds, status=2)) == [(["il"], [])] * 2


def test_the_lambdas_of_reordered_overloads_keep_their_places(jitrr, csharp):
    overloads = [
        "public static F[] Over(int n) => [x => x + 1, x => null, x => new byte[x], x => (F)(y => y * 3)];",
        "public static F[] Over(long n) => [x => null, x => x + 1, x => x * 5, x => (F)(y => new long[y])];",
    ]
    builds = [lambda_library(csharp, " ".join(order)) for order in (overloads, overloads[::-1])]
    assert jitrr.json("diff", *builds)["methods"] == []


def run_lambdas(csharp, lambdas, hot, unused=""):
    app = csharp(LAMBDAS % (unused, ", ".join(lambdas)))
    return record_command("lambdas", lambda _: [*app.command, hot], "--assembly", "app")


@pytest.mark.parametrize("hot", [("01", "01"), ("0", "1")], ids=["both hot", "one hot"])
def test_a_swap_in_a_run_does_not_pass_for_its_profile(jitrr, csharp, hot):
    lambdas = ["x => x % 7 == 0 ? x * 11 : x / 3", "x => x % 3 == 0 ? x * 9 : x / 5 + 1"]
    runs = run_lambdas(csharp, lambdas, hot[0]), run_lambdas(csharp, lambdas[::-1], hot[1])
    result = jitrr.json("diff", *runs, "--method", "*b__*", status=2)
    assert changed_lambdas(result) == [(["il"], [])] * 2 and result["profile_only"] == 0


@pytest.mark.parametrize("unused", ["", "static void Unused() { }"], ids=["one build", "two builds"])
def test_equal_lambdas_of_which_another_is_hot_keep_their_places(jitrr, csharp, unused):
    lambdas = ["x => x * 7 + 1"] * 2
    runs = run_lambdas(csharp, lambdas, "0"), run_lambdas(csharp, lambdas, "1", unused)
    assert jitrr.json("diff", *runs, "--method", "*b__*")["methods"] == []
