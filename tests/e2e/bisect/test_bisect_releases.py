"""jitrr bisect on other releases, and on precompiled code. Each test has a feed and a package folder of its own."""

import difflib
import shlex
import socket
import zipfile

import pytest

from support import nuget
from support.collecting import fetched_runtimes
from support.downloads import RUNTIME_PACK
from support.paths import WORKLOADS
from support.programs import run

MISCOMPILES = WORKLOADS / "miscompiles"
CROSSGEN = "Microsoft.NETCore.App.Crossgen2.linux-x64"
NO_TIERING = {"DOTNET_TieredCompilation": 0}
FAILS_ON = "return System.Array.IndexOf(args, System.Environment.Version.ToString()) >= 0 ? 1 : 0;"
USAGE = 64


@pytest.fixture
def bisect(jitrr, tmp_path):
    """Knows the installed release and those in `releases`. The bundle is in `bug`."""
    (tmp_path / "feed").mkdir()

    def bisect(*args, releases=(), feed="feed", env=None, **options):
        sources = f'<packageSources><clear/><add key="only" value="{feed}"/></packageSources>'
        (tmp_path / "nuget.config").write_text(f"<configuration>{sources}</configuration>")
        for version in releases:
            for name in (RUNTIME_PACK, RUNTIME_PACK.replace("NETCore", "AspNetCore")):
                link = tmp_path / "packages" / name.lower() / version
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(nuget.package(name, version))
        env = {**fetched_runtimes(*releases), "NUGET_PACKAGES": tmp_path / "packages", **(env or {})}
        return jitrr.with_json("bisect", "--no-switches", "-o", "bug", *args, cwd=tmp_path, env=env, **options)

    return bisect


@pytest.fixture
def bug(tmp_path):
    return tmp_path / "bug"


@pytest.fixture(scope="module")
def fails_on(csharp, other_runtime):
    """It fails on the releases that it is given, from .NET 8 on."""
    return csharp(FAILS_ON, runtime=other_runtime("8")).command


def outcomes(result):
    return {release["version"]: release["fails"] for release in result.json["releases"]}


def turns(result):
    return result.json["broken_in"], result.json["fixed_in"]


def test_a_fault_at_every_tier_gets_another_jit_and_only_advice_that_was_tried(bisect, csharp, runtime, bug):
    app = csharp(MISCOMPILES / "switch64.cs")
    result = bisect("--runtime", "10.0.0", "--", *app.command, releases=["10.0.0"])
    assert result.json["culprits"] == ["Feed+<Rows>d__3:MoveNext():this"]
    assert result.json["good_jit"] == result.json["newest_patch"] == runtime.version
    assert outcomes(result) == {"10.0.0": True, runtime.version: False}

    report = (bug / "report.md").read_text()
    assert "NoOptimization" not in report
    assert "optimised ones" not in report
    assert f"The newest patch release, {runtime.version}, passes." in report
    assert "jitrr redact" in report
    listings = [(bug / name).read_text().splitlines() for name in ("good.asm", "bad.asm")]
    changed = [line.split()[1] for line in difflib.unified_diff(*listings, n=0) if line[:2] in ("+ ", "- ", "+;", "-;")]
    assert sorted(changed) == ["Total", "Total", "jb", "jb", "jmp"]


def test_a_good_jit_may_be_a_major_and_the_attribute_is_tried_without_it(bisect, csharp, runtime, bug):
    app = csharp(MISCOMPILES / "widened_iv.cs")
    flags = ("--runtime", "10.0.0", "--good-jit", "10", "--no-other-releases")
    result = bisect(*flags, "--", *app.command, releases=["10.0.0"], env=NO_TIERING)
    assert (result.json["good_jit"], result.json["releases"]) == (runtime.version, [])
    assert "and no good JIT: passes" in result.stderr
    assert "NoOptimization" in (bug / "report.md").read_text()


def test_says_which_jits_do_not_cure_a_fault_of_the_program(bisect, csharp, runtime, bug):
    result = bisect("--", *csharp("return 1;").command, releases=["10.0.0"], env=NO_TIERING, status=1)
    assert (result.json["verdict"], result.json["good_jit"]) == ("always-fails", None)
    assert "The JIT of .NET 10.0.0 does not cure it." in result.stdout
    assert f"{runtime.version}, still fails" in result.stdout
    assert not bug.exists()


def test_an_error_under_a_jit_that_nobody_asked_for_leaves_the_verdict(bisect, csharp):
    script = '[ -z "$JITRR_GOOD_JIT" ] || rm -f "$JITRR_ALLOW"; exec "$@"'
    command = ("sh", "-c", script, "sh", *csharp("return 1;").command)
    result = bisect("--", *command, releases=["10.0.0"], env=NO_TIERING, status=1)
    assert result.json["verdict"] == "always-fails"
    assert "cannot read the allow list" in result.stderr
    assert "does not cure it" not in result.stdout


