"""compile takes the dependencies that the program would run with."""

import json
import shutil

import pytest

from support import nuget
from support.programs import run

ASSET = "lib/net8.0/Native.dll"
SYSTEM_ASSETS = {f"runtimes/{rid}/{ASSET}": {"rid": rid, "assetType": "runtime"} for rid in ("unix", "win")}
STUB = "public static class Native { public static int Answer() => throw new System.PlatformNotSupportedException(); }"
REAL = "public static class Native { public static int Answer() => 4242; }"
CALLER = "public static class Caller { public static int Ask() => Native.Answer(); }"
MAIN = "System.Console.Write(Caller.Ask());"


@pytest.fixture(scope="module")
def built(csharp):
    stub, real = (csharp(source, name="Native", library=True) for source in (STUB, REAL))
    library = csharp(CALLER, name="Library", library=True, references=[stub])
    return {"stub": stub.path, "real": real.path, "library": library.path, "app": csharp(MAIN, references=[library])}


def put(file, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, path)


def write_manifest(assembly, **assets):
    native = {"runtime": {ASSET: {}}, "runtimeTargets": SYSTEM_ASSETS}
    projects = {f"{name}/1.0.0": {"runtime": {f"{name}.dll": {}}} for name in {assembly.stem, "Library"}}
    libraries = {name: {"type": "project", "sha512": ""} for name in projects}
    libraries["Some.Package/1.0.0"] = {"type": "package", "sha512": "", "path": "some.package/1.0.0"}
    targets = {"net": {**projects, "Some.Package/1.0.0": native | assets}}
    manifest = {"runtimeTarget": {"name": "net"}, "targets": targets, "libraries": libraries}
    assembly.with_suffix(".deps.json").write_text(json.dumps(manifest), encoding="utf-8-sig")


def code_of_ask(jitrr, tmp_path, *words, **options):
    result = jitrr.with_json("compile", "-o", tmp_path / "out.mch", *words, **options)
    assert result.json["skipped"] == []
    return jitrr("disasm", "--method", "Caller:Ask", tmp_path / "out.mch").stdout


@pytest.mark.parametrize("manifest", ["own", "app", "reference"])
def test_the_code_for_this_system_is_taken_over_a_stub(jitrr, built, tmp_path, manifest):
    app = built["app"].copy_to(tmp_path / "publish")
    library = app.path.with_name("Library.dll")
    put(built["stub"], app.path.with_name("Native.dll"))
    for asset in SYSTEM_ASSETS:
        put(built["real"], app.path.parent / asset)
    write_manifest(app.path)
    answer = int(run(*app.command).stdout)
    if manifest == "own":
        app.path.with_suffix(".deps.json").unlink()
        write_manifest(library)
    words = ["-r", library.parent, shutil.copy(library, tmp_path)] if manifest == "reference" else [library]
    assert f"eax, 0x{answer:X}" in code_of_ask(jitrr, tmp_path, *words)


@pytest.mark.parametrize(
    "told_by", ["variable", *(pytest.param(place, marks=pytest.mark.slow) for place in ("project", "current"))]
)
def test_a_librarys_packages_are_found_where_nuget_keeps_them(jitrr, built, tmp_path, told_by):
    packages, library = tmp_path / "packages", tmp_path / "project" / "bin" / "Library.dll"
    put(built["library"], library)
    put(built["stub"], packages / "some.package/1.0.0" / ASSET)
    for asset in SYSTEM_ASSETS:
        put(built["real"], packages / "some.package/1.0.0" / asset)
    (packages / "some.package/1.0.0/libnative.so").touch()
    write_manifest(library, native={"libnative.so": {}} if told_by == "project" else {})
    (tmp_path / "current").mkdir()
    if told_by != "variable":
        setting = f'<add key="globalPackagesFolder" value="{packages}"/>'
        (tmp_path / told_by / "nuget.config").write_text(f"<configuration><config>{setting}</config></configuration>")
    env = {"NUGET_PACKAGES": packages if told_by == "variable" else None}
    assert f"eax, 0x{4242:X}" in code_of_ask(jitrr, tmp_path, library, cwd=tmp_path / "current", env=env)


@pytest.mark.slow
def test_packages_are_found_where_the_project_restored_them(jitrr, xunit_project, dotnet, tmp_path):
    project = tmp_path / "library"
    project.mkdir()
    (project / "L.cs").write_text(
        "public static class L { public static void Check(bool it) => Xunit.Assert.True(it); }"
    )
    (project / "L.csproj").write_text(
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework>'
        "<NuGetAudit>false</NuGetAudit><RestorePackagesPath>../own</RestorePackagesPath></PropertyGroup>"
        '<ItemGroup><PackageReference Include="xunit.assert" Version="2.9.3" /></ItemGroup></Project>'
    )
    env = {"NUGET_PACKAGES": tmp_path / "empty"}
    run(dotnet, "build", "-c", "Release", "--source", nuget.PACKAGES, cwd=project, env=env)
    result = jitrr.with_json("compile", project / "bin/Release/net10.0/L.dll", cwd=tmp_path, env=env)
    assert (result.json["compiled"], result.json["skipped"]) == (1, [])


@pytest.mark.parametrize("text", ["", "{ not JSON", '{"runtimeTarget": {"name": "a"}, "targets": {}}'])
def test_a_damaged_manifest_costs_nothing_that_lies_beside_the_assembly(jitrr, built, tmp_path, text):
    put(built["library"], tmp_path / "Library.dll")
    put(built["real"], tmp_path / "Native.dll")
    (tmp_path / "Library.deps.json").write_text(text)
    assert f"eax, 0x{4242:X}" in code_of_ask(jitrr, tmp_path, tmp_path / "Library.dll")


def test_a_manifest_that_ends_the_host_is_named(jitrr, built, tmp_path):
    put(built["library"], tmp_path / "Library.dll")
    (tmp_path / "Library.deps.json").write_text("{}")
    result = jitrr("compile", "Library.dll", cwd=tmp_path, status=255)
    assert f".NET cannot read {tmp_path}/Library.deps.json" in result.stderr
