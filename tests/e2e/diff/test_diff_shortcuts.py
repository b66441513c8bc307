"""The cache, and the pairs that diff does not replay, never change a result."""

import os
import shutil
import signal
import subprocess
import time

import pytest

from support.dotnet import compile_csharp
from support.paths import WORKLOADS
from support.programs import TIMEOUT_SECONDS, environment

FOLDER = WORKLOADS / "diff"
CALLER = "public static class Caller { public static string Call(string text) => Callee.Call(text); }"
CALLEE = """public static class Callee {
    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    public static string Call(string text) => %s; }"""


def builds(*names):
    sources, flags = [FOLDER / f"{name}.cs" for name in names], ["-debug:portable", "-warn:0"]
    return [compile_csharp(*sources, flags=flags + more, library=True).path for more in ([], ["-define:AFTER"])]


def library(body):
    return compile_csharp(CALLEE % body, name="Callee", library=True).path


def files_of(cache, kind="*"):
    return sorted((cache / "jitrr" / "builds").glob(f"*.{kind}.jitrr-cache"))


def inodes(cache):
    """A file that is made again is a new one."""
    return {path: path.stat().st_ino for path in files_of(cache)}


@pytest.mark.parametrize(
    "names",
    [
        ("Calls", "Ways"),
        ("HiddenChanges",),
        ("GenericTwins",),
        ("Refactored",),
        ("CostChanges",),
        ("Declared", "../common/Tiering"),
    ],
    ids=lambda names: names[0],
)
def test_the_result_is_that_of_replaying_everything(jitrr, names):
    command = ("diff", *builds(*names), "--fail-on-new", "all")
    quick, thorough = (jitrr.with_json(*command, *more, status=None) for more in ([], ["--no-shortcuts"]))
    assert thorough.json["different"] > 0
    assert (quick.returncode, quick.stdout, quick.json) == (thorough.returncode, thorough.stdout, thorough.json)


def test_a_method_with_the_same_code_is_replayed_whatever_makes_it_cost_more(jitrr):
    command = ("diff", *builds("FarEffects"), "--method", "Compared.*:*", "--fail-on-new", "allocation")
    quick, thorough = (jitrr.json(*command, *more, status=2) for more in ([], ["--no-shortcuts"]))
    assert sum(each["name"].startswith("Compared.Same:") and bool(each["new"]) for each in quick["methods"]) == 13
    assert quick == thorough


def test_a_field_that_is_emptied_counts_where_its_callees_are_compared_too(jitrr):
    methods = jitrr.json("diff", *builds("FarEffects"), "--fail-on-new", "allocation", status=2)["methods"]
    failing = {each["name"].split("(")[0] for each in methods if each["new"]}
    cases = "OwnFieldIsEmptied CalleesFieldIsEmptied FieldIsNotPutBack FieldIsPutBackOnlyIfEmpty RefillAllocates"
    assert failing >= {
        f"Compared.Same:{name}" for name in [*cases.split(), "FarCalleeFillsEmptiedField", "NewObjectIsFilled"]
    }


@pytest.fixture(scope="module")
def filled(jitrr, tmp_path_factory):
    """A cache, the command that filled it, and its result."""
    cache = tmp_path_factory.mktemp("cache")
    command = ("diff", library("text"), library("text.Substring(1)"), "--fail-on-new", "allocation")
    return cache, command, jitrr.json(*command, env={"XDG_CACHE_HOME": cache}, status=2)


def test_a_second_run_compiles_nothing(jitrr, filled):
    cache, command, first = filled
    before = inodes(cache)
    assert len(files_of(cache, "recording")) == 2 and len(files_of(cache, "framework")) == 1
    assert jitrr.json(*command, env={"XDG_CACHE_HOME": cache}, status=2) == first
    assert inodes(cache) == before


@pytest.mark.parametrize("kind", ["framework", "outcome", "recording"])
@pytest.mark.parametrize("harm", ["deleted", "cut", "flipped"])
def test_a_harmed_file_is_made_again(jitrr, filled, tmp_path, kind, harm):
    _, command, first = filled
    cache = shutil.copytree(filled[0], tmp_path / "cache")
    for path in files_of(cache, kind):
        whole = path.read_bytes()
        half = len(whole) // 2
        path.unlink()
        if harm != "deleted":
            path.write_bytes(whole[:half] + (b"" if harm == "cut" else bytes([whole[half] ^ 1]) + whole[half + 1 :]))
    assert jitrr.json(*command, env={"XDG_CACHE_HOME": cache}, status=2) == first
    mended = inodes(cache)
    jitrr(*command, env={"XDG_CACHE_HOME": cache}, status=2)
    assert len(mended) == 5 and inodes(cache) == mended


