"""The workload and the files that are measured. Each is made once, and again when the shim changes."""

import hashlib
import itertools
import os
import shutil
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.runs import BenchError, Word, call, say
from support import dotnet, downloads
from support.paths import BUILD, SHIM

JITRR = BUILD / "bin" / "jitrr"
MCS = BUILD / "bin" / "mcs"
SETTINGS = {False: "default settings", True: "`--all-methods`"}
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


@dataclass
class Bench:
    folder: Path
    version: str  # of .NET
    rounds: int
    small: bool

    def runtime(self, web: bool = False) -> dotnet.Runtime:
        stock = dotnet.stock_runtime()
        if self.version != stock.major:
            return downloads.other_runtime(self.version, web)
        # Not every SDK comes with ASP.NET Core.
        return downloads.other_runtime(stock.version, web) if web else stock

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
        """Keeps the folders."""
        for path in self.scratch.rglob("*"):
            if not path.is_dir():
                path.unlink()

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        path, finished = self.files / name, self.files / f"{name}.finished"
        if not finished.exists():
            say(f"making {name}")
            make(path)
            os.sync()  # or writing it back would disturb the runs
            finished.touch()
        return path

    def workload(self, name: str = "Ledger") -> list[Word]:
        """Those with different names can run at once."""
        (self.scratch / name).mkdir(exist_ok=True)
        runtime = self.runtime()
        return list(
            dotnet.csc("-version", on=runtime) if self.small else dotnet.csc_command(self.scratch / name, runtime)
        )

    def program(self, source: Path, web: bool = False) -> list[Word]:
        return list(dotnet.compile_csharp(source, runtime=self.runtime(web), web=web).command)

    def collect_command(self, output: Path, all_methods: bool, *options: str) -> list[Word]:
        methods = ["--all-methods"] if all_methods else []
        return [JITRR, "collect", "-o", output, *methods, *options, "--", *self.workload()]

    def recording(self, all_methods: bool) -> Path:
        name = "all.mch" if all_methods else "default.mch"
        os.environ["DOTNET_ROOT"] = str(self.runtime().root)  # where replay finds the JIT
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
