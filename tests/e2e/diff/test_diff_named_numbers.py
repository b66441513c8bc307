"""jitrr diff compares what the numbers in the code stand for: another subject differs, and another address does not."""

import random
import re

import pytest

from support import cross
from support.collecting import env_variables
from support.dotnet import RELEASES, stock_runtime
from support.nuget import PACKAGES, package
from support.paths import BUILD, ROOT, SHIM, WORKLOADS
from support.programs import run

ENV = {"NUGET_PACKAGES": PACKAGES}
FOLDER = WORKLOADS / "diff"
EMULATED, PRECOMPILED = "arm64", ["linux-x64", "linux-arm64"]
PLACES = ["10", *(pytest.param(place, marks=pytest.mark.slow) for place in [*RELEASES, *PRECOMPILED, EMULATED])]
CHANGED = {
    *("Shared:Constant", "Shared:Field", "Shared:Lookup", "Changed:Literal", "Changed:LikeAMadeUpName"),
    *("Changed:LongLiteral", "Changed:Surrogate", "Changed:Thrown", "Changed:Field", "Changed:Thread"),
    *("Changed:get_Table", "Changed:get_LongTable", "Changed:TooBig", "Changed:Type", "Changed:Is", "Changed:Catch"),
}


def short_names(result):
    return {re.sub(r"`.*?\]:", ":", method["name"]).partition("(")[0] for method in result["methods"]}


@pytest.fixture(params=PLACES)
def record(request, jitrr, mcs, csharp, other_runtime, tmp_path):
    """record(source, "SYMBOL") has the source's code: on a version of .NET, from crossgen2, or in an arm64 process."""
    place = request.param

    def record(source, *symbols):
        runtime = other_runtime(place) if place in RELEASES else None
        flags = [f"-define:{symbol}" for symbol in symbols]
        program = csharp(source, FOLDER / "PrepareAll.cs", name="app", flags=flags, runtime=runtime)
        path = tmp_path / f"{len(list(tmp_path.glob('*.mch')))}.mch"
        if place != EMULATED:
            where = ["--target", place] if place in PRECOMPILED else ["--runtime", runtime.version] if runtime else []
            jitrr("compile", *where, "-o", path, program.path, env=ENV)
            return path
        package("Microsoft.NETCore.App.Crossgen2.linux-x64", stock_runtime().version)
        folder = path.with_suffix("")
        folder.mkdir()
        env = env_variables(jitrr, "-o", folder, "--shim", cross.cross_build(cross.ARM64) / SHIM.relative_to(BUILD))
        env |= {"DOTNET_TieredCompilation": 0, "DOTNET_ROOT": cross.foreign_runtime(cross.ARM64).root}
        run(*cross.emulated(cross.executable(program, cross.ARM64, path.with_suffix(".program")), env=env))
        mcs("merge", path, folder)
        return path

    record.place = place
    return record


def test_another_subject_is_a_difference_and_is_named(jitrr, record, tmp_path):
    sides = record(FOLDER / "HiddenChanges.cs"), record(FOLDER / "HiddenChanges.cs", "AFTER")
    result = jitrr.json("diff", *sides, "--assembly", "app", "-o", tmp_path / "report", env=ENV, status=2)
    assert short_names(result) == CHANGED
    listings = "".join(path.read_text() for path in (tmp_path / "report" / "diff").glob("*.dasm"))
    names = ['{"DELETE"}', '{"after!"}', "{static Fields:B}", "{static Fields:D}", ": catch System.FormatException"]
    if record.place not in PRECOMPILED:
        names += ["{table of 5 bytes: 09 09 09 04 05}", "{typeof System.Random}"]
    assert [name for name in names if name not in listings] == []


def test_another_instantiation_is_a_difference(jitrr, record):
    sides = record(FOLDER / "GenericTwins.cs"), record(FOLDER / "GenericTwins.cs", "AFTER")
    different = short_names(jitrr.json("diff", *sides, "--assembly", "app", env=ENV, status=2))
    changed = "Enums Grid Rows Kind Variable Order Partner Inner Array Is Call Interface Static Token Tokens"
    changed += " Virtual Bound InlinedToken InlinedKind InlinedGrid InlinedRows InlinedIs"
    changed += " Nested Places InlinedArgument InlinedOfClass InlinedFirst InlinedMixed Kept KeptInInlinee"
    changed += " InlinedTwice InlinedWrapped"
    if record.place in PRECOMPILED:  # crossgen2 gives no signatures for an inlinee's tokens
        different -= {f"Twins:{name}" for name in ("SameTwice", "SameWrapped", "SameMixed")}
    assert different == {f"Twins:{name}" for name in changed.split()}


