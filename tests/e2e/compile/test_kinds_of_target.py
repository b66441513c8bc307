"""Folders, projects, solutions and packages, where a command takes a TARGET."""

import json
import shlex

import pytest

from support.projects import ANY_FRAMEWORK, Tree, pack, project, solution
from support.reports import page_data

KIT = """public static class Kit
{
    public static string Cut(string text) => text.Substring(1);
    public static object Box(int number) => number;
}
"""
BY_FRAMEWORK = """public static class Which
{
#if NET10_0
    public static void Ten() { }
#elif NET8_0
    public static void Eight() { }
#else
    public static void Standard() { }
#endif
}
"""


def names(result):
    return sorted(method["name"].split("(")[0] for method in result["methods"])


def allocations(result):
    """The file and line of each that is in no inlinee."""
    sites = [site for method in result["methods"] for site in method["allocations"]]
    return {(site.get("file"), site.get("line")) for site in sites if "inline" not in site}


@pytest.fixture(scope="module")
def kit(csharp):
    return csharp(KIT, name="Kit", library=True, flags=["-debug:embedded"])


@pytest.fixture(scope="module")
def units(csharp):
    return csharp("public class Units { public static int Scale(int n) => n * 3; }", name="Units", library=True)


@pytest.fixture(scope="module")
def meters(csharp, units):
    """A version of a library that needs `units`, by the body of its method."""
    text = "public class Meters {{ public static object Of(int n) => {}; }}"
    return lambda body: csharp(text.format(body), name="Meters", library=True, absent=[units]).path


def test_an_assembly_shows_its_own_methods_with_their_lines(jitrr, kit):
    result = jitrr.json("explain", kit.path)
    assert names(result) == ["Kit:Box", "Kit:Cut"]
    assert {line for _, line in allocations(result)} == {4}
    listing = jitrr("disasm", "--source", kit.path).stdout
    assert listing.count("; Assembly listing for method") == 2
    assert "text.Substring(1)" in listing


def test_a_filter_keeps_the_other_methods_and_their_callees_out_of_the_recording(jitrr, kit, tmp_path):
    result = jitrr.json("explain", kit.path, "--method", "Kit:Box", "-o", tmp_path)
    assert [(method["name"][:7], method["context"]) for method in result["methods"]] == [("Kit:Box", 1)]
    # So the page's command needs the filter too.
    assert json.loads(page_data(tmp_path))["command"].endswith(f" {shlex.quote(str(kit.path))} --method 'Kit:Box'")
    assert "did you mean Kit:Cut" in jitrr("explain", kit.path, "--method", "Kit:Cutt", status=255).stderr


def test_a_folder_stands_for_its_own_assemblies_unless_it_holds_recordings(jitrr, kit, units, meters, tmp_path):
    folder = tmp_path / "Release" / "net10.0"
    folder.mkdir(parents=True)
    (tmp_path / "Release" / "net8.0").mkdir()
    (tmp_path / "Release" / "net8.0" / "Units.dll").write_bytes(units.path.read_bytes())
    for path in (kit.path, units.path, meters("Units.Scale(n)")):
        (folder / path.name).write_bytes(path.read_bytes())
    (folder / "native.dll").write_bytes(b"MZ" + bytes(200))
    manifest = {
        "runtimeTarget": {"name": "net"},
        "targets": {
            "net": {"Meters/1": {"runtime": {"Meters.dll": {}}}, "Units/1": {"runtime": {"lib/Units.dll": {}}}}
        },
        "libraries": {"Meters/1": {"type": "project", "sha512": ""}, "Units/1": {"type": "package", "sha512": ""}},
    }
    (folder / "Meters.deps.json").write_text(json.dumps(manifest))
    result = jitrr.with_json("explain", folder.parent)
    assert names(result.json) == ["Kit:Box", "Kit:Cut", "Meters:.ctor", "Meters:Of"]
    assert "taking net10.0 of net10.0, net8.0" in result.stderr
    # The numbers that reports give must hold in the next run, so they follow the assemblies' order.
    in_order = sorted(result.json["methods"], key=lambda method: method["context"])
    assert [method["name"].split(":")[0] for method in in_order] == ["Kit", "Kit", "Meters", "Meters"]
    assert jitrr.json("diff", folder, folder)["paired"] == 4
    # As in a framework's folder.
    (folder / "Meters.deps.json").write_text(json.dumps(manifest).replace("project", "package"))
    assert jitrr.json("compile", "-o", tmp_path / "all.mch", folder)["methods"] == 6
    jitrr("compile", "-o", folder / "one.mch", "--method", "Kit:Box", folder)
    assert names(jitrr.json("explain", folder)) == ["Kit:Box"]
    assert "holds no assembly" in jitrr("compile", "-o", tmp_path / "none.mch", tmp_path, status=255).stderr


@pytest.mark.slow
def test_a_project_takes_its_newest_framework_or_the_one_that_is_chosen(jitrr, tmp_path):
    several = project(frameworks="net8.0;net10.0;netstandard2.1;net10.0-windows", more=ANY_FRAMEWORK)
    tree = Tree.make(tmp_path, {"Lib/Lib.csproj": several, "Lib/Which.cs": BY_FRAMEWORK}, "a & (odd), name")
    result = jitrr.with_json("explain", "Lib/Lib.csproj", **tree.options)
    assert names(result.json) == ["Which:Ten"]
    assert "taking net10.0 of net8.0, net10.0, netstandard2.1, net10.0-windows" in result.stderr
    assert names(jitrr.json("explain", "Lib", "--framework", "NetStandard2.1", **tree.options)) == ["Which:Standard"]
    refusal = jitrr("explain", "Lib", "--framework", "net9.0", status=255, **tree.options).stderr
    assert "is not built for net9.0, but for net8.0, net10.0" in refusal
    assert tree.leftovers() == []


