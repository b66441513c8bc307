"""diff --against, in real repositories."""

import json
import os
import signal
import subprocess
import time

import pytest

from support.programs import TIMEOUT_SECONDS, environment
from support.projects import ANY_FRAMEWORK, Tree, pack, project, solution

GENERATOR = """
using Microsoft.CodeAnalysis;
[Generator]
public class Maker : IIncrementalGenerator
{
    public void Initialize(IncrementalGeneratorInitializationContext context) =>
        context.RegisterPostInitializationOutput(
            output => output.AddSource("Made.g.cs", "static class Made { public static int Seven() => 7; }"));
}
"""
PARSER = """using System.Runtime.CompilerServices;
public class Parser
{
    public object Last;
    public int Next(int text)
    {
        int digit = Core.Digit(text) + Units.Scale(text) + Made.Seven() + Vendor.One();
        return digit;
    }
    public static string Where() => Here() + Hidden.Name();
    public static string Commit() => Stamp.Commit;
    static string Here([CallerFilePath] string path = "") => path;
}
file class Hidden
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static string Name() => nameof(Hidden);
}
"""
CORE = """public static class Core
{
    public static object Kept;
    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    public static int Digit(int text)
    {
        return text - 48;
    }
}
"""
# As the packages that take a version from git or install hooks do. SourceLink gives the commit too.
STAMP = """
  <Target Name="Stamp" BeforeTargets="CoreCompile" DependsOnTargets="InitializeSourceControlInformation">
    <Exec Command="git describe --tags --dirty=" ConsoleToMSBuild="true">
      <Output TaskParameter="ConsoleOutput" PropertyName="Described" />
    </Exec>
    <Exec Command="git config core.hooksPath .hooks &amp;&amp; git branch built" />
    <Error Condition="'$(SourceRevisionId)' == ''" Text="SourceLink found no commit" />
    <WriteLinesToFile File="obj/Stamp.cs" Overwrite="true"
      Lines="class Stamp { public const string Commit = &quot;$(Described) $(SourceRevisionId)&quot;%3B }" />
    <ItemGroup><Compile Include="obj/Stamp.cs" /></ItemGroup>
  </Target>"""
TELL_DIGEST = """<Project>
  <ItemGroup><SourceLinkGitHubHost Include="git.invalid" /></ItemGroup>
  <Target Name="Digest" AfterTargets="Build" Condition="'$(MSBuildProjectName)' == 'Core'">
    <Exec Command="cat bin/Release/*/Core.dll | sha256sum >> &quot;$DIGESTS&quot;" />
  </Target>
</Project>"""
SMALL = {"Lib/Lib.csproj": project(), "Lib/Core.cs": CORE}
ALLOCATES = ("return text - 48;", "Kept = new int[text];\n        return text - 48;")
GATE = ("--fail-on-new", "allocation")


def places(result):
    return {
        (site["file"], site["line"])
        for method in result["methods"]
        for site in method["new"]
        if site["kind"] == "allocation"
    }


def added_places(result):
    sites = [site for method in result["added"] for site in method["sites"]]
    return [(site["file"], site["line"]) for site in sites if site["kind"] == "allocation"]


