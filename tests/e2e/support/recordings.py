"""Recordings that many tests read. Each is kept until the program, the recorder or the runtime changes."""

import json
from dataclasses import dataclass
from pathlib import Path

from support.cache import cached_folder, digest
from support.dotnet import csc_command, fsc_command, stock_runtime
from support.paths import BUILD, CACHE, SHIM, WORKLOADS
from support.programs import Build
from support.workloads import build_workload

COMPILERS = {"csc": csc_command, "fsc": fsc_command}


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


def record(name, all_methods=False):
    """The Recording of a workload, "csc" or "fsc"."""
    jitrr = Build(BUILD).jitrr
    folder = CACHE / "recordings" / f"{name}-{'all' if all_methods else 'default'}"
    path = folder / f"{name}.mch"
    if name in COMPILERS:
        command, sources = COMPILERS[name](folder), sorted(WORKLOADS.glob("compilers/*"))
    else:
        command, sources = build_workload(name).command, []

    def collect(_):
        result = jitrr.with_json("collect", "-o", path, *(["--all-methods"] if all_methods else []), "--", *command)
        (folder / "result.json").write_text(json.dumps([result.json, result.stdout, result.stderr]), encoding="utf-8")

    cached_folder(folder, collect, digest(jitrr.path, SHIM, stock_runtime(), command, *sources))
    return Recording(path, *json.loads((folder / "result.json").read_text(encoding="utf-8")))
