"""What scripts/package makes, and a user who has never had the dotnet tool."""

import re

from support import cross
from support.cache import locked
from support.nuget import SDK_ENVIRONMENT
from support.paths import BUILDS, ROOT, SCRIPTS_LOCK
from support.programs import run

OF_DOTNET = re.compile(r"lib(c|m|gcc_s)\.so\.\d")


def make_packages(rid, folder):
    with locked(SCRIPTS_LOCK):
        run(ROOT / "scripts/package", "-o", folder, rid, *cross.QUICK_BUILD, env={"JITRR_CROSS_BUILDS": BUILDS})
    return folder


def new_user(home):
    """The environment. NuGet would take a package that it has seen before from its cache."""
    home.mkdir()
    unset = dict.fromkeys(("DOTNET_CLI_HOME", "NUGET_PACKAGES", "XDG_CACHE_HOME", "XDG_DATA_HOME"))
    return {**SDK_ENVIRONMENT, **unset, "HOME": home, "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}


def install(packages, env):
    """The folder that has the command."""
    run("dotnet", "tool", "install", "--global", "jitrr", "--source", packages, env=env, cwd=env["HOME"])
    return env["HOME"] / ".dotnet/tools"


def libraries_from_outside(tree, start):
    """What the loader takes from the system, beyond what .NET needs. start(program, env=...) runs a program."""
    traces = [start(program, env={"LD_TRACE_LOADED_OBJECTS": 1}).stdout for program in (tree / "bin").iterdir()]
    found = re.findall(r"(lib\S+) => (.*)", "".join(traces))
    assert any(name.startswith("libzip") for name, _ in found)
    return {name for name, place in found if not place.startswith(str(tree)) and not OF_DOTNET.fullmatch(name)}
