"""The installed .NET 10 SDK, and compiling with it."""

import functools
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from support.cache import cached_folder, digest
from support.nuget import package
from support.paths import CACHE, WORKLOADS
from support.programs import run

FRAMEWORK = "Microsoft.NETCore.App"
WEB_FRAMEWORK = "Microsoft.AspNetCore.App"
# The release that stands for each major version besides the installed one.
RELEASES = {"8": "8.0.34", "9": "9.0.23", "11": "11.0.0"}
# The SDK's C# compiler needs .NET 10. These run on the older versions.
OLDER_COMPILERS = {"8": ("4.0.1", "tasks/netcoreapp3.1/bincore"), "9": ("4.14.0", "tasks/netcore/bincore")}
# One warm compiler serves every compile of a run, and ends by itself.
COMPILER_SERVER = ("-shared:jitrr-tests", "-keepalive:120")
# It outlives the test that starts it, and so must not take on that test's settings.
PLAIN = {"LD_PRELOAD": None, "TMPDIR": None, "DOTNET_TieredPGO": 0, "DOTNET_gcServer": 0}


@dataclass(frozen=True)
class Runtime:
    """A .NET root and the runtime in it that tests use."""

    root: Path
    version: str

    @property
    def major(self):
        return self.version.split(".")[0]

    @property
    def host(self):
        return self.root / "dotnet"

    @property
    def folder(self):
        return self.root / "shared" / FRAMEWORK / self.version

    @property
    def jit(self):
        return self.folder / "libclrjit.so"


@dataclass(frozen=True)
class Assembly:
    path: Path
    runtime: Runtime = None

    @property
    def command(self):
        """The command line that runs it on the runtime that it was built for."""
        return self.command_on(self.runtime or stock_runtime())

    def command_on(self, runtime):
        return [runtime.host, self.path]

    def copy_to(self, folder):
        """A copy, with all that lies beside it, for a test to change or delete."""
        shutil.copytree(self.path.parent, folder, dirs_exist_ok=True)
        return Assembly(folder / self.path.name, self.runtime)


def newest_10(folder):
    releases = [entry for entry in folder.glob("10.*") if "-" not in entry.name]
    assert releases, f"{folder} holds no .NET 10: run scripts/setup"
    return max(releases, key=lambda entry: [int(part) for part in entry.name.split(".")])


@functools.cache
def stock_runtime():
    assert shutil.which("dotnet"), "dotnet is not on PATH: run the tests through scripts/test"
    # Each line is "VERSION [ROOT/sdk]".
    root = Path(run("dotnet", "--list-sdks").stdout.splitlines()[-1].split("[", 1)[1].rstrip("]")).parent.resolve()
    return Runtime(root, newest_10(root / "shared" / FRAMEWORK).name)


def renumbered(jit, file_version, folder):
    """A copy of the library in a new folder, with another file version."""
    library, copy = jit.read_bytes(), folder / jit.name
    stamp = re.search(rb"@\(#\)Version [0-9.]+", library)[0]
    folder.mkdir()
    copy.write_bytes(library.replace(stamp, f"@(#)Version {file_version}".encode().ljust(len(stamp))))
    return copy


def sdk_folder():
    return newest_10(stock_runtime().root / "sdk")


@functools.cache
def framework_references(runtime=None, framework=FRAMEWORK):
    """The reference assemblies for `runtime`, or else for .NET 10."""
    major, name = (runtime or stock_runtime()).major, f"{framework}.Ref"
    pack = package(name, RELEASES[major]) if major in RELEASES else newest_10(stock_runtime().root / "packs" / name)
    return sorted((pack / "ref" / f"net{major}.0").glob("*.dll"))


def csc(*args, runtime=None, on=None):
    """The command line of a C# compiler that builds for `runtime` and runs on `on`. Both are .NET 10 by default."""
    on = on or stock_runtime()
    folder = sdk_folder() / "Roslyn" / "bincore"
    if on.major in OLDER_COMPILERS:
        version, place = OLDER_COMPILERS[on.major]
        folder = package("Microsoft.Net.Compilers.Toolset", version) / place
    references = [f"-r:{path}" for path in framework_references(runtime)]
    return [on.host, folder / "csc.dll", "-nologo", "-noconfig", "-deterministic", *references, *args]


def csc_command(folder, runtime=None):
    """A C# compiler at work on a small program, running on `runtime`. It writes into `folder`."""
    files = (f"-out:{folder}/Ledger.dll", WORKLOADS / "compilers" / "Ledger.cs")
    return csc("-optimize", "-nullable:enable", *files, runtime=runtime, on=runtime)


def fsc_command(folder):
    """The F# compiler at work on a small program. It writes into `folder`."""
    tools = sdk_folder() / "FSharp"
    references = [f"-r:{path}" for path in [tools / "FSharp.Core.dll", *framework_references()]]
    options = ["--nologo", "--noframework", "--targetprofile:netcore", "--nocopyfsharpcore", "--nowin32manifest"]
    files = [f"--out:{folder}/Ledger.dll", WORKLOADS / "compilers" / "Ledger.fs"]
    return [stock_runtime().host, tools / "fsc.dll", *options, "--optimize+", *references, *files]


def compile_csharp(
    *sources, name=None, optimize=True, library=False, references=(), absent=(), runtime=None, flags=(), web=False
):
    """Compiles sources, each a Path or C# text, into a cached Assembly, which tests must not change.

    It is named after the first file. The assemblies in `references` are copied beside it, and those in `absent` are
    not. With `runtime` it is built for that Runtime instead of .NET 10. `flags` go to the compiler. With `web` it uses
    ASP.NET Core.
    """
    name = name or (sources[0].stem if isinstance(sources[0], Path) else "app")
    major = (runtime or stock_runtime()).major
    libraries = [assembly.path for assembly in (*references, *absent)]
    options = ["-unsafe", "-optimize+" if optimize else "-debug:embedded", f"-target:{'library' if library else 'exe'}"]
    options += [*flags, *(f"-r:{path}" for path in (framework_references(runtime, WEB_FRAMEWORK) if web else ()))]
    configuration = {
        "runtimeOptions": {
            "framework": {"name": WEB_FRAMEWORK if web else FRAMEWORK, "version": f"{major}.0.0"},
            "configProperties": {"System.Globalization.Invariant": True},
        }
    }

    def build(folder):
        files = list(sources)
        for index, source in enumerate(sources):
            if isinstance(source, str):
                files[index] = folder / f"source{index}.cs"
                files[index].write_text(source, encoding="utf-8")
        linked = [f"-r:{path}" for path in libraries]
        run(*csc(*COMPILER_SERVER, *options, *linked, f"-out:{folder}/{name}.dll", *files, runtime=runtime), env=PLAIN)
        for assembly in references:
            shutil.copy(assembly.path, folder)
        if not library:
            (folder / f"{name}.runtimeconfig.json").write_text(json.dumps(configuration), encoding="utf-8")

    # Symbols name their source files.
    paths = list(map(str, sources)) if any(option.startswith("-debug") for option in options) else []
    key = digest(*sources, paths, *libraries, len(references), options, configuration, str(sdk_folder()))
    return Assembly(cached_folder(CACHE / "csharp" / f"{name}-{key}", build) / f"{name}.dll", runtime)