@pytest.fixture
def shop(tmp_path, csharp):
    """On the branch `work`, which `main` has since left behind."""
    vendor = Tree.make(tmp_path, {"Vendor.cs": "static class Vendor { public static int One() => 1; }"}, "vendor")
    vendor.commit()
    library = project(
        '<ProjectReference Include="../Core/Core.csproj" /><PackageReference Include="Units" Version="1.0.0" />',
        '<ProjectReference Include="../Maker/Maker.csproj" OutputItemType="Analyzer"',
        ' ReferenceOutputAssembly="false" />',
        '<Compile Include="../../vendor/Vendor.cs" />',
        properties="<ContinuousIntegrationBuild>true</ContinuousIntegrationBuild>",
        more=STAMP,
    )
    roslyn = '<Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.dll" Private="false" />'
    files = {
        "Shop.slnx": solution(*(f"src/{name}/{name}.csproj" for name in ("Lib", "Core", "Maker", "Tests"))),
        "src/Lib/Lib.csproj": library,
        "src/Lib/Parser.cs": PARSER,
        "src/Core/Core.csproj": project(),
        "src/Core/Core.cs": CORE,
        "src/Directory.Build.targets": TELL_DIGEST,
        "src/Maker/Maker.csproj": project(roslyn),
        "src/Maker/Maker.cs": GENERATOR,
        "src/Tests/Tests.csproj": project('<PackageReference Include="Microsoft.NET.Test.Sdk" Version="17.0.0" />'),
    }
    tree = Tree.make(tmp_path, files, "the shop's é, a=b")
    units = csharp("public class Units { public static int Scale(int n) => n * 3; }", name="Units", library=True)
    pack(tree.root / "feed", "Units", "1.0.0", {"lib/net10.0/Units.dll": units.path})
    tree.commit()
    tree.git("submodule", "add", vendor.root, "vendor")
    tree.commit()
    tree.git("remote", "add", "origin", "https://git.invalid/own/shop")
    tree.git("tag", "v1")
    tree.git("branch", "work")
    tree.write({"src/Lib/Later.cs": "this does not compile"})
    tree.commit()
    tree.git("switch", "work")
    return tree


@pytest.mark.slow
def test_a_branch_that_allocates_fails_on_its_line_changes_nothing_and_passes_once_allowed(jitrr, shop):
    shop.edit("src/Lib/Parser.cs", "        return digit;", "        Last = new int[digit];\n        return digit;")
    shop.commit()
    shop.write({"src/Lib/Untracked.cs": "class Untracked { }"})
    before = shop.snapshot()
    report = shop.root.parent / "report"
    options = shop.options
    digests = options["env"]["DIGESTS"] = shop.root.parent / "digests"
    result = jitrr.with_json("diff", "--against", "main", "Shop.slnx", *GATE, "-o", report, status=2, **options)
    assert places(result.json) == {(str(shop.root / "src/Lib/Parser.cs"), 8)}
    # Neither the folder nor the commit is a difference.
    assert [method["name"].split("(")[0] for method in result.json["methods"]] == ["Parser:Next"]
    assert result.json["only_diff"] == ["Untracked:.ctor():this"]
    assert result.json["not_compiled"] == []
    assert "leaving out Tests.csproj, a test project" in result.stderr
    assert "leaving out Maker.csproj, which runs in the compiler" in result.stderr
    assert "no source lines" not in result.stderr
    sarif = json.loads((report / "diff.sarif").read_text())
    locations = [each["locations"][0]["physicalLocation"] for each in sarif["runs"][0]["results"]]
    assert {each["artifactLocation"]["uri"] for each in locations} == {"src/Lib/Parser.cs"}
    assert not [path for path in report.rglob("*") if path.is_file() and str(shop.temporary) in path.read_text()]
    assert shop.snapshot() == before
    assert shop.leftovers() == []

    shop.edit("src/Lib/Parser.cs", "new int[digit];", "new int[digit]; // jitrr: allow allocation: the caller keeps it")
    shop.commit()
    allowed = jitrr.json("diff", "--against", "main", "Shop.slnx", *GATE, **options)["allowed"]
    assert [(site["line"], site["reason"]) for site in allowed] == [(8, "the caller keeps it")]
    # A project that has not changed gives one assembly, on both sides of both runs.
    first, *others = digests.read_text().splitlines()
    assert others == [first] * 3