@pytest.mark.slow
def test_a_project_that_turns_symbols_off_gets_lines_and_keeps_its_own_output(jitrr, tmp_path):
    files = {"Kit.csproj": project(properties="<DebugType>None</DebugType>"), "Kit.cs": KIT}
    tree = Tree.make(tmp_path, {**files, "obj/Left.cs": "from the user's last build"})
    before = tree.snapshot()
    assert allocations(jitrr.json("explain", "Kit.csproj", **tree.options)) == {(str(tree.root / "Kit.cs"), 4)}
    assert tree.snapshot() == before


@pytest.mark.slow
def test_a_solution_of_three_languages_has_its_lines_and_dependencies(jitrr, tmp_path, units):
    for_ci = '<ItemGroup><SourceRoot Include="$(MSBuildThisFileDirectory)../" /></ItemGroup>'
    files = {
        "All.slnx": solution("C/C.csproj", "F/F.fsproj", "V/V.vbproj", "Old/Old.csproj"),
        "C/C.csproj": project(
            '<PackageReference Include="Units" Version="1.0.0" />',
            properties="<ContinuousIntegrationBuild>true</ContinuousIntegrationBuild>",
            more=for_ci,
        ),
        "C/C.cs": "public static class C\n{\n    public static object Box(int n) => Units.Scale(n);\n}\n",
        "F/F.fsproj": project('<Compile Include="F.fs" />'),
        "F/F.fs": "module F\nlet one (n: int) = box n\n",
        "V/V.vbproj": project(),
        "V/V.vb": "Public Module M\n\n\nFunction Box(n As Integer) As Object\nReturn n\nEnd Function\nEnd Module\n",
        "Old/Old.csproj": project(frameworks="net48"),
    }
    tree = Tree.make(tmp_path, files)
    pack(tree.root / "feed", "Units", "1.0.0", {"lib/net10.0/Units.dll": units.path})
    result = jitrr.with_json("explain", ".", **tree.options)
    lines = {("C/C.cs", 3), ("F/F.fs", 2), ("V/V.vb", 5)}
    assert allocations(result.json) == {(str(tree.root / file), line) for file, line in lines}
    assert "leaving out Old.csproj, which is only for .NET Framework" in result.stderr
    assert "could not be compiled" not in result.stderr

    filtered = {"solution": {"path": "..\\All.slnx", "projects": ["C\\C.csproj"]}}
    tree.write({"filters/Some.slnf": json.dumps(filtered), "C/Bad.cs": "class Bad { int Wrong() => absent; }"})
    refusal = jitrr("compile", "filters/Some.slnf", status=255, **tree.options).stderr
    assert f"{tree.root}/C/Bad.cs(1,28): error CS0103" in refusal
    assert "filters/Some.slnf does not build in Release" in refusal


@pytest.mark.slow
def test_packages_come_from_the_users_feeds_with_their_dependencies(jitrr, tmp_path, units, meters):
    tree = Tree.make(tmp_path, {})
    feed, needs = tree.root / "feed", [("Units", "1.0.0")]
    pack(
        feed,
        "Units",
        "1.0.0",
        {"runtimes/unix/lib/netstandard2.0/Units.dll": units.path, "lib/netstandard2.0/_._": units.path},
    )
    calm, boxing = meters("Units.Scale(n) > 0 ? null : string.Empty"), meters("Units.Scale(n)")
    pack(feed, "Meters", "1.0.0", {"lib/net8.0/Meters.dll": calm, "lib/netstandard2.0/Meters.dll": boxing}, needs)
    pack(feed, "Meters", "1.1.0-rc.1", {"lib/net8.0/Meters.dll": boxing}, needs)
    pack(feed, "Bundle", "1.0.0", {}, needs)
    gate = ("--fail-on-new", "allocation")
    result = jitrr.with_json("diff", "meters@1.0", "Meters@1.1.0-rc.1", *gate, status=2, **tree.options)
    assert (names(result.json), result.json["not_compiled"]) == (["Meters:Of"], [])
    assert "meters@1.0: taking net8.0 of net8.0, netstandard2.0" in result.stderr
    chosen = jitrr.json("explain", "Meters@1.0.0", "--framework", "netstandard2.0", **tree.options)
    assert len(allocations(chosen)) == 1

    # A file is not mistaken for the published package of its version.
    rebuilt = pack(tmp_path / "out", "Meters", "1.0.0", {"lib/net8.0/Meters.dll": boxing}, needs)
    renamed = rebuilt.rename(tmp_path / "out" / "new.nupkg")
    result = jitrr.json("diff", "Meters@1.0.0", renamed, *gate, status=2, **tree.options)
    assert (names(result), result["not_compiled"]) == (["Meters:Of"], [])

    (tmp_path / "text.nupkg").write_text("no zip")
    for target, words in [
        ("Meters@1.0.5", ["cannot get Meters@1.0.5", "NU1102", "dotnet nuget list source"]),
        ("Meters@newest", ["such as Meters@1.2.3"]),
        ("Meters@1.0.x", ["such as Meters@1.2.3"]),
        ("Bundle@1.0.0", ["Bundle@1.0.0 has no assembly", "such as Units@1.0.0"]),
        (tmp_path / "text.nupkg", ["text.nupkg"]),
        ("Absent.csproj", ["cannot read Absent.csproj"]),
    ]:
        refusal = jitrr("disasm", target, status=255, **tree.options).stderr
        assert all(each in refusal for each in words), refusal
    assert tree.leftovers() == []
