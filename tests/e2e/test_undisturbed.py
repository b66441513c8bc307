"""Recording changes neither the code that the JIT makes nor what the program loads."""

import re

import pytest

from support.paths import WORKLOADS
from support.programs import run
from support.workloads import NAMES

NO_TIERING = {"DOTNET_TieredCompilation": "0"}
# The listings of threads that compile at once are mixed in the file.
SINGLE_THREADED = [name for name in NAMES if name not in ("threads", "tiers", "collectible")]


@pytest.fixture
def with_and_without(jitrr, tmp_path):
    """Runs a command plainly and recorded, with a variable that names a file, and returns both files' texts."""

    def run_both(command, variable, settings):
        plain, recorded = tmp_path / "plain.txt", tmp_path / "recorded.txt"
        run(*command, env={**NO_TIERING, **settings, variable: plain})
        jitrr("collect", "-o", tmp_path / "out.mch", "--", *command, env={**NO_TIERING, **settings, variable: recorded})
        return plain.read_text(errors="replace"), recorded.read_text(errors="replace")

    return run_both


@pytest.fixture
def load_watcher(csharp):
    return {"DOTNET_STARTUP_HOOKS": csharp(WORKLOADS / "libraries" / "LoadWatcher.cs", library=True).path}


@pytest.mark.parametrize("name", SINGLE_THREADED)
def test_live_listings_are_the_same(with_and_without, workload, name):
    settings = {"DOTNET_JitDisasm": "*", "DOTNET_JitDisasmDiffable": "1"}
    plain, recorded = with_and_without(workload(name).command, "DOTNET_JitStdOutFile", settings)
    assert len(re.findall("^; Assembly listing for method", plain, re.MULTILINE)) > 3
    assert recorded == plain


@pytest.mark.parametrize("name", NAMES)
def test_workloads_load_and_resolve_the_same(with_and_without, workload, load_watcher, name):
    plain, recorded = with_and_without(workload(name).command, "LOAD_LOG", load_watcher)
    assert ("resolve Absent" in plain) == (name == "missing_assembly")
    assert sorted(recorded.splitlines()) == sorted(plain.splitlines())


@pytest.mark.slow
def test_the_csharp_compiler_loads_the_same(with_and_without, csc_command, load_watcher):
    plain, recorded = with_and_without([*csc_command, "-parallel-"], "LOAD_LOG", load_watcher)
    assert plain.count("load ") > 20
    assert recorded == plain
