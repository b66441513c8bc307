"""Packages, which `dotnet restore` fetches once. A test that cannot have one is skipped."""

import functools

import pytest

from support.cache import cached_folder
from support.paths import DOWNLOADS
from support.programs import run

PACKAGES = DOWNLOADS / "nuget"
# Without these the SDK leaves servers running after a test.
SDK_ENVIRONMENT = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_USE_MSBUILD_SERVER": "0",
    "DOTNET_NOLOGO": "1",
    "MSBUILDDISABLENODEREUSE": "1",
    "UseSharedCompilation": "false",
}
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework><NuGetAudit>false</NuGetAudit></PropertyGroup>
  <ItemGroup><PackageDownload Include="{name}" Version="[{version}]" /></ItemGroup>
</Project>
"""


def fetch_or_skip(what, *command):
    result = run(*command, status=None, env=SDK_ENVIRONMENT)
    if result.returncode != 0:
        errors = [line for line in result.output.splitlines() if "error" in line] or [result.output[-300:]]
        pytest.skip(f"could not fetch {what}: {errors[0].strip()}")


@functools.cache
def package(name, version):
    """The folder of the unpacked package, inside PACKAGES."""

    def restore(folder):
        (folder / "fetch.csproj").write_text(PROJECT.format(name=name, version=version), encoding="utf-8")
        fetch_or_skip(f"{name} {version}", "dotnet", "restore", folder / "fetch.csproj", "--packages", PACKAGES)

    cached_folder(DOWNLOADS / "restores" / f"{name}-{version}", restore)
    return PACKAGES / name.lower() / version
