"""Packages, which `dotnet restore` fetches once. Offline, a test that needs one is skipped."""

import functools
import re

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
# How NuGet, apt and the condas say that they reach no server. One that answers and lacks a package is a failure.
OFFLINE = re.compile(
    r"(Resource temporarily unavailable|Name or service not known) \(\S+:\d+\)|Network is unreachable"
    r"|Temporary failure resolving|Could(n't| not) resolve|HTTP 000 CONNECTION FAILED"
)


def fetch_or_skip(what, *command):
    result = run(*command, status=None, env={**SDK_ENVIRONMENT, "DOTNET_CLI_UI_LANGUAGE": "en", "LC_ALL": "C.UTF-8"})
    if result.returncode != 0 and (sign := OFFLINE.search(result.output)):
        pytest.skip(f"cannot fetch {what} offline: {sign[0]}")
    assert result.returncode == 0, f"cannot fetch {what}\n{result}"


@functools.cache
def package(name, version):
    """The folder of the unpacked package, inside PACKAGES."""

    def restore(folder):
        (folder / "fetch.csproj").write_text(PROJECT.format(name=name, version=version), encoding="utf-8")
        fetch_or_skip(f"{name} {version}", "dotnet", "restore", folder / "fetch.csproj", "--packages", PACKAGES)

    cached_folder(DOWNLOADS / "restores" / f"{name}-{version}", restore)
    return PACKAGES / name.lower() / version