@pytest.mark.slow
def test_old_code_is_compared_though_its_solution_project_file_and_framework_are_new(jitrr, tmp_path):
    name = "<AssemblyName>Lib</AssemblyName>"
    old = project(frameworks="net8.0", properties=name, more=ANY_FRAMEWORK)
    tree = Tree.make(tmp_path, {**SMALL, "Lib/Lib.csproj": old})
    tree.commit()
    (tree.root / "Lib/Lib.csproj").unlink()
    tree.write({"all/All.slnx": solution("../Lib/New.csproj", "../More/M.csproj"), "More/M.csproj": project()})
    tree.write({"Lib/New.csproj": project(properties=name), "More/More.cs": "class More { object Make() => new(); }"})
    tree.edit("Lib/Core.cs", *ALLOCATES)
    options = tree.options
    options["env"]["TMPDIR"] = tree.root / "feed"
    result = jitrr.with_json("diff", "--against", "HEAD", "all", "--framework", "net10.0", *GATE, status=2, **options)
    assert places(result.json) == {(str(tree.root / "Lib/Core.cs"), 7)}
    assert added_places(result.json) == [(str(tree.root / "More/More.cs"), 1)]
    assert "Lib.csproj: taking net8.0, its only framework" in result.stderr


@pytest.mark.slow
def test_files_that_both_sides_would_share_are_refused(jitrr, tmp_path):
    output, source = tmp_path.resolve() / "output", tmp_path.resolve() / "tree/Shared.cs"
    shares = project(f'<Compile Include="{source}" />', properties=f"<OutDir>{output}/</OutDir>")
    tree = Tree.make(tmp_path, {**SMALL, "Lib/Lib.csproj": shares, "Shared.cs": ""})
    tree.commit()
    refusal = jitrr("diff", "--against", "HEAD", "Lib", *GATE, status=255, **tree.options).stderr
    assert f"Both sides would use {source}, {output}/Lib.dll" in refusal
    assert not output.exists()


@pytest.mark.slow
def test_an_uncommitted_edit_of_a_referenced_project_counts_and_what_is_gone_has_its_old_line(jitrr, tmp_path):
    user = "public class User\n{\n    public object Old() => new User();\n    public int Go() => Core.Digit(3);\n}\n"
    files = {**SMALL, "App/App.csproj": project('<ProjectReference Include="../Lib/Lib.csproj" />'), "App/U.cs": user}
    tree = Tree.make(tmp_path, files)
    tree.commit()
    tree.git("mv", "App", "Moved")
    tree.edit("Lib/Core.cs", *ALLOCATES)
    tree.edit("Moved/U.cs", "    public object Old() => new User();", "\n\n    public object Old() => null;")
    result = jitrr.json("diff", "--against", "HEAD", "Moved", *GATE, status=2, **tree.options)
    assert places(result) == {(str(tree.root / "Moved/U.cs"), 6)}
    gone = [(site["file"], site["line"]) for method in result["methods"] for site in method["gone"]]
    assert gone == [(str(tree.root / "App/U.cs"), 3)]


@pytest.mark.slow
def test_the_methods_of_a_new_project_are_listed_as_new_and_pass(jitrr, tmp_path):
    tree = Tree.make(tmp_path, {})
    tree.commit()
    tree.write({**SMALL, "feed/.keep": ""})
    tree.edit("Lib/Core.cs", *ALLOCATES)
    report = tmp_path / "report"
    result = jitrr.with_json("diff", "--against", "main", "Lib/Lib.csproj", *GATE, "-o", report, **tree.options)
    assert result.json["only_diff"] == ["Core:Digit(int):int"]
    assert added_places(result.json) == [(str(tree.root / "Lib/Core.cs"), 7)]
    for text in (result.stdout, (report / "summary.md").read_text()):
        assert "Lib/Lib.csproj is new since the merge base with main" in text
        assert "Sites of new methods" in text and "none" not in text


