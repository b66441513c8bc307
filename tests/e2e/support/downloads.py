"""Other .NET runtimes, and Ruby. Each is fetched once, and a test that cannot have it is skipped."""

import functools
import shutil

import pytest

from support.cache import cached_folder
from support.dotnet import FRAMEWORK, SDK_ENVIRONMENT, Runtime, stock_runtime
from support.paths import DOWNLOADS
from support.programs import run

RUNTIME_PACK = f"{FRAMEWORK}.Runtime.linux-x64"
RELEASES = {"8": "8.0.0", "9": "9.0.4"}
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework><NuGetAudit>false</NuGetAudit></PropertyGroup>
  <ItemGroup><PackageDownload Include="{package}" Version="[{version}]" /></ItemGroup>
</Project>
"""


def fetch_or_skip(what, *command):
    result = run(*command, status=None, env=SDK_ENVIRONMENT)
    if result.returncode != 0:
        errors = [line for line in result.output.splitlines() if "error" in line] or [result.output[-300:]]
        pytest.skip(f"could not fetch {what}: {errors[0].strip()}")


def assemble_root(runtime):
    """The runtime pack has all of a .NET root but the dotnet program, and any version of that will do."""
    work = runtime.root / "restore"
    work.mkdir()
    project = work / "fetch.csproj"
    project.write_text(PROJECT.format(package=RUNTIME_PACK, version=runtime.version), encoding="utf-8")
    fetch_or_skip(f".NET {runtime.version}", stock_runtime().host, "restore", project, "--packages", work / "packages")
    pack = work / "packages" / RUNTIME_PACK.lower() / runtime.version / "runtimes" / "linux-x64"
    for part in (pack / "native", *pack.glob("lib/net*")):
        shutil.copytree(part, runtime.folder, dirs_exist_ok=True)
    resolver = runtime.root / "host" / "fxr" / runtime.version
    resolver.mkdir(parents=True)
    shutil.move(runtime.folder / "libhostfxr.so", resolver)
    shutil.copy(stock_runtime().host, runtime.host)
    shutil.rmtree(work)


@functools.cache
def other_runtime(version):
    """A Runtime in a root of its own. `version` is "8", "9" or a whole one such as "10.0.0"."""
    version = RELEASES.get(str(version), version)
    runtime = Runtime(DOWNLOADS / f"dotnet-{version}", version)
    cached_folder(runtime.root, lambda _: assemble_root(runtime))
    return runtime


def has_zjit(ruby):
    return run(ruby, "--zjit", "-e", "exit RubyVM::ZJIT.enabled?", status=None).returncode == 0


def install_ruby(folder):
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        pytest.skip("there is no Ruby with ZJIT on PATH, and no micromamba, mamba or conda to fetch one")
    channel = ("--override-channels", "--channel", "conda-forge")
    fetch_or_skip("Ruby 4", conda, "create", "--quiet", "--yes", *channel, "--prefix", folder / "env", "ruby=4.0")


def ruby_with_zjit():
    installed = shutil.which("ruby")
    if installed and has_zjit(installed):
        return installed
    return cached_folder(DOWNLOADS / "ruby-4.0", install_ruby) / "env" / "bin" / "ruby"
