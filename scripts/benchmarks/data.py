"""The workload and the files that are measured. Each is made once, and again when the shim changes."""

import hashlib
import itertools
import json
import os
import shutil
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.runs import BenchError, Word, call, say

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
JITRR = BUILD / "bin" / "jitrr"
MCS = BUILD / "bin" / "mcs"
SHIM = BUILD / "lib" / "jitrr" / "libjitrr-shim.so"
CONTEXT_HEADER = struct.Struct("<2sI")
CONTEXT_CLOSING_SIZE = 2


def context_sizes(path: Path) -> Iterator[int]:
    with path.open("rb", buffering=0) as file:
        while header := file.read(CONTEXT_HEADER.size):
            rest = CONTEXT_HEADER.unpack(header)[1] + CONTEXT_CLOSING_SIZE
            file.seek(rest, os.SEEK_CUR)
            yield CONTEXT_HEADER.size + rest


def count_contexts(path: Path) -> int:
    return sum(1 for _ in context_sizes(path))


def contexts(paths: Iterable[Path]) -> Iterator[bytes]:
    for path in paths:
        with path.open("rb") as file:
            yield from map(file.read, context_sizes(path))


def newest_10(folder: Path) -> Path:
    releases = [entry for entry in folder.glob("10.*") if "-" not in entry.name]
    if not releases:
        raise BenchError(f"{folder} holds no .NET 10: run scripts/setup")
    return max(releases, key=lambda entry: [int(part) for part in entry.name.split(".")])


def dotnet_root() -> Path:
    fetched = Path(os.environ.get("JITRR_DOWNLOADS", BUILD / "downloads")) / "sdk"
    roots = [Path(shutil.which("dotnet") or "/").resolve().parent, fetched, fetched / "lib" / "dotnet"]
    return next((root for root in roots if any(root.glob("sdk/10.*"))), roots[0])


@dataclass
class Bench:
    folder: Path
    rounds: int
    small: bool

    @cached_property
    def dotnet(self) -> Path:
        return dotnet_root() / "dotnet"

    @cached_property
    def files(self) -> Path:
        if not SHIM.exists():
            raise BenchError("jitrr is not built: run scripts/build")
        current = self.folder / hashlib.sha256(SHIM.read_bytes()).hexdigest()[:12]
        if not current.exists():
            shutil.rmtree(self.folder, ignore_errors=True)
            current.mkdir(parents=True)
        return current

    @property
    def scratch(self) -> Path:
        """For what the measured commands write."""
        (self.files / "scratch").mkdir(exist_ok=True)
        return self.files / "scratch"

    def empty_scratch(self) -> None:
        shutil.rmtree(self.scratch)
        self.scratch.mkdir(exist_ok=True)

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        path, finished = self.files / name, self.files / f"{name}.finished"
        if not finished.exists():
            say(f"making {name}")
            make(path)
            os.sync()  # or writing it back would disturb the runs
            finished.touch()
        return path

    def csc(self, *words: Word) -> list[Word]:
        root = self.dotnet.parent
        libraries = newest_10(root / "packs" / "Microsoft.NETCore.App.Ref") / "ref" / "net10.0"
        references = [f"-r:{path}" for path in sorted(libraries.glob("*.dll"))]
        compiler = newest_10(root / "sdk") / "Roslyn" / "bincore" / "csc.dll"
        return [self.dotnet, compiler, "-nologo", "-noconfig", "-deterministic", "-optimize", *references, *words]

    def workload(self) -> list[Word]:
        if self.small:
            return self.csc("-version")
        source = ROOT / "tests" / "workloads" / "compilers" / "Ledger.cs"
        return self.csc("-nullable:enable", f"-out:{self.scratch}/Ledger.dll", source)

    def program(self, source: Path) -> list[Word]:
        def build(path: Path) -> None:
            call(*self.csc("-unsafe", f"-out:{path}", source))
            options = {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}
            path.with_suffix(".runtimeconfig.json").write_text(json.dumps({"runtimeOptions": options}))

        return [self.dotnet, self.made(f"{source.stem}-{source.stat().st_mtime_ns}.dll", build)]

    def collect_command(self, output: Path, all_methods: bool) -> list[Word]:
        return [JITRR, "collect", "-o", output, *(["--all-methods"] if all_methods else []), "--", *self.workload()]

    def recording(self, all_methods: bool) -> Path:
        name = "all.mch" if all_methods else "default.mch"
        return self.made(name, lambda path: call(*self.collect_command(path, all_methods)))

    def indexed(self, name: str, pieces: Iterable[bytes]) -> Path:
        def make(path: Path) -> None:
            with path.open("wb") as file:
                file.writelines(pieces)
            call(MCS, "toc", path)

        return self.made(name, make)

    def of_size(self, megabytes: int) -> Path:
        """Both recordings, repeated until there is enough."""
        sources = [self.recording(all_methods=True), self.recording(all_methods=False)]

        def pieces() -> Iterator[bytes]:
            size = 0
            for context in contexts(itertools.cycle(sources)):
                yield context
                size += len(context)
                if size >= megabytes * 10**6:
                    return

        return self.indexed(f"{megabytes}MB.mch", pieces())
