"""Recordings that many tests read. Each is kept until the program, the recorder or the runtime changes."""

import functools
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.cache import cached_folder, digest
from support.dotnet import csc_command, fsc_command, stock_runtime
from support.paths import BUILD, CACHE, ROOT, SHIM, THOROUGH, WORKLOADS
from support.programs import Build, run
from support.workloads import build_workload

COMPILERS = {"csc": csc_command, "fsc": fsc_command}
RECORDINGS = CACHE / "recordings"
# The tests for Windows put theirs here.
recorder = Build(BUILD).jitrr


@dataclass(frozen=True)
class Recording:
    """Stands for its path in a command line. Tests must not change it."""

    path: Path
    summary: dict  # collect's JSON
    stdout: str
    stderr: str

    def __fspath__(self):
        return str(self.path)

    def __str__(self):
        return str(self.path)


@functools.cache
def recorder_digest(jitrr):
    """The shim's code, and of jitrr only the sources of collect, so that work on replay keeps the recordings."""
    if jitrr.rid == "win-x64":
        return digest(*jitrr.path.parents[1].glob("lib/jitrr/jitrr-shim.dll"), jitrr.path)
    if THOROUGH:
        return digest(SHIM, jitrr.path)
    with tempfile.TemporaryDirectory() as folder:
        code = Path(folder, "shim")
        run("objcopy", "--strip-all", "--remove-section=.note.gnu.build-id", SHIM, code)
        return digest(code, *sorted(ROOT.glob("cli/collect*.c")), *sorted(ROOT.glob("record/launch/**/*.c")))


def record_command(name, command, *options, env=None, inputs=()):
    """The Recording of `collect OPTIONS -- command(folder)`. `inputs` are the files it reads outside the cache."""

    def collect(folder):
        arguments = ("-o", folder / f"{name}.mch", *options, "--", *command(folder))
        result = recorder.with_json("collect", *arguments, env=env)
        (folder / "result.json").write_text(json.dumps([result.json, result.stdout, result.stderr]), encoding="utf-8")

    words = [str(word).removeprefix(str(ROOT)) for word in (*options, *command(Path()))]
    folder = RECORDINGS / f"{name}-{digest(recorder_digest(recorder), stock_runtime(), words, env, *inputs)}"
    cached_folder(folder, collect)
    return Recording(folder / f"{name}.mch", *json.loads((folder / "result.json").read_text(encoding="utf-8")))


def record(name, all_methods=False, runtime=None):
    """The Recording of a workload, "csc" or "fsc". All but the last can run on another `runtime`."""
    return record_once(recorder, name, all_methods, runtime)


@functools.cache
def record_once(_recorder, name, all_methods, runtime):
    options = ["--all-methods"] if all_methods else []
    if name in COMPILERS:
        command = functools.partial(COMPILERS[name], runtime=runtime) if runtime else COMPILERS[name]
        return record_command(name, command, *options, inputs=sorted(WORKLOADS.glob("compilers/*")))
    return record_command(name, lambda _: build_workload(name, runtime=runtime).command, *options)
