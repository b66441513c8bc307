"""The installed .NET 10 SDK, and compiling with it."""

import functools
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from support.cache import cached_folder, digest
from support.paths import CACHE, WORKLOADS
from support.programs import run

FRAMEWORK = "Microsoft.NETCore.App"
# Without these the SDK leaves servers running after a test.
SDK_ENVIRONMENT = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_USE_MSBUILD_SERVER": "0",
    "DOTNET_NOLOGO": "1",
    "MSBUILDDISABLENODEREUSE": "1",
    "UseSharedCompilation": "false",
}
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

    @property
    def command(self):
        """The command line that runs it on the stock runtime."""
        return [stock_runtime().host, self.path]

    def command_on(self, runtime):
        return [runtime.host, self.path]

    def copy_to(self, folder):
        """A copy, with all that lies beside it, for a test to change or delete."""
        shutil.copytree(self.path.parent, folder, dirs_exist_ok=True)
        return Assembly(folder / self.path.name)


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


def sdk_folder():
    return newest_10(stock_runtime().root / "sdk")


def framework_references(runtime=None):
    """The reference assemblies of .NET 10, or else the assemblies of `runtime` itself."""
    if runtime is not None:
        return [path for path in sorted(runtime.folder.glob("System*.dll")) if "Native" not in path.name]
    return sorted((newest_10(stock_runtime().root / "packs" / f"{FRAMEWORK}.Ref") / "ref" / "net10.0").glob("*.dll"))


def csc(*args, runtime=None):
    references = [f"-r:{path}" for path in framework_references(runtime)]
    compiler = sdk_folder() / "Roslyn" / "bincore" / "csc.dll"
    return [stock_runtime().host, compiler, "-nologo", "-noconfig", "-deterministic", *references, *args]


def csc_command(folder):
    """The C# compiler at work on a small program. It writes into `folder`."""
    return csc("-optimize", "-nullable:enable", f"-out:{folder}/Ledger.dll", WORKLOADS / "compilers" / "Ledger.cs")


def fsc_command(folder):
    """The F# compiler at work on a small program. It writes into `folder`."""
    tools = sdk_folder() / "FSharp"
    references = [f"-r:{path}" for path in [tools / "FSharp.Core.dll", *framework_references()]]
    options = ["--nologo", "--noframework", "--targetprofile:netcore", "--nocopyfsharpcore", "--nowin32manifest"]
    files = [f"--out:{folder}/Ledger.dll", WORKLOADS / "compilers" / "Ledger.fs"]
    return [stock_runtime().host, tools / "fsc.dll", *options, "--optimize+", *references, *files]


def compile_csharp(*sources, name=None, optimize=True, library=False, references=(), absent=(), runtime=None, flags=()):
    """Compiles sources, each a Path or C# text, into a cached Assembly, which tests must not change.

    It is named after the first file. The assemblies in `references` are copied beside it, and those in `absent` are
    not. With `runtime` it is built for that Runtime instead of .NET 10. `flags` go to the compiler.
    """
    name = name or (sources[0].stem if isinstance(sources[0], Path) else "app")
    major = (runtime or stock_runtime()).version.split(".")[0]
    libraries = [assembly.path for assembly in (*references, *absent)]
    options = ["-unsafe", "-optimize+" if optimize else "-debug:embedded", f"-target:{'library' if library else 'exe'}"]
    options += flags
    configuration = {
        "runtimeOptions": {
            "framework": {"name": FRAMEWORK, "version": f"{major}.0.0"},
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
    return Assembly(cached_folder(CACHE / "csharp" / f"{name}-{key}", build) / f"{name}.dll")