def test_the_newest_patch_is_of_the_runtime_that_has_the_culprit(bisect, csharp, other_runtime, runtime):
    tool = csharp("return 0;", runtime=other_runtime("8")).command_on(other_runtime("8"))
    app = csharp(MISCOMPILES / "widened_iv.cs").command_on(other_runtime("10.0.0"))
    script = " && ".join(shlex.join(map(str, command)) for command in (tool, app))
    result = bisect("--", "sh", "-c", script, env=NO_TIERING)
    assert outcomes(result) == {runtime.version: False}


@pytest.mark.slow
def test_finds_the_releases_that_broke_and_fixed_it_and_then_the_method(bisect, csharp, other_runtime, runtime, bug):
    app = csharp(MISCOMPILES / "widened_iv.cs", runtime=other_runtime("8"))
    result = bisect("--releases", "9..10", "--", *app.command, releases=["9.0.23", "10.0.0"], env=NO_TIERING)
    assert outcomes(result) == {"9.0.23": False, "10.0.0": True, runtime.version: False}
    assert turns(result) == ("10.0.0", runtime.version)
    assert result.json["culprits"] == ["Packets:Checksum():long:this"]
    report = (bug / "report.md").read_text()
    assert "Broken in 10.0.0: 9.0.23, the release before it, passes." in report
    assert f"Fixed in {runtime.version} at the latest: 10.0.0 fails, and no release between them was found." in report


@pytest.mark.slow
def test_a_failure_that_comes_and_goes_names_no_release(bisect, fails_on):
    flags = ("--releases", "8.0.0..10.0.0", "--no-other-releases")
    result = bisect(*flags, "--", *fails_on, "8.0.0", "10.0.0", releases=["8.0.0", "8.0.34", "10.0.0"], status=1)
    assert turns(result) == (None, None)
    assert "comes and goes between releases" in result.stdout


def test_a_failure_between_two_ends_that_pass_is_found_on_a_release_at_hand(bisect, fails_on):
    flags = ("--releases", "8..9", "--no-other-releases")
    result = bisect(*flags, "--", *fails_on, "8.0.34", releases=["8.0.0", "8.0.34", "9.0.23"], status=1)
    assert turns(result) == ("8.0.34", "9.0.23")


def test_a_pass_by_chance_is_no_fix(bisect, fails_on):
    script = f"{shlex.join(map(str, fails_on))} && echo >>count && [ $(wc -l <count) = 2 ]"
    flags = ("--releases", "10..10", "--no-other-releases")
    result = bisect(*flags, "--", "sh", "-c", script, releases=["10.0.0"], status=1)
    assert turns(result) == (None, None)
    assert "passed once, but not twice" in result.stdout


def test_a_pass_by_chance_on_the_newest_patch_is_no_advice(bisect, csharp, runtime, bug):
    app = shlex.join(map(str, csharp(MISCOMPILES / "widened_iv.cs").command))
    # Only 10.0.0 gets the checksum wrong.
    script = f"{app} || exit 1; case $DOTNET_ROOT in */{runtime.version}) mkdir passed;; esac"
    bisect("--runtime", "10.0.0", "--", "sh", "-c", script, releases=["10.0.0"], env=NO_TIERING)
    report = (bug / "report.md").read_text()
    assert f"The newest patch release, {runtime.version}, passed once, but not twice." in report
    assert "Move to" not in report


@pytest.mark.slow
def test_releases_that_cannot_be_fetched_or_cannot_run_the_app_are_not_guessed_past(bisect, csharp, runtime, tmp_path):
    with zipfile.ZipFile(tmp_path / "feed" / f"{RUNTIME_PACK}.10.0.1.nupkg", "w") as hollow:
        facts = f"<id>{RUNTIME_PACK}</id><version>10.0.1</version><authors>a</authors><description>d</description>"
        hollow.writestr(f"{RUNTIME_PACK}.nuspec", f"<package><metadata>{facts}</metadata></package>")
    flags = ("--releases", "9..10", "--no-other-releases")
    result = bisect(*flags, "--", *csharp(FAILS_ON).command, "10.0.0", releases=["9.0.23", "10.0.0"], status=1)
    assert turns(result) == (None, None)
    assert result.json["skipped_releases"] == [
        {"version": "9.0.23", "reason": "cannot run the app"},
        {"version": "10.0.1", "reason": "could not be fetched"},
    ]
    assert f"Fixed after 10.0.0 and by {runtime.version}" in result.stdout


@pytest.mark.parametrize(
    ("span", "words"),
    [
        ("10.0.1..10.0.2", "no release from 10.0.1 to 10.0.2"),
        ("6..7", "what jitrr does not know"),
        ("10..10", "ran on no release"),
    ],
)
def test_a_range_in_which_nothing_can_be_judged_is_an_error(bisect, span, words):
    assert words in bisect("--releases", span, "--", "false", status=255).stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--releases", "10"], "two versions"),
        (["--releases", "10.0..11"], "two versions"),
        (["--releases", "10..9.0.4"], "older release first"),
        (["--releases", "9..10", "--aot"], "do not go with it"),
    ],
)
def test_refuses_a_range_that_makes_no_sense(jitrr, flags, words):
    assert words in jitrr("bisect", *flags, "--", "false", status=USAGE).stderr