def test_a_call_on_another_type_parameter_is_a_difference(jitrr, csharp):
    source = """public interface IMade { static abstract int Make(); }
        public class Made : IMade { public static int Make() => 1; }
        public class Two<T, U> where T : class, IMade where U : class, IMade {
            public static int Make() => %s.Make();
        }"""
    sides = [csharp(source % parameter, name="lib", library=True).path for parameter in "TU"]
    assert short_names(jitrr.json("diff", *sides, status=2)) == {"Two:Make"}


def test_another_enum_in_an_inlinee_of_another_assembly_is_a_difference(jitrr, csharp):
    kinds = """public static class Kinds {
            public static object Days() => typeof(System.DayOfWeek[]);
            public static object Codes() => typeof(System.TypeCode[]);
        }"""
    source = """public static class User {
            public static object Kind() => Kinds.%s();
            public static object Same() => Kinds.Days();
        }"""
    other = csharp(kinds, name="kinds", library=True)
    sides = [csharp(source % name, name="lib", library=True, references=[other]).path for name in ("Days", "Codes")]
    assert short_names(jitrr.json("diff", *sides, status=2)) == {"User:Kind"}


@pytest.mark.parametrize("release", ["10", *(pytest.param(release, marks=pytest.mark.slow) for release in RELEASES)])
def test_the_order_in_which_lookups_got_their_slots_is_no_difference(jitrr, csharp, other_runtime, tmp_path, release):
    # Many() outgrows the dictionary, so that the lookups after it test its size.
    many = ", ".join(f"typeof(T[{',' * rank}])" for rank in range(1, 30))
    source = """using System; using System.Collections.Generic; using System.Runtime.CompilerServices;
        static class Shared<T> {
            [MethodImpl(8)] public static object Make() => new List<T>();
            [MethodImpl(8)] public static object Count() => ((ICollection<T>)new T[0]).Count;
            [MethodImpl(8)] public static object Many() => new[] { MANY };
        #if AFTER
            [MethodImpl(8)] public static object Changed() => typeof(Stack<T>);
        #else
            [MethodImpl(8)] public static object Changed() => typeof(Queue<T>);
        #endif
        }
        static class Program {
            static void Main() {
        #if AFTER
                Shared<string>.Many(); Shared<string>.Changed(); Shared<string>.Count(); Shared<string>.Make();
        #else
                Shared<string>.Make(); Shared<string>.Count(); Shared<string>.Changed(); Shared<string>.Many();
        #endif
            }
        }""".replace("MANY", many)
    runtime = other_runtime(release) if release in RELEASES else None
    sides = tmp_path / "a.mch", tmp_path / "b.mch"
    for path, flags in zip(sides, ([], ["-define:AFTER"]), strict=True):
        command = csharp(source, runtime=runtime, flags=flags).command
        jitrr("collect", "--all-methods", "--method", "Shared*:*", "-o", path, "--", *command, env=ENV)
    listings = [jitrr("disasm", "--method", "Shared*:Make", path, env=ENV).stdout for path in sides]
    assert ["cmp " in listing for listing in listings] == [False, True]
    result = jitrr.json("diff", *sides, env=ENV, status=2)
    assert (result["paired"], short_names(result)) == (4, {"Shared:Changed"})


def test_unrelated_declarations_change_no_method(jitrr, record):
    sides = record(FOLDER / "NamedNumbers.cs"), record(FOLDER / "NamedNumbers.cs", "MORE")
    result = jitrr.json("diff", *sides, "--assembly", "app", env=ENV)
    assert result["paired"] >= 27
    assert result["methods"] == []


def test_disasm_names_the_numbers_as_safe_text(jitrr, csharp, tmp_path):
    source = 'public static class Odd { public static string Text() => "red\\u001b[31m\\nline"; }'
    jitrr("compile", "-o", tmp_path / "a.mch", csharp(FOLDER / "NamedNumbers.cs", source, library=True).path)
    notes = set(re.findall(r"^ +[a-z].* ; (.*)$", jitrr("disasm", "--source", tmp_path / "a.mch").stdout, re.MULTILINE))
    assert notes >= {
        *('"SELECT"', '""', '"abcdefgh" + 12', '"not positive"', '"red\\x1b[31m\\x0aline"', "typeof Shape"),
        *("static Statics:Count", "static Statics:Pair + 8", "static Shared`1[Shape]:Uses", "static PerThread:Depth"),
        *("initialised flag of Late", "stack guard", "table of 8 bytes: 03 01 04 01 05 09 02 06"),
    }


