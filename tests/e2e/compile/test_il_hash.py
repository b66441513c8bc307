"""The hash by which a method that could not be compiled is known to have changed."""

SOURCE = """using System; using System.Collections.Generic;
    class First { } class Second { }
    class Lacking {
        %s
        object Same(Absent absent, int n) =>
            new object[] { absent.Field, "text", new First(), new List<Second>(), (Func<int>)(() => n) };
        object Class(Absent absent) => absent.Field ?? new %s();
        object Argument(Absent absent) => absent.Field ?? Array.Empty<%s>();
        int Number(Absent absent) => absent.Field == null ? 1 : %d;
    }"""
NEIGHBOUR = """class Inner { } int field;
    object Earlier(int n) => new object[] { "other", new Queue<Inner>(), field, (Func<int>)(() => n) };"""


def test_it_follows_the_method_and_not_its_neighbours(jitrr, csharp, tmp_path):
    absent = csharp("public class Absent { public object Field; }", name="Absent", library=True)

    def hashes(*parts):
        library = csharp(SOURCE % parts, name="Lacking", library=True, absent=[absent])
        skipped = jitrr.json("compile", "-o", tmp_path / "out.mch", library.path)["skipped"]
        return {method["name"].split(":")[1]: method["il_hash"] for method in skipped}

    before, after = hashes("", "First", "First", 20), hashes(NEIGHBOUR, "Second", "Second", 21)
    assert {name: before[name] == after[name] for name in before} == {
        "Same": True,
        "Class": False,
        "Argument": False,
        "Number": False,
    }
