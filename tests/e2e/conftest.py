"""The fixtures of the end-to-end tests, which scripts/test runs.

A test that takes more than about three seconds is marked `slow`: --quick leaves it out.
Downloads, compiled workloads and recordings are kept in build/downloads, or in the folder that JITRR_DOWNLOADS names,
which several checkouts may share.
"""

import os
import shutil
import signal
from collections import Counter

import pytest

from support import cache, downloads, nuget, paths, recordings, steady, workloads
from support import dotnet as sdk
from support.programs import SANITIZER_SETTINGS, Build, SanitizedProgram

# In a thorough run their tests get the sanitized programs. The others need valgrind, gdb, limits or the shipped files.
SANITIZED_FOLDERS = {"asmdiffs", "bisect", "check", "compile", "diff", "explain", "hot", "report"}


def pytest_collection_modifyitems(items):
    """A worker takes a whole file, so a long one must not start last."""
    slow = Counter(item.path for item in items if item.get_closest_marker("slow"))
    items.sort(key=lambda item: -slow[item.path])


@pytest.fixture(scope="session", autouse=True)
def default_signals():
    """nohup and a shell's & leave signals ignored, and every program that a test starts would inherit that.

    pytest_sessionstart would not do: given no path, pytest loads this file after that hook.
    """
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:
        if signal.getsignal(number) == signal.SIG_IGN:
            # Unlike SIG_IGN, a handler ends at exec.
            signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session", autouse=True)
def own_user_cache():
    """The tests share one, which is not the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(paths.DOWNLOADS / "user-cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def bounded_cache():
    yield
    cache.remove_unused(recordings.RECORDINGS)


@pytest.fixture(scope="session")
def sanitized():
    """.jitrr, .mcs and .superpmi, in a thorough run under ASan and UBSan, with the plain shim and driver."""
    return Build(paths.SANITIZED_BUILD if paths.THOROUGH else paths.BUILD, SanitizedProgram)


@pytest.fixture(scope="module")
def programs(request, sanitized):
    is_sanitized = request.path.parent.name in SANITIZED_FOLDERS
    # Tests also start them by their paths, and through shells.
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SANITIZER_SETTINGS.items() if is_sanitized else ():
            patch.setenv(name, value)
        yield sanitized if is_sanitized else Build(paths.BUILD)


@pytest.fixture(scope="module")
def jitrr(programs):
    """jitrr("replay", path, status=3) asserts the status and returns a Result. jitrr.json(...) reads --json."""
    return programs.jitrr


@pytest.fixture(scope="module")
def mcs(programs):
    return programs.mcs


@pytest.fixture(scope="module")
def superpmi(programs):
    return programs.superpmi


@pytest.fixture(scope="session")
def runtime():
    """The installed .NET 10: .root, .version, .host, .folder and .jit."""
    return sdk.stock_runtime()


@pytest.fixture(scope="session")
def dotnet(runtime):
    """The path of the dotnet program."""
    return runtime.host


@pytest.fixture(scope="session")
def stock_jit(runtime):
    return runtime.jit


@pytest.fixture
def faulty_jit(stock_jit, monkeypatch):
    """faulty_jit(action="segv", method="Main") is the path of a JIT that does so in this test's later commands.

    tests/faulty_jit/faulty_jit.h lists the settings. Each call replaces those of the last.
    """

    def configure(real=stock_jit, **settings):
        for name in [name for name in os.environ if name.startswith("FAULTY_JIT_")]:
            monkeypatch.delenv(name)
        for name, value in {"real": real, **settings}.items():
            monkeypatch.setenv(f"FAULTY_JIT_{name.upper()}", str(value))
        return paths.FAULTY_JIT

    return configure


@pytest.fixture(scope="session")
def other_runtime():
    """other_runtime("10.0.0"), ("8"), ("9") or ("11") is like `runtime`, in a root of its own. Skips offline."""
    return downloads.other_runtime


@pytest.fixture(scope="session")
def ruby():
    """The path of a Ruby that has ZJIT."""
    return downloads.ruby_with_zjit()


@pytest.fixture(scope="session")
def shared_inputs():
    if not paths.SHARED_INPUTS.is_dir():
        pytest.skip(f"{paths.SHARED_INPUTS} is absent")
    return paths.SHARED_INPUTS


@pytest.fixture(scope="session")
def csharp():
    """csharp(path_or_text, optimize=False, ...) is an Assembly, with .path and .command."""
    return sdk.compile_csharp


@pytest.fixture(scope="session")
def workload():
    """workload("tiers") is the Assembly of tests/workloads/tiers.cs."""
    return workloads.build_workload


@pytest.fixture(scope="session")
def recording():
    """recording("tiers") or recording("csc", all_methods=True) is a Recording, with .path and .summary."""
    return recordings.record


@pytest.fixture
def hidden_stack_guard(monkeypatch):
    """For diffable listings of two runs."""
    for name, value in steady.long_uptime().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def csc_command(tmp_path):
    return sdk.csc_command(tmp_path)


@pytest.fixture
def fsc_command(tmp_path):
    return sdk.fsc_command(tmp_path)


@pytest.fixture
def xunit_project(tmp_path, dotnet, monkeypatch):
    """A restored copy of the project whose 4 tests call the assembly Inventory: the folder for `dotnet test`."""
    for name, value in nuget.SDK_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("NUGET_PACKAGES", str(nuget.PACKAGES))
    project = shutil.copytree(paths.WORKLOADS / "xunit", tmp_path / "xunit") / "Inventory.Tests"
    nuget.fetch_or_skip("xunit", dotnet, "restore", project)
    return project