@pytest.mark.slow
def test_a_runtime_async_method_equals_itself(jitrr, csharp, other_runtime):
    source = """using System.Threading.Tasks;
        public static class Waiting {
            public static async Task<int> Twice(Task<int> a, Task<int> b) => await a + await b;
        #if MORE
            public static int Unrelated() => 1;
        #endif
        }"""
    runtime, flags = other_runtime("11"), ["-langversion:preview", "-features:runtime-async=on"]
    sides = [csharp(source, library=True, runtime=runtime, flags=flags + more).path for more in ([], ["-define:MORE"])]
    result = jitrr.json("diff", "--runtime", runtime.version, *sides, env=ENV)
    assert result["paired"] >= 2  # its body and its thunk
    assert result["methods"] == []


def test_a_seed_that_the_jit_folded_is_no_difference(jitrr, csharp, tmp_path):
    source = """using System;
        static class Seeded {
            static readonly long Seed = Random.Shared.NextInt64() | 1L << 62;
            [System.Runtime.CompilerServices.MethodImpl(8)] static long Mix(long value) => value ^ Seed;
            [System.Runtime.CompilerServices.MethodImpl(8)] static long Start() => Seed;
            static void Main() => Mix(Start());
        }"""
    sides = tmp_path / "a.mch", tmp_path / "b.mch"
    for path in sides:
        jitrr("collect", "--all-methods", "--method", "Seeded:Mix", "-o", path, "--", *csharp(source).command)
    assert "; value of Seeded:Seed" in jitrr("disasm", "--source", sides[0]).stdout
    result = jitrr.json("diff", *sides)
    assert (result["paired"], result["methods"]) == (1, [])


def test_format_2_is_compared_and_says_what_it_cannot_see(jitrr):
    """The files are of HiddenChanges.cs, on .NET 10.0.0: that of format 3 with AFTER."""
    old, new = (ROOT / "tests" / "data" / f"hidden-changes-format-{number}.mch" for number in (2, 3))
    result = jitrr("diff", old, new, env=ENV, status=2)
    assert "format 2, so another literal, static field or table does not show" in " ".join(result.stdout.split())
    visible = {"Shared:Constant", "Shared:Lookup", "Changed:TooBig", "Changed:Type", "Changed:Is", "Changed:Catch"}
    different = short_names(jitrr.json("diff", old, new, env=ENV, status=2))
    assert different >= visible
    assert different & {"Changed:Literal", "Changed:Field", "Changed:get_Table"} == set()


