"""What differs in .NET 8, 9 and 11 beside replay itself: names, options, sampling and single-file apps."""

import shutil

import pytest

from support import container
from support.dotnet import RELEASES
from support.listings import listings_by_title
from support.nuget import PACKAGES, SDK_ENVIRONMENT, fetch_or_skip
from support.paths import WORKLOADS
from support.programs import run
from support.stacks import SAMPLED

NO_TIERING = {"DOTNET_TieredCompilation": 0}
# The SDK builds for no framework newer than its own, but bundles any runtime pack and host that it is given.
SINGLE_FILE_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <RuntimeIdentifier>linux-x64</RuntimeIdentifier>
    <SelfContained>true</SelfContained>
    <PublishSingleFile>true</PublishSingleFile>
    <EnableSingleFileAnalyzer>false</EnableSingleFileAnalyzer>
    <InvariantGlobalization>true</InvariantGlobalization>
    <DisableTransitiveFrameworkReferenceDownloads>true</DisableTransitiveFrameworkReferenceDownloads>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup>
    <KnownFrameworkReference Update="Microsoft.NETCore.App" TargetingPackVersion="{references}"
                             LatestRuntimeFrameworkVersion="{version}" />
    <KnownAppHostPack Update="Microsoft.NETCore.App" AppHostPackVersion="{version}" />
  </ItemGroup>
</Project>
"""


@pytest.fixture(params=RELEASES)
def version(request, other_runtime):
    return other_runtime(request.param)


def test_awkward_signatures_are_spelled_as_that_version_does(jitrr, csharp, version, tmp_path):
    shapes = csharp(WORKLOADS / "names" / "Shapes.cs", library=True, runtime=version)
    program = csharp(WORKLOADS / "names" / "Signatures.cs", references=[shapes], runtime=version)
    options = {"DOTNET_JitDisasm": "*", "DOTNET_JitDisasmDiffable": 1, "DOTNET_JitStdOutFile": tmp_path / "live.txt"}
    jitrr("collect", "-o", tmp_path / "all.mch", "--", *program.command, env={**options, **NO_TIERING})
    replayed = listings_by_title(jitrr("disasm", "--diffable", "--jit", version.jit, tmp_path / "all.mch").stdout)
    assert len(replayed) > 50
    assert replayed == listings_by_title((tmp_path / "live.txt").read_text(encoding="utf-8"))


def test_options_are_recorded_and_replayed_in_that_versions_encoding(jitrr, mcs, workload, version, tmp_path):
    path = tmp_path / "options.mch"
    options = {"DOTNET_JitAlignLoops": 0, "DOTNET_JitEnablePhysicalPromotion": 0}
    command = workload("control_flow", runtime=version).command
    jitrr("collect", "--all-methods", "-o", path, "--", *command, env=options)
    assert 'name="JitEnablePhysicalPromotion" fallback=1, value result=0' in mcs("dump", 1, path).stdout
    jitrr("replay", "--verify", "--jit", version.jit, path)
    forced = ["--jit", version.jit, "--jit-option", "JitEnablePhysicalPromotion=1", path]
    assert jitrr.json("replay", "--verify", *forced, status=None)["mismatched"] > 0
    listed = jitrr("replay", "--jit", version.jit, "--jit-option", "JitDisasm=Größe Main", path).stdout
    assert [title.partition("(")[0] for title in listings_by_title(listed)] == ["ControlFlow:Main"]


def test_samples_name_the_hot_method(jitrr, csharp, version, tmp_path):
    program = csharp(*SAMPLED, runtime=version)
    jitrr("collect", "--sample", "-o", tmp_path / "hot.mch", "--", *program.command, "brief", env=NO_TIERING)
    assert jitrr.json("hot", tmp_path / "hot.mch")["methods"][0]["name"].startswith("Work:Spin[Work+Heavy]")


@pytest.mark.slow
def test_a_single_file_app_is_recorded(jitrr, dotnet, version, tmp_path):
    project, path = tmp_path / "shipped.csproj", tmp_path / "shipped.mch"
    project.write_text(SINGLE_FILE_PROJECT.format(version=version.version, references=RELEASES["8"]))
    shutil.copytree(WORKLOADS / "common", tmp_path / "common")
    shutil.copy(WORKLOADS / "statics.cs", tmp_path)
    fetch_or_skip("the runtime pack", dotnet, "restore", project, "--packages", PACKAGES)
    run(dotnet, "publish", "--no-restore", project, "-o", tmp_path / "single", env=SDK_ENVIRONMENT)
    app = tmp_path / "single" / "shipped"
    assert jitrr("collect", "--jit", version.jit, "-o", path, "--", app).stdout == run(app).stdout
    assert any(context.name.startswith("Statics:Main(") for context in container.read(path))
    replay = jitrr.json("replay", "--verify", "--jit", version.jit, path)
    assert replay["verified"] == replay["contexts"]
    shutil.rmtree(tmp_path / "single")
