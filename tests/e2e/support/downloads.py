"""Other .NET runtimes, and programs from conda-forge. Each is fetched once. Offline, their tests are skipped."""

import functools
import shutil

import pytest

from support.cache import cached_folder
from support.dotnet import FRAMEWORK, RELEASES, WEB_FRAMEWORK, Runtime, stock_runtime
from support.nuget import fetch_or_skip, package
from support.paths import DOWNLOADS
from support.programs import run

RUNTIME_PACK = f"{FRAMEWORK}.Runtime.linux-x64"


def copy_runtime_pack(framework, version, folder, rid="linux-x64"):
    pack = package(f"{framework}.Runtime.{rid}", version) / "runtimes" / rid
    for part in (*pack.glob("native"), *pack.glob("lib/net*")):
        shutil.copytree(part, folder, dirs_exist_ok=True)


def assemble_root(runtime, rid="linux-x64", host=None):
    """The runtime pack has all of a .NET root but the dotnet program, and any version of that will do."""
    copy_runtime_pack(FRAMEWORK, runtime.version, runtime.folder, rid)
    resolver = runtime.root / "host" / "fxr" / runtime.version
    resolver.mkdir(parents=True)
    shutil.move(next(runtime.folder.glob("*hostfxr.*")), resolver)
    shutil.copy(host or stock_runtime().host, runtime.root)


@functools.cache
def other_runtime(version, web=False):
    """A Runtime in a root of its own. `version` is "8", "9", "11" or a whole one such as "10.0.0".

    With `web` the root has ASP.NET Core too.
    """
    version = RELEASES.get(str(version), version)
    runtime = Runtime(DOWNLOADS / f"dotnet-{version}", version)
    cached_folder(runtime.root, lambda _: assemble_root(runtime))
    if web:
        folder = runtime.root / "shared" / WEB_FRAMEWORK / version
        cached_folder(folder, lambda _: copy_runtime_pack(WEB_FRAMEWORK, version, folder))
    return runtime


def has_zjit(ruby):
    return run(ruby, "--zjit", "-e", "exit RubyVM::ZJIT.enabled?", status=None).returncode == 0


def conda_package(name, version):
    """The prefix that holds this package of conda-forge."""

    def install(folder):
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if conda is None:
            pytest.skip(f"there is no micromamba, mamba or conda to fetch {name} {version}")
        options = ("--yes", "--override-channels", "--channel", "conda-forge", "--prefix", folder / "env")
        fetch_or_skip(f"{name} {version}", conda, "create", *options, f"{name}={version}")

    return cached_folder(DOWNLOADS / f"{name}-{version}", install) / "env"


def ruby_with_zjit():
    installed = shutil.which("ruby")
    if installed and has_zjit(installed):
        return installed
    return conda_package("ruby", "4.0") / "bin" / "ruby"
