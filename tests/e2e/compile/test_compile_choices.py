"""compile --instantiate and --run-static-constructors."""

import pytest

from support import container
from support.collecting import fetched_runtimes

GENERICS = """
using System.Collections.Generic;
namespace Shop;
public struct Point { public long X, Y; }
public class Left { public struct Twin { } }
public class Right { public struct Twin { } }
public static class Kit
{
    public static T[] Twice<T>(T item) => new[] { item, item };
    public static IEnumerable<T> Once<T>(T item) { yield return item; }
    public static T Same<T>(T item) where T : class => item;
    public static int Plain() => 1;
}
public class Box<T>
{
    T item;
    public T Get() => item;
    public U Map<U>() => default;
}
"""
SETTINGS = """
using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading;
public static class Start
{
    public static int Seed;
    [ModuleInitializer] internal static void Run() => Seed = 0x1230;
}
public static class Settings
{
    public static readonly int Size;
    static Settings()
    {
        File.AppendAllText("ran", "once");
        Console.WriteLine("hello");
        new Thread(() => Thread.Sleep(Timeout.Infinite)).Start();
        Size = Add(Start.Seed, 4);
    }
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Add(int left, int right) => left + right;
}
public static class Cache<T> { public static readonly int Size = Unsafe.SizeOf<T>() * Settings.Add(0x100, 1); }
public static class Broken { public static readonly int Size = int.Parse("many"); }
public static class User
{
    public static int Size() => Settings.Size;
    public static int OfDouble() => Cache<double>.Size;
    public static int Unknown() => Broken.Size;
}
"""


@pytest.fixture(scope="module")
def generics(csharp):
    return csharp(GENERICS, name="Generics", library=True).path


@pytest.fixture
def compile_(jitrr, tmp_path):
    return lambda *words, **options: jitrr("compile", *words, cwd=tmp_path, **options)


def recorded(folder):
    return {context.name.split("(")[0] for context in container.read(folder / "jitrr.mch")}


def test_instantiations_are_added_to_the_usual_ones(compile_, generics, tmp_path):
    compile_(generics)
    usual = recorded(tmp_path)
    wanted = [
        "Kit:Twice[double]",
        "Kit:Twice[int]",
        "Kit:Twice[List[byte[]]]",
        "Shop.Kit:Twice[KeyValuePair[Point, System.Guid]]",
        "Kit:Once[Left+Twin]",
        "Box[Point]:*",
        "Box`1[long]:Map[float]",
    ]
    result = compile_(generics, *(f"--instantiate={each}" for each in wanted))
    assert usual <= recorded(tmp_path)
    added = recorded(tmp_path) - usual
    assert "Shop.Kit+<Once>d__1`1[Shop.Left+Twin]:MoveNext" in added
    assert {name for name in added if "<Once>" not in name} == {
        "Shop.Kit:Twice[double]",
        "Shop.Kit:Twice[System.Collections.Generic.KeyValuePair`2[Shop.Point,System.Guid]]",
        "Shop.Kit:Once[Shop.Left+Twin]",
        "Shop.Box`1[Shop.Point]:Get",
        "Shop.Box`1[Shop.Point]:.ctor",
        "Shop.Box`1[long]:Map[float]",
    }
    warnings = [line for line in result.stderr.splitlines() if "warning" in line]
    assert len(warnings) == 1
    assert "Box[Point]:*: Shop.Box`1:Map takes 2 type arguments" in warnings[0]


@pytest.mark.parametrize(
    ("wanted", "status", "words"),
    [
        ("Kit:Twice", 64, "types in brackets"),
        ("Kit:Twice[int", 64, "types in brackets"),
        ("Kit:Plain[int]", 255, "no generic method, or method of a generic class, is named Kit:Plain"),
        ("Kit:Twice[Pointt]", 255, "cannot take 'Pointt'"),
        ("Kit:Twice[int,]", 255, "cannot take ''"),
        ("Kit:Twice[Twin]", 255, "several types"),
        ("Kit:Same[int]", 255, "violates the constraint"),
    ],
)
def test_an_instantiation_that_gives_no_code_is_an_error(compile_, generics, wanted, status, words):
    assert words in compile_(generics, "--instantiate", wanted, status=status).stderr


@pytest.mark.parametrize("version", [None, "8.0.34", "11.0.0"])
def test_static_constructors_make_constants_of_their_fields(jitrr, compile_, csharp, other_runtime, tmp_path, version):
    library = csharp(SETTINGS, name="Settings", library=True, runtime=other_runtime("8") if version else None).path
    env = fetched_runtimes(version) if version else {}
    words = [*(["--runtime", version] if version else []), library, "--instantiate", "Cache[double]:*"]

    def code(method):
        return jitrr("disasm", "--method", method, tmp_path / "jitrr.mch", env=env).stdout

    compile_(*words, env=env)
    usual = recorded(tmp_path)
    assert not (tmp_path / "ran").exists()
    assert "0x1234" not in code("User:Size")

    result = compile_(*words, "--run-static-constructors", env=env)
    assert (tmp_path / "ran").read_text() == "once"
    assert "may call any of the library's code" in result.stderr
    assert "the static constructor of Broken threw FormatException" in result.stderr
    assert (result.stdout, "hello" in result.stderr) == ("", True)
    assert recorded(tmp_path) == usual
    assert "0x1234" in code("User:Size")
    assert "0x808" in code("User:OfDouble")
    assert "call" in code("User:Unknown")
    jitrr("replay", "--verify", tmp_path / "jitrr.mch", env=env)


@pytest.mark.parametrize(
    ("body", "timeout", "words"),
    [
        ("System.Environment.Exit(0);", 0, "ended the process, with status 0"),
        ("System.Threading.Thread.Sleep(-1);", 0.5, "ran for longer than 0.5 s"),
    ],
)
def test_a_static_constructor_that_does_not_return_is_named(compile_, csharp, body, timeout, words):
    library = csharp(f"public class Stuck {{ static Stuck() {{ {body} }} }}", name="Stuck", library=True).path
    result = compile_(library, "--run-static-constructors", "--timeout", timeout, status=255)
    assert f"the static constructor of Stuck {words}" in result.stderr