# Each kind of operand, and the ways in which it may be filled in.
OPERANDS = {
    "{}L": ["3", "4", "55", "77", "5000000000", "5000000001", "100000000000000", "140000000000000", "281474976710000"],
    'Parts.Hash("{}")': ["", "a", "b", "x@1", "x@2", "\\\\x01", "\\x01", "y" * 80 + "1", "y" * 80 + "2"],
    'Parts.Message(x, "{}")': ["odd", "ODD", "odd!"],
    "Parts.{}": ["First", "Second", "Pair.Item1", "Pair.Item2", "Text.Length", "Other.Length", "Mine", "Yours"],
    "Box<{}>.Value": ["int", "long", "string", "object", "System.DayOfWeek"],
    "((System.ReadOnlySpan<byte>)new byte[] {{ 1, {}, 3, 4, 5, 6, 7, 8, 9 }})[(int)x & 7]": ["2", "20", "200"],
    "Parts.Sum(new[] {{ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, {} }})": ["11", "12", "13"],
    "Parts.{}(x)": ["Twice", "Thrice", "Size<int>", "Size<System.DayOfWeek>", "Size<string>", "Size<object>"],
    "Parts.Hash(typeof({}).Name)": ["int", "uint", "Base", "Derived", "Base[]"],
    "(Parts.Value(x) is {} ? 9 : 2)": ["Base", "Derived", "IShape", "string"],
    "Parts.Shape.{}()": ["Sides", "Corners"],
    "((IShape)Parts.Shape).{}()": ["Sides", "Corners"],
    "Parts.Hash(new {}().ToString())": ["Base", "Derived", "object"],
    "Parts.Call(Parts.{}, x)": ["Twice", "Thrice"],
    "(x {} 5)": ["+", "-", "*", "^", "&", "|", "/", "%", "<<", ">>"],
}
PARTS = """using System; using System.Linq; using System.Runtime.CompilerServices;
    public interface IShape { int Sides(); int Corners(); }
    public class Base { }
    public class Derived : Base, IShape { public virtual int Sides() => 3; public virtual int Corners() => 4; }
    public static class Box<T> { public static long Value = Parts.Hash(typeof(T).Name); }
    public static class Parts {
        public static long First = 1, Second = 2;
        public static (long, long) Pair = (3, 4);
        public static string Text = "text", Other = "other";
        [ThreadStatic] public static long Mine, Yours;
        public static Derived Shape = new();
        [MethodImpl(8)] public static long Hash(string s) => s.Aggregate(7L, (hash, c) => hash * 31 + c);
        [MethodImpl(8)] public static long Sum(int[] all) => all.Sum();
        [MethodImpl(8)] public static long Twice(long x) => 2 * x;
        [MethodImpl(8)] public static long Thrice(long x) => 3 * x;
        [MethodImpl(8)] public static long Size<T>(long x) => Hash(typeof(T).Name);
        [MethodImpl(8)] public static long Call(Func<long, long> f, long x) => f(x);
        [MethodImpl(8)] public static object Value(long x) => x % 3 == 0 ? new Base() : x % 3 == 1 ? Shape : "";
        [MethodImpl(256)] public static long Message(long x, string text) => x != 7 ? x : throw new Exception(text);
        static void Main() {
            (Mine, Yours) = (5, 6);
            foreach (var method in typeof(Cases).GetMethods((System.Reflection.BindingFlags)26)) {
                Console.Write(method.Name);
                for (long x = 0; x < 9; x++)
                    try { Console.Write($" {method.Invoke(null, [x])}"); }
                    catch (Exception e) { Console.Write($" {e.InnerException.Message}"); }
                Console.WriteLine();
            }
        }
    }"""


def generate(seed, count):
    """Two programs, in which every fourth method is the same and each other differs in one operand."""
    chance, sides = random.Random(seed), ([], [])
    for number in range(count):
        kinds = chance.choices(list(OPERANDS), k=chance.randint(1, 4))
        choices = [chance.sample(OPERANDS[kind], 2) for kind in kinds]
        changed = chance.randrange(len(kinds)) if number % 4 else None
        for side, methods in enumerate(sides):
            filled = [kind.format(choices[at][side * (at == changed)]) for at, kind in enumerate(kinds)]
            steps = "".join(f"sum = sum * 31 + {operand}; " for operand in filled)
            methods.append(f"public static long M{number}(long x) {{ long sum = x; {steps}return sum; }}")
    return ["public static class Cases {\n" + "\n".join(methods) + "\n}\n" for methods in sides]


def test_a_change_of_behaviour_is_always_a_difference(jitrr, csharp, record):
    count = 400
    sources = [PARTS + cases for cases in generate(24, count)]
    outputs = [set(run(*csharp(source).command).stdout.splitlines()) for source in sources]
    behave_otherwise = {"Cases:" + line.split()[0] for line in outputs[0] - outputs[1]}
    assert len(behave_otherwise) > count * 0.7
    sides = [record(source.replace("static void Main", "static void Run")) for source in sources]
    different = short_names(jitrr.json("diff", *sides, "--method", "Cases:*", env=ENV, status=2))
    assert behave_otherwise - different == set()
    assert different & {f"Cases:M{number}" for number in range(0, count, 4)} == set()


def test_the_addresses_in_the_il_of_a_stub_are_no_difference(jitrr, csharp, tmp_path):
    source = """using System;
        static class Stubs {
            [System.Runtime.CompilerServices.MethodImpl(8)]
            public static T Last<T>(T a, T b, T c, T d, T e, T f, T g) => g;
            static void Main() {
                Func<string, string, string, string, string, string, string, string> last = Last;
                last("", "", "", "", "", "", "");
                for (int i = 0; i < 3; i++)
                    typeof(Math).GetMethod("Cbrt").Invoke(null, [8.0]);
            }
        }"""
    sides = tmp_path / "a.mch", tmp_path / "b.mch"
    for path in sides:
        jitrr("collect", "--method", "*Stub_*", "--method", "*_STUB_*", "-o", path, "--", *csharp(source).command)
    assert "; an address in the IL" in jitrr("disasm", "--source", sides[0]).stdout
    assert jitrr.json("diff", *sides)["methods"] == []