@pytest.mark.slow
def test_fsharp_gives_one_assembly_in_every_run_unless_it_asks_for_its_folder(jitrr, tmp_path):
    def built():
        jitrr("diff", "--against", "main", "Kit", **tree.options)
        return kept.read_bytes()

    kept = tmp_path / "kept.dll"
    keeps = f"""<Target Name="Keep" AfterTargets="Build">
      <Copy SourceFiles="$(TargetPath)" DestinationFiles="{kept}" /></Target>"""
    tree = Tree.make(tmp_path, {"feed/.keep": ""}, "the kit's")
    tree.commit()
    source = "module Kit\nlet inline twice n = n * 2\nlet pair (n: int) = [| twice n |]\n"
    tree.write({"Kit/Kit.fsproj": project('<Compile Include="Kit.fs" />', more=keeps), "Kit/Kit.fs": source})
    assert built() == built()
    # Type providers find their files by it.
    tree.write({"Kit/Kit.fs": source + "let folder () = __SOURCE_DIRECTORY__\n"})
    assert str(tree.temporary).encode("utf-16-le") in built()


@pytest.mark.slow
def test_errors_of_a_build_name_the_users_files_and_those_that_git_ignores(jitrr, tmp_path):
    ignored = {".gitignore": "Made.cs\nobj/\n", "Lib/Made.cs": "partial class Bad { int absent; }", "Lib/obj/old": ""}
    tree = Tree.make(tmp_path, {**SMALL, **ignored, "Lib/Bad.cs": "partial class Bad { int Wrong() => absent; }"})
    tree.commit()
    result = jitrr("diff", "--against", "main", "Lib/Lib.csproj", status=255, **tree.options)
    assert f"\n{tree.root}/Lib/Bad.cs(1,36): error CS0103" in result.stderr
    assert "that git ignores: Lib/Made.cs. If the build needs one" in result.stderr
    assert f"Lib/Lib.csproj as of {tree.git('rev-parse', 'HEAD')[:7]} (the merge base with main) does not build" in (
        result.stderr
    )
    assert tree.leftovers() == []


def test_what_git_lacks_is_named_with_what_to_do(jitrr, tmp_path, runtime):
    def refusal(tree, revision, **variables):
        options = tree.options
        options["env"].update(variables)
        return jitrr("diff", "--against", revision, "Lib/Lib.csproj", status=255, **options).stderr

    tree = Tree.make(tmp_path, SMALL)
    assert "needs a git repository" in refusal(tree, "main", GIT_CEILING_DIRECTORIES=tree.root.parent)
    tree.commit()
    assert "needs git, which is not on PATH" in refusal(tree, "main", PATH=runtime.root)
    assert "knows no revision 'mian'" in refusal(tree, "mian")
    assert "knows no revision '--all'" in refusal(tree, "--all")
    tree.git("switch", "--create", "work")
    tree.commit()
    shallow = Tree(tree.root.parent / "shallow")
    tree.git("clone", "--depth", "1", tree.root.as_uri(), shallow.root)
    assert "git fetch --unshallow" in refusal(shallow, "origin/main")
    shallow.git("fetch", "--depth", "1", "origin", "main:main")
    assert "no commit in common" in (text := refusal(shallow, "main"))
    assert "git fetch --unshallow" in text
    assert "is neither" in jitrr("diff", "--against", "main", "nuget.config", status=255, **tree.options).stderr
    assert "takes one project" in jitrr("diff", "--against", "main", "Lib", "Lib", status=64, **tree.options).stderr


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_during_the_build_leaves_nothing(jitrr, tmp_path, number):
    mark = tmp_path / "building"
    waits = f'<Target Name="Wait" BeforeTargets="CoreCompile"><Exec Command="echo > {mark}; exec sleep 600" /></Target>'
    tree = Tree.make(tmp_path, {**SMALL, "Lib/Lib.csproj": project(more=waits)})
    tree.commit()
    before = tree.snapshot()
    command = [jitrr.path, "diff", "--against", "main", "Lib"]
    options = {"cwd": tree.root, "env": environment(tree.options["env"]), "start_new_session": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as process:
        while not mark.exists():
            assert process.poll() is None, process.stderr.read().decode()
            time.sleep(0.1)
        assert tree.leftovers() != []
        os.killpg(process.pid, number)
        # What removes the folder holds the pipe open.
        process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == -number
    assert tree.leftovers() == []
    assert tree.snapshot() == before
