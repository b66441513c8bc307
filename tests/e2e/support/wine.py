"""Microsoft's .NET for Windows, under Wine."""

import contextlib
import functools
import os
import platform
import re
import subprocess
from dataclasses import dataclass

import pytest

from support.cache import cached_folder, locked
from support.cross import WINDOWS, cross_build
from support.dotnet import FRAMEWORK, RELEASES, Runtime, stock_runtime
from support.downloads import assemble_root
from support.nuget import fetch_or_skip
from support.paths import BUILDS, DOWNLOADS, FAULTY_JIT, ROOT, SCRIPTS_LOCK
from support.programs import Build, Program, environment, run

WINE = ROOT / "scripts" / "wine"
PREFIX = {"WINEPREFIX": BUILDS / "wine-prefix"}
SDK = DOWNLOADS / "windows-sdk" / "dotnet"
SHIM = BUILDS / WINDOWS / "lib" / "jitrr" / "jitrr-shim.dll"
WAY_IN = "{6A697472-7200-4000-8000-000000000000}"
# Every workload on every version takes some minutes.
RUNS_ALL = bool(os.environ.get("JITRR_ALL_WINDOWS"))
TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class WindowsRuntime(Runtime):
    @property
    def host(self):
        return self.root / "dotnet.exe"

    @property
    def jit(self):
        return self.folder / "clrjit.dll"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@functools.cache
def windows_runtime(major="10"):
    """`major` may also be a whole version."""
    version = stock_runtime().version if major == "10" else RELEASES.get(major, major)
    runtime = WindowsRuntime(DOWNLOADS / f"dotnet-{version}-{WINDOWS}", version)
    cached_folder(runtime.root, lambda _: assemble_root(runtime, WINDOWS, SDK / "dotnet.exe"))
    return runtime


def wine(*command, env=None, **options):
    """run() for a Windows program, which sees a path of Linux on the drive Z:."""
    return run(WINE, *command, env={**PREFIX, **(env or {})}, **{"timeout": TIMEOUT_SECONDS, **options})


@functools.cache
def build_for_tests(target):
    """The folder of the tests' own programs."""
    with locked(SCRIPTS_LOCK):
        run("cmake", "--build", BUILDS / WINDOWS, "--target", target)
    return BUILDS / WINDOWS / "tests"


def windows_faulty_jit():
    return build_for_tests("faulty_jit") / "faulty_jit" / "clrjit.dll"


def counterpart(word):
    """The dotnet program, the JIT or the framework for Windows, if the word names that of Linux."""
    if str(word) == str(FAULTY_JIT):
        return windows_faulty_jit()
    roots = rf"(?:{re.escape(str(stock_runtime().root))}|{re.escape(str(DOWNLOADS))}/dotnet-([\d.]+))"
    found = re.fullmatch(rf"{roots}/(dotnet|shared/{FRAMEWORK}/[\d.]+(/libclrjit.so)?)", str(word))
    if not found:
        return word
    runtime = windows_runtime(found[1] or "10")
    return runtime.host if found[2] == "dotnet" else runtime.jit if found[3] else runtime.folder


class WindowsProgram(Program):
    """One of the project's programs for Windows, which a test calls just as that of Linux."""

    rid = WINDOWS

    def __call__(self, *args, env=None, **options):
        env = {"DOTNET_ROOT": windows_path(windows_runtime().root), **(env or {})}
        env["FAULTY_JIT_REAL"] = counterpart(os.environ.get("FAULTY_JIT_REAL"))
        result = wine(self.path, *map(counterpart, args), env=env, **options)
        result.stdout, result.stderr = self.as_on_linux(result.stdout), self.as_on_linux(result.stderr)
        return result

    def as_on_linux(self, text):
        return re.sub(r"\bZ:(?=/)", "", text).replace("an access violation", "SIGSEGV")


PROGRAMS = Build(BUILDS / WINDOWS, lambda path: WindowsProgram(path.with_suffix(".exe")))


def profiler(shim=SHIM):
    """The variables that bring the shim in."""
    return {
        "CORECLR_ENABLE_NOTIFICATION_PROFILERS": 1,
        "CORECLR_NOTIFICATION_PROFILERS": f"{windows_path(shim)}={WAY_IN};",
    }


@contextlib.contextmanager
def running_wine():
    """Builds for Windows, and keeps Wine's services up: a program that started while they were ending would fail."""
    if (platform.freedesktop_os_release()["ID"], platform.machine()) != ("debian", "x86_64"):
        pytest.skip("scripts/wine needs Debian for x86-64")
    with locked(SCRIPTS_LOCK):
        fetch_or_skip("Wine and the SDK for Windows", ROOT / "scripts" / "setup", "wine")
    cross_build(WINDOWS)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    # Other workers may be using them too. They end by themselves.
    with subprocess.Popen([WINE, "cmd"], env=environment(PREFIX), **pipes) as idler:
        try:
            assert idler.stdout.readline(), "Wine does not start: try scripts/wine cmd"
            yield
        finally:
            idler.kill()
