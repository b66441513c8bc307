"""Taking chance out of a .NET program's run: the clock, the addresses, and the race between tiering and the exit."""

import os

import pytest

from support.cache import cached_folder, digest
from support.dotnet import compile_csharp
from support.paths import CACHE, WORKLOADS
from support.programs import run

DAY_MS = 24 * 60 * 60 * 1000


def long_uptime():
    """Variables. The stack guard is the uptime in ms, and a diffable listing hides only numbers from 2^18 on."""
    source = WORKLOADS / "diff" / "uptime.c"

    def build(folder):
        run("cc", "-shared", "-fPIC", "-o", folder / "uptime.so", source)

    folder = cached_folder(CACHE / "uptime" / digest(source), build)
    return {"LD_PRELOAD": str(folder / "uptime.so"), "UPTIME_MS": str(DAY_MS)}


def fixed_addresses(program, folder):
    """The command that runs a copy of it without address randomisation. Code depends on how far apart things are."""
    words = ["setarch", "--addr-no-randomize"]
    probe = run(*words, "true", status=None)
    if probe.returncode != 0:
        pytest.skip(f"address randomisation cannot be turned off: {probe.stderr.strip()}")
    # The kernel may map an assembly into a gap near the runtime, and the shim leaves other gaps. None holds this much.
    copy = program.copy_to(folder / "program")
    os.truncate(copy.path, 256 << 20)
    return [*words, *copy.command]


def exit_after_tiering(runtime=None):
    """Variables with which a program ends only when no compile is left in the background."""
    hook = compile_csharp(WORKLOADS / "libraries" / "ExitAfterTiering.cs", library=True, runtime=runtime)
    return {"DOTNET_STARTUP_HOOKS": hook.path, "DOTNET_TC_BackgroundWorkerTimeoutMs": 0}
