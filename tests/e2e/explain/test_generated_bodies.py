"""A method's name in the source finds what the compiler made of it."""

import re

import pytest

SOURCE = """using System; using System.Collections.Generic; using System.Threading.Tasks;
    static class Kit {
        static async Task<int> Fetch(int[] ids) { await Task.Yield(); return ids[3]; }
        static IEnumerable<int> Evens(int[] all) { foreach (int n in all) if (n % 2 == 0) yield return n; }
        static int Sum(int[] all) { Func<int, int> at = i => all[i]; return at(0) + Last(); int Last() => all[^1]; }
        static void Main() { int[] all = [1, 2, 3, 4]; Fetch(all).Wait(); _ = new List<int>(Evens(all)); Sum(all); }
    }"""
MADE_OF = {
    "Fetch": {"Kit:Fetch", "Kit+<Fetch>d:MoveNext"},
    "Evens": {"Kit:Evens", "Kit+<Evens>d:MoveNext"},
    "Sum": {"Kit:Sum", "Kit+<>c__DisplayClass:<Sum>b", "Kit+<>c__DisplayClass:<Sum>g__Last"},
}


@pytest.fixture(scope="module")
def kit(jitrr, csharp, tmp_path_factory):
    path = tmp_path_factory.mktemp("kit") / "kit.mch"
    jitrr("compile", "-o", path, csharp(SOURCE).path)
    return path


def explained(jitrr, *arguments):
    methods = jitrr.json("explain", *arguments)["methods"]
    return {re.sub(r"\(.*|[_|]*\d[\d_]*", "", method["name"]) for method in methods}


@pytest.mark.parametrize("name", MADE_OF)
def test_in_a_collection(jitrr, kit, name):
    assert explained(jitrr, "--method", f"Kit:{name}", kit) == MADE_OF[name]


def test_as_an_inlinee(jitrr, kit):
    assert explained(jitrr, "--inlinee", "Kit:Last", kit) == {"Kit:Sum"}


def test_in_a_running_program(jitrr, csharp, tmp_path):
    path = tmp_path / "run.mch"
    jitrr("collect", "--method", "Kit:Fetch", "--method", "Sum", "-o", path, "--", *csharp(SOURCE).command)
    assert explained(jitrr, "--method", "*", path) == MADE_OF["Fetch"] | MADE_OF["Sum"]


def test_an_allow_list_still_names_one_method(jitrr, csharp, tmp_path):
    allowed, path = tmp_path / "allowed.txt", tmp_path / "run.mch"
    allowed.write_text("Kit:Fetch(int[]):System.Threading.Tasks.Task`1[int]\n")
    jitrr(
        "collect",
        "--all-methods",
        "--allow",
        allowed,
        "--method",
        "Kit:Fetch",
        "-o",
        path,
        "--",
        *csharp(SOURCE).command,
    )
    assert explained(jitrr, "--method", "*", "--tier", "optimized", path) == {"Kit:Fetch"}
