"""The hash by which a method that could not be compiled is known to have changed."""

import re

# In «this|that», the first build has this, and the second has that.
SOURCE = """using System; using System.Collections.Generic; using System.Runtime.CompilerServices;
    «|class Earlier { object Field = new Queue<Earlier>(); }»
    class First { } class Second { }
    class Lacking {
        «|object Before(int n) => new object[] { "other", (Func<int>)(() => n), (Action)Console.Beep };»
        object Same(Absent absent, int n) => new object[] {
            absent.Field, "text", new First(), new List<Second>(), (Func<int>)(() => n), (Action)GC.Collect };
        object SameCounts(Absent absent, int b, int c, int d, int e, int f, int g, int h) =>
            absent.Field ?? SameCounts(absent, b, c, d, e, f, g, h) ?? typeof(Func<%(types)s>);
        object SameLocals(Absent absent) { First %(locals)s; return absent.Field; }
        object SameCatch(Absent absent) { try { return absent.Field; } catch (TimeoutException) { return null; } }
        static void Fill(out First first) => first = null;

        object Class(Absent absent) => absent.Field ?? new «First|Second»();
        object Argument(Absent absent) => absent.Field ?? Array.Empty<«First|Second»>();
        int Number(Absent absent) => absent.Field == null ? 1 : «20|21»;
        object Text(Absent absent) => absent.Field ?? "«one|two»";
        object Parameter(Absent absent, «int|long» n) => absent.Field;
        [MethodImpl(MethodImplOptions.«NoInlining|NoOptimization»)] object Attribute(Absent absent) => absent.Field;
        object Catch(Absent absent) {
            try { return absent.Field; } catch («FormatException|OverflowException») { return null; } }
        object LongCatch(Absent absent) {
            try { %(long)s return absent.Field; } catch («FormatException|OverflowException») { return null; } }
        void Guarded(Absent absent) {
            «GC.Collect(); try {|try { GC.Collect();» absent.Field = null; } finally { GC.Collect(); } }
        object Local(Absent absent) {
            return absent.Field ?? Step«1|2»(); static object Step1() => 1; static object Step2() => 2; }
    }"""
LONG_PARTS = {
    # In a signature, 17 and 18 are also the codes before a token.
    "types": ",".join(["First"] * 17),
    "locals": ",".join(f"v{i}" for i in range(18)) + "".join(f"; Fill(out v{i})" for i in range(18)),
    "long": "GC.Collect();" * 60,
}


def test_it_follows_the_method_and_not_its_neighbours(jitrr, csharp, tmp_path):
    absent = csharp("public class Absent { public object Field; }", name="Absent", library=True)

    def hashes(choice):
        source = re.sub(r"«(.*?)\|(.*?)»", choice, SOURCE % LONG_PARTS)
        library = csharp(source, name="Lacking", library=True, absent=[absent])
        skipped = jitrr.json("compile", "-o", tmp_path / "out.mch", library.path)["skipped"]
        return {method["name"].split(":")[1]: method["il_hash"] for method in skipped}

    before, after = hashes(r"\1"), hashes(r"\2")
    assert len(before) == 14
    assert {name: before[name] == after[name] for name in before} == {name: "Same" in name for name in before}
