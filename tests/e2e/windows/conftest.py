"""Here the fixtures give the programs for Windows, and the tests that shared_tests.txt names run again with those."""

import types

import pytest

from support import nuget, recordings
from support.paths import DOWNLOADS
from support.wine import PROGRAMS, RUNS_ALL, running_wine


class ModuleForWindows(pytest.Module):
    signs = None  # of its tests' names

    def _getobj(self):
        # pytest looks for fixtures only in a module that it has not seen.
        module = super()._getobj()
        copy = types.ModuleType(module.__name__)
        vars(copy).update(vars(module))
        return copy

    def collect(self):
        tests = list(super().collect())
        unknown = set(self.signs) - {test.originalname for test in tests} - {test.name for test in tests}
        assert not unknown, f"shared_tests.txt names tests that {self.path.name} lacks"
        self.add_marker("slow")
        signed = [(test, self.signs.get(test.name, self.signs.get(test.originalname))) for test in tests]
        return [test for test, sign in signed if sign == "+" or (RUNS_ALL and sign != "-")]


class SharedTests(pytest.File):
    def collect(self):
        files = {}
        for line in self.path.read_text(encoding="utf-8").splitlines():
            if line[:1] in ("+", "-"):
                files[next(reversed(files))][line[2:]] = line[0]
            elif line[:1].isalpha():
                files[line] = {}
        for name, signs in files.items():
            path, nodeid = self.path.parents[1] / name, f"{self.nodeid}::{name.split('/')[-1]}"
            module = ModuleForWindows.from_parent(self, path=path, nodeid=nodeid)
            module.signs = signs
            yield module


def pytest_collect_file(file_path, parent):
    return SharedTests.from_parent(parent, path=file_path) if file_path.name == "shared_tests.txt" else None


@pytest.fixture(scope="session")
def wine_is_up():
    with running_wine():
        yield


@pytest.fixture(scope="module", autouse=True)
def settings_for_wine(wine_is_up, programs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUGET_PACKAGES", str(nuget.PACKAGES))
        if programs is PROGRAMS:
            patch.setenv("XDG_CACHE_HOME", str(DOWNLOADS / "user-cache-win-x64"))
            patch.setattr(recordings, "recorder", programs.jitrr)
        yield


@pytest.fixture(scope="module")
def programs():
    return PROGRAMS
