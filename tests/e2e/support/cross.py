"""What scripts/cross-build makes, and .NET programs for those systems that run on this one."""

import shutil

import pytest

from support.cache import cached_folder, digest, locked
from support.dotnet import FRAMEWORK, Runtime, stock_runtime
from support.downloads import assemble_root
from support.nuget import fetch_or_skip, package
from support.paths import BUILDS, CACHE, DOWNLOADS, ROOT, SCRIPTS_LOCK, WORKLOADS
from support.programs import run

ARM64, MUSL, WINDOWS = "linux-arm64", "linux-musl-x64", "win-x64"
ARM64_ROOT = DOWNLOADS / "arm64" / "root"
# Building takes most of these tests' time, and optimising most of that.
QUICK_BUILD = ("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-Og")
# What the SDK replaces with the assembly's name when it makes an app's executable.
APP_NAME_PLACEHOLDER = b"c3ab8ff13720e8ad9047dd39466b3c8974e592c2fa383d4a3960714caef0c4f2"


def need(*programs):
    if absent := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{absent[0]} is not installed")


def cross_build(rid):
    """The build folder."""
    need(*(["apt-get"] if rid == WINDOWS else ["aarch64-linux-gnu-gcc", "musl-gcc"]))
    with locked(SCRIPTS_LOCK):
        fetch_or_skip(f"the tools for {rid}", ROOT / "scripts" / "setup", "windows" if rid == WINDOWS else "cross")
        run(ROOT / "scripts" / "cross-build", rid, *QUICK_BUILD, env={"JITRR_CROSS_BUILDS": BUILDS})
    return BUILDS / rid


def foreign_runtime(rid):
    """A .NET root for that system, of the installed release. Its dotnet program is still x64's."""
    runtime = Runtime(DOWNLOADS / f"dotnet-{stock_runtime().version}-{rid}", stock_runtime().version)
    cached_folder(runtime.root, lambda _: assemble_root(runtime, rid))
    return runtime


def executable(assembly, rid, folder):
    """Copies the Assembly into `folder` with an executable for that system, which finds .NET by DOTNET_ROOT."""
    path = assembly.copy_to(folder).path
    host = package(f"{FRAMEWORK}.Host.{rid}", stock_runtime().version) / "runtimes" / rid / "native" / "apphost"
    program = path.with_suffix("")
    name = path.name.encode().ljust(len(APP_NAME_PLACEHOLDER), b"\0")
    program.write_bytes(host.read_bytes().replace(APP_NAME_PLACEHOLDER, name))
    program.chmod(0o755)
    return program


def musl_libraries():
    """The folder for LD_LIBRARY_PATH that lets .NET for musl start."""
    need("musl-gcc")
    stubs = WORKLOADS / "musl" / "glibc_stubs.c"

    def build(folder):
        for name in ("libstdc++.so.6", "libgcc_s.so.1"):
            (folder / name).symlink_to(run("gcc", f"-print-file-name={name}").stdout.strip())
        # libstdc++ asks for this file.
        run("musl-gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", stubs, "-o", folder / "ld-linux-x86-64.so.2")

    return cached_folder(CACHE / "musl" / digest(stubs), build)


def emulated(*command, env=None):
    """The command line that runs an arm64 program. Only that program gets `env`, and not the emulator."""
    need("qemu-aarch64")
    settings = [word for name, value in (env or {}).items() for word in ("-E", f"{name}={value}")]
    return ["qemu-aarch64", "-L", ARM64_ROOT, *settings, *command]
