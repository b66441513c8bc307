"""Only being offline excuses a fetch, and CI takes no skip that it does not expect."""

import sys

import pytest

from support.collecting import namespace
from support.nuget import PROJECT, fetch_or_skip
from support.paths import ROOT
from support.programs import run


@pytest.fixture
def restore(dotnet, tmp_path, monkeypatch):
    """restore(source) is the command that fetches a made-up package from there alone."""
    monkeypatch.setenv("NUGET_ENHANCED_MAX_NETWORK_TRY_COUNT", "1")
    (tmp_path / "fetch.csproj").write_text(PROJECT.format(name="Absent", version="1.0.0"))
    return lambda source: [dotnet, "restore", tmp_path, "--packages", tmp_path / "packages", "--source", source]


def outcome_of_fetch(*command):
    with pytest.raises((AssertionError, pytest.skip.Exception)) as raised:
        fetch_or_skip("it", *command)
    return raised.type


@pytest.mark.slow
def test_a_package_that_the_feed_lacks_is_a_failure(restore, tmp_path):
    assert outcome_of_fetch(*restore(tmp_path)) is AssertionError


def test_a_script_of_ours_that_fails_is_a_failure():
    assert outcome_of_fetch(ROOT / "scripts" / "setup", "nonsense") is AssertionError


@pytest.mark.slow
def test_a_fetch_without_a_network_is_skipped(restore):
    assert outcome_of_fetch(*namespace("--net"), *restore("https://feed.invalid/index.json")) is pytest.skip.Exception


@pytest.mark.parametrize(
    ("source", "is_expected"),
    [
        ("def test_it(): pytest.skip('/home/shared/inputs is absent')", True),
        ("def test_it(): pytest.skip('gdb is not installed')", False),
        ("pytest.importorskip('absent')", False),
    ],
)
def test_ci_fails_on_a_skip_that_it_does_not_expect(tmp_path, source, is_expected):
    (tmp_path / "test_it.py").write_text(f"import pytest\n{source}\n")
    run(sys.executable, "-m", "pytest", "--junitxml", "results.xml", cwd=tmp_path, status=None)
    count = (sys.executable, ROOT / "scripts" / "count_results.py", tmp_path / "results.xml")
    assert run(*count, env={"CI": None}).stdout == "0 passed, 0 failed, 1 skipped\n"
    assert ("test_it" in run(*count, env={"CI": "true"}, status=0 if is_expected else 1).stdout) != is_expected