@pytest.fixture
def dead_feed(monkeypatch):
    """A socket that refuses until it is told to listen, and never answers; and its address as a feed."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        yield server, f"https://127.0.0.1:{server.getsockname()[1]}/index.json"


@pytest.mark.slow
def test_a_silent_feed_is_given_up_and_not_named_in_the_report(bisect, csharp, runtime, bug, dead_feed):
    server, feed = dead_feed
    server.listen()
    app = csharp(MISCOMPILES / "widened_iv.cs")
    result = bisect("--runtime", "10.0.0", "--", *app.command, releases=["10.0.0"], feed=feed, env=NO_TIERING)
    assert "gave no answer in 20 seconds" in result.stderr
    report = (bug / "report.md").read_text()
    assert f"JIT of the newest patch release at hand, {runtime.version}, passes.\nThe feeds could not be" in report
    assert "127.0.0.1" not in report


def test_without_the_feeds_no_release_is_named_that_may_not_be_the_first(bisect, fails_on, runtime, dead_feed):
    flags = ("--releases", "10..10", "--no-other-releases")
    result = bisect(*flags, "--", *fails_on, "10.0.0", releases=["10.0.0"], feed=dead_feed[1], status=1)
    assert turns(result) == (None, None)
    assert f"Fixed in {runtime.version} at the latest" in result.stdout
    assert dead_feed[1] in result.stderr


@pytest.fixture
def precompiled(csharp, other_runtime, tmp_path):
    """A command that precompiles a program with the crossgen2 that gets it wrong, and the Assembly that it makes."""
    source = csharp(MISCOMPILES / "widened_iv.cs")
    app = source.copy_to(tmp_path / "app")
    app.path.unlink()
    crossgen = nuget.package(CROSSGEN, "10.0.0") / "tools" / "crossgen2"
    references = other_runtime("10.0.0").folder / "*.dll"
    return [str(word) for word in (crossgen, source.path, "-r", references, "--Ot", "-o", app.path)], app


@pytest.mark.parametrize("jit_repeats_it", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_names_the_assembly_and_the_method_of_ready_to_run_code(
    bisect, precompiled, other_runtime, runtime, bug, jit_repeats_it
):
    precompile, app = precompiled
    run(*precompile)
    result = bisect("--", *app.command_on(other_runtime("10.0.0") if jit_repeats_it else runtime))
    assert (result.json["precompiled_in"], result.json["culprits"]) == (
        ["widened_iv"],
        ["Packets:Checksum():long:this"],
    )
    report = (bug / "report.md").read_text()
    assert "still fails.\nBut a runtime leaves the app's precompiled code as it is" in report
    assert (bug / "repro.mc").exists() == ("repro.mc" in report) == jit_repeats_it


def test_precompiled_code_that_no_profiler_reaches_gets_no_culprit(bisect, precompiled):
    precompile, app = precompiled
    run(*precompile)
    result = bisect("--no-other-releases", "--", *app.command, env={"DOTNET_EnableDiagnostics": 0}, status=1)
    assert (result.json["verdict"], result.json["culprits"]) == ("precompiled", [])


@pytest.mark.slow
def test_steers_crossgen2_and_tries_the_newest_jit_in_it(bisect, jitrr, precompiled, runtime, bug):
    precompile, app = precompiled
    script = f"{shlex.join(precompile)} && {shlex.join(map(str, app.command))}"
    result = bisect("--aot", "--", "sh", "-c", script)
    assert result.json["culprits"] == ["Packets:Checksum():long:this"]
    assert f"The JIT of the newest patch release, {runtime.version}, passes." in result.stdout
    assert f"- Publish with .NET {runtime.version}" in (bug / "report.md").read_text()
    assert "; ReadyToRun compilation" in (bug / "bad.asm").read_text()
    jitrr("replay", "--verify", bug / "repro.mc", env={"NUGET_PACKAGES": nuget.PACKAGES})


def test_a_publish_that_is_up_to_date_gives_no_verdict(bisect, precompiled):
    precompile, app = precompiled
    script = f"[ -e {shlex.quote(str(app.path))} ] || {shlex.join(precompile)}; {shlex.join(map(str, app.command))}"
    assert "delete obj" in bisect("--aot", "--", "sh", "-c", script, status=255).stderr
    assert "Neither crossgen2 nor ilc ran" in bisect("--aot", "--", "sh", "-c", script, status=1).stdout


def test_a_native_aot_program_is_pointed_to_aot(bisect):
    """crossgen2 is one itself."""
    result = bisect("--", "env", nuget.package(CROSSGEN, "10.0.0") / "tools" / "crossgen2", status=1)
    assert "jitrr bisect --aot" in result.stdout
    assert "container" not in result.stdout