def test_a_killed_run_leaves_no_recording_behind(jitrr, filled, tmp_path):
    _, command, first = filled
    temporary, env = tmp_path / "temporary", {"XDG_CACHE_HOME": tmp_path}
    temporary.mkdir()
    options = {"env": environment({**env, "TMPDIR": temporary}), "start_new_session": True}
    with subprocess.Popen([jitrr.path, *command], stderr=subprocess.PIPE, **options) as process:
        while not any("known" in names for _, _, names in os.walk(temporary)):
            assert process.poll() is None, process.stderr.read().decode()
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGKILL)
        # What removes the folder holds the pipe open.
        process.communicate(timeout=TIMEOUT_SECONDS)
    assert list(temporary.iterdir()) == []
    assert jitrr.json(*command, env=env, status=2) == first


@pytest.mark.parametrize("written", [1, 2, 3, 4])
def test_a_run_that_is_killed_as_it_writes_the_cache_spoils_no_later_one(jitrr, filled, tmp_path, written):
    _, command, first = filled
    env = {"XDG_CACHE_HOME": tmp_path}
    with subprocess.Popen([jitrr.path, *command], env=environment(env), start_new_session=True) as process:
        while len(files_of(tmp_path)) < written and process.poll() is None:
            time.sleep(0.0005)
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
    assert jitrr.json(*command, env=env, status=2) == first


def test_no_cache_is_needed_and_none_is_made_without_shortcuts(jitrr, filled, tmp_path):
    _, command, first = filled
    (tmp_path / "file").touch()
    assert jitrr.json(*command, env={"XDG_CACHE_HOME": tmp_path / "file"}, status=2) == first
    assert jitrr.json(*command, "--no-shortcuts", env={"XDG_CACHE_HOME": tmp_path}, status=2) == first
    assert files_of(tmp_path) == []


def test_another_dependency_at_the_same_path_is_not_taken_for_the_cached_one(jitrr, tmp_path):
    harmless = compile_csharp(CALLEE % "text", name="Callee", library=True)
    caller = compile_csharp(CALLER, name="Caller", library=True, references=[harmless]).path
    sides = [shutil.copytree(caller.parent, tmp_path / side) / caller.name for side in ("base", "diff")]
    jitrr("diff", *sides, "--fail-on-new", "allocation")
    shutil.copyfile(library("text.Substring(1)"), sides[1].with_name("Callee.dll"))
    [site] = jitrr.json("diff", *sides, "--fail-on-new", "allocation", status=2)["sites"]
    assert site["type"] == "System.String" and site["through"][0].startswith("Callee:Call")


def test_an_option_in_the_environment_is_not_taken_for_none(jitrr):
    source = "public static class A { static int Two() => 2; public static int Call() => Two(); }"
    command = ("explain", compile_csharp(source, library=True).path, "--method", "A:Call")
    [plain], [without] = (jitrr.json(*command, env={"DOTNET_JitNoInline": value})["methods"] for value in (None, 1))
    assert (len(plain["inlines"]), len(without["inlines"])) == (1, 0)


def test_a_filter_of_tiers_leaves_out_no_callee_that_the_cache_lacks(jitrr, tmp_path):
    source = CALLEE.replace("NoInlining", "NoOptimization")
    sides = [compile_csharp(source % body, library=True).path for body in ("text", "text.Substring(1)")]
    command = ("diff", *sides, "--tier", "MinOpts", "--fail-on-new", "allocation")
    [site] = jitrr.json(*command, env={"XDG_CACHE_HOME": tmp_path}, status=2)["sites"]
    assert site["type"] == "System.String"


def test_a_comment_alone_in_a_dependency_is_no_difference(jitrr):
    source = """public static class Callee {
        public static string Last;
        [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
        public static string Call(string text) {
            Last = new string('a', 2); // %s
            return new string('b', 2);
        }
    }"""
    sides = []
    for comment in ("both count", "jitrr: allow allocation: one is needed"):
        callee = compile_csharp(source % comment, name="Callee", library=True, flags=["-debug:embedded"])
        sides.append(compile_csharp(CALLER, name="Caller", library=True, references=[callee]).path)
    symbols = [word for side in sides for word in ("--symbols", side.parent)]
    for more in ([], ["--no-shortcuts"]):
        assert jitrr.json("diff", *sides, *symbols, *more)["different"] == 0
