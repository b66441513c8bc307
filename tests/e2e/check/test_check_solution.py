"""Rules in a solution whose projects are built in several ways."""

import pytest

from support.dotnet import compile_csharp
from support.projects import ANY_FRAMEWORK, Tree, project, solution

CORE = """using System.Runtime.CompilerServices;
public static class Core
{
    public static object Kept;

    public static object Buffer() => new byte[9]; // jitrr: allow allocation: it is the result

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Called(bool choice) { Kept = null; if (choice) Kept = new int[1]; Kept = Kept ?? ""; }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Inlined(bool choice) { Kept = null; if (choice) Kept = new long[1]; Kept = Kept ?? ""; }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Locks(object gate) { lock (gate) Kept = null; }
}
"""
LIB = """public static class Lib
{
#if NET10_0_OR_GREATER
    // jitrr: forbid allocation, lock
    public static object Run(bool choice, object gate)
    {
        Core.Called(choice);
        Core.Inlined(choice);
        Core.Locks(gate);
        return Core.Buffer();
    }
#else
    // jitrr: forbid allocation
    public static object Run() => null;
#endif
}
"""
TESTS = """class Tests
{
    const string Text = "// jitrr: forbid allocation";
    // jitrr: forbid allocation
    object Make() => new Tests(); // jitrr: allow call: it needs no check
}
"""
EXPECTED = {"violations": [7, 8, 9], "allowed": [10], "other_framework": [13], "unchecked": [], "unfollowed": []}
MAPPED = "<PathMap>$(MSBuildProjectDirectory)=/elsewhere</PathMap>"
NO_SYMBOLS = "<DebugType>none</DebugType>"


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    reference = '<ProjectReference Include="../Core/Core.csproj" />'
    files = {
        "All.slnx": solution("Core/Core.csproj", "Lib/Lib.csproj", "Bare/Bare.csproj", "Tests/Tests.csproj"),
        "Core/Core.csproj": project(
            frameworks="net9.0", properties="<EmbedAllSources>true</EmbedAllSources>", more=ANY_FRAMEWORK
        ),
        "Core/Core.cs": CORE,
        "Lib/Lib.csproj": project(reference, frameworks="net9.0;net10.0", properties=MAPPED, more=ANY_FRAMEWORK),
        "Lib/Lib.cs": LIB,
        "Bare/Bare.csproj": project(properties=NO_SYMBOLS),
        "Bare/Bare.cs": "public interface IBare { }",
        "Tests/Tests.csproj": project(
            '<Compile Include="../Lib/Lib.cs" />',
            frameworks="net9.0;net10.0",
            properties="<IsTestProject>true</IsTestProject>",
        ),
        "Tests/Tests.cs": TESTS,
    }
    return Tree.make(tmp_path_factory.mktemp("solution"), files)


def lines(result):
    return {key: [each["line"] for each in result[key]] for key in EXPECTED}


@pytest.mark.slow
def test_other_projects_count_as_the_users_own_code_and_those_left_out_have_unchecked_rules(jitrr, tree):
    result = jitrr.json("check", "All.slnx", status=255, **tree.options)
    assert lines(result) == {**EXPECTED, "unchecked": [4]}
    assert result["unchecked"][0]["file"] == str(tree.root / "Tests" / "Tests.cs")
    assert "lies in Tests.csproj, a test project" in result["unchecked"][0]["text"]
    assert {each["file"] for each in result["violations"]} == {str(tree.root / "Lib" / "Lib.cs")}


def test_so_do_the_assemblies_that_lie_beside_one_with_their_symbols(jitrr, tmp_path):
    options = {"library": True, "flags": ["-debug:portable", "-define:NET10_0_OR_GREATER"]}
    core = compile_csharp(CORE, name="Core", **options)
    core.copy_to(tmp_path)
    library = compile_csharp(LIB, name="Lib", references=[core], **options).copy_to(tmp_path)
    assert lines(jitrr.json("check", library.path, status=2)) == EXPECTED
