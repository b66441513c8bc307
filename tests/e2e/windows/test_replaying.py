"""What the commands that read and write collections must do on Windows alone."""

import json
import os
import pty
import re
import shutil
import signal
import struct
import time
import zipfile

import pytest

from support import container, five, nuget
from support.collecting import assert_verifies, started
from support.cross import WINDOWS
from support.dotnet import FRAMEWORK, csc
from support.paths import BUILD
from support.programs import TIMEOUT_SECONDS, Build, run
from support.recordings import record_once
from support.wine import (
    PREFIX,
    RUNS_ALL,
    WINE,
    build_for_tests,
    windows_faulty_jit,
    windows_path,
    windows_runtime,
    wine,
)

pytestmark = pytest.mark.slow

ON_LINUX = Build(BUILD).jitrr


@pytest.mark.parametrize("major", ["8", "9", "10", "11"] if RUNS_ALL else ["10"])
def test_a_recording_of_linux_verifies(jitrr, other_runtime, monkeypatch, tmp_path, major):
    # Not every feed has crossgen2 for Windows. ilc's package has the same JITs.
    version = windows_runtime(major).version
    pack = tmp_path / f"{FRAMEWORK}.Crossgen2.{WINDOWS}".lower()
    pack.mkdir()
    (pack / version).symlink_to(nuget.package(f"runtime.{WINDOWS}.Microsoft.DotNet.ILCompiler", version))
    monkeypatch.setenv("NUGET_PACKAGES", str(tmp_path))
    monkeypatch.setattr("support.recordings.recorder", ON_LINUX)
    runtime = None if major == "10" else other_runtime(major)
    paths = [record_once(ON_LINUX, name, True, runtime).path for name in ("generics", "missing_assembly")]
    assert assert_verifies(jitrr, *paths) == sum(len(container.read(path)) for path in paths)


def test_a_compile_has_the_stack_that_was_recorded(jitrr, tmp_path):
    contexts = five.contexts()
    notes = contexts[4].notes
    notes.sections[container.NOTE_ORIGIN] = struct.pack("<4BIQQ", *notes.origin._replace(stack_left=16 << 10))
    contexts[4].notes = notes
    result = jitrr.json("replay", container.write(tmp_path / "tight.mch", contexts), status=1)
    assert [(each["context"], each["message"][:7]) for each in result["failures"]] == [(5, "crashed")]
    assert result["ok"] == 4


def test_the_summary_has_the_hunks_that_diff_would_print(jitrr, tmp_path):
    jitrr("asmdiffs", "--diff-option", five.CHANGING_OPTION, "-o", tmp_path, five.write(tmp_path), status=2)
    shown = (tmp_path / "summary.md").read_text().split("```diff\n")[1].split("```")[0].removesuffix("...\n")
    hunks = re.split(r"^@@ -(\d+),\d+ \+(\d+),\d+ @@\n", shown, flags=re.MULTILINE)[1:]
    assert "\n-" in shown
    for side, (name, others) in enumerate((("base", "+"), ("diff", "-"))):
        listing = (tmp_path / name / "5.dasm").read_text().splitlines()
        for start, text in zip(map(int, hunks[side::3]), hunks[2::3], strict=True):
            lines = [line[1:] for line in text.splitlines() if not line.startswith(others)]
            assert lines == listing[start - 1 :][: len(lines)]


@pytest.mark.parametrize(("action", "status"), [("kill", 1), ("abort", 3)])
def test_a_worker_that_is_ended_costs_one_context(jitrr, faulty_jit, tmp_path, action, status):
    jit = faulty_jit(action=action, method=five.SECOND, after=5)
    result = jitrr.json("replay", "--verify", "--jit", jit, "-j", 2, five.write(tmp_path), status=1)
    assert result["verified"] == 4
    assert [(each["context"], each["message"]) for each in result["failures"]] == [
        (2, f"crashed: exited with status {status}")
    ]


def running(folder):
    """The processes of jitrr.exe whose current folder this is."""
    links = [f"/proc/{each}/cwd" for each in run("pgrep", "--full", r"jitrr\.exe", status=None).stdout.split()]
    return [place for place in run("readlink", *links, status=None).stdout.splitlines() if place == str(folder)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_worker_and_no_part_of_a_file(jitrr, tmp_path, number):
    five.write(tmp_path)
    (tmp_path / "old.json").write_text("old")
    fault = {"FAULTY_JIT_REAL": windows_path(windows_runtime().jit), "FAULTY_JIT_ACTION": "hang"}
    options = ("--jit", windows_faulty_jit(), "-j", 2, "--json", "old.json", "-details", "new.csv", "five.mch")
    with started(WINE, jitrr, "replay", *options, env={**PREFIX, **fault}, cwd=tmp_path) as process:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while len(running(tmp_path)) < 3:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        process.send_signal(number)
        assert process.wait() != 0
        while running(tmp_path) or list(tmp_path.glob(".jitrr-*")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["five.mch", "old.json"]
    assert (tmp_path / "old.json").read_text() == "old"


def test_paths_may_be_long_and_have_any_letters_and_either_slash(jitrr, mcs, tmp_path):
    folder = tmp_path.joinpath(*["größe 测试 " + "x" * 60] * 5)
    folder.mkdir(parents=True)
    plain = five.write(folder, "fünf contexts.mch")
    with zipfile.ZipFile(folder / "ä.zip", "w") as archive:
        archive.write(plain, "in.mch")
    jit = shutil.copy(windows_runtime().jit, folder)
    mcs("merge", windows_path(folder / "groß.mch.gz"), windows_path(plain), f"Z:{folder}/ä.zip")
    assert assert_verifies(jitrr, folder / "groß.mch.gz", "--jit", windows_path(jit)) == 10

    report = folder / "new" / "bericht ü"
    sides = ("--base", windows_path(folder), "--diff", jit, "--diff-option", five.CHANGING_OPTION)
    jitrr("asmdiffs", *sides, "--cache", windows_path(folder / "cache"), "-o", windows_path(report), plain, status=2)
    assert "Summarize" in (report / "index.html").read_text(encoding="utf-8")
    assert list((folder / "cache").iterdir())
    assert "weg ö.mch: No such file" in jitrr("replay", "weg ö.mch", status=255).stderr


def test_wildcards_are_expanded_in_inputs_and_nowhere_else(jitrr, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a.mch", "B.MCH", "c.other"):
        five.write(tmp_path / "in", name)
    for shard in (1, 2):
        jitrr("replay", "--method", "*", "--shard", f"{shard}/2", "--json", f"{shard}.json", "in\\*.mch", cwd=tmp_path)
    assert jitrr.json("report", "?.json", cwd=tmp_path)["ok"] == 10
    assert "in\\*.mc: No such file" in jitrr("replay", "in\\*.mc", cwd=tmp_path, status=255).stderr


def test_the_standard_streams_are_binary(jitrr, mcs, tmp_path):
    path = five.write(tmp_path)
    assert all(byte in path.read_bytes() for byte in (b"\n", b"\x1a"))
    run("sh", "-c", 'cat five.mch | "$0" "$1" merge - - | cat >copy.mch', WINE, mcs, env=PREFIX, cwd=tmp_path)
    assert (tmp_path / "copy.mch").read_bytes() == path.read_bytes()


def test_a_console_shows_any_letters(jitrr):
    ours, theirs = pty.openpty()
    streams = {"stdout": theirs, "stderr": theirs}
    run("sh", "-c", 'exec "$@" <&1', "sh", WINE, jitrr, "größe", env=PREFIX, status=64, **streams)
    shown = re.sub(r"\x1b\[[?\d;]*\w", "", os.read(ours, 1 << 16).decode())
    os.close(ours)
    os.close(theirs)
    assert "'größe'" in shown


def test_tpdiff_says_that_it_needs_linux(jitrr):
    assert "tpdiff needs Linux" in jitrr("tpdiff", "any.mch", status=255).stderr


def test_sarif_names_a_source_from_the_top_of_its_repository(jitrr, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "src").mkdir()
    source = tmp_path / "src" / "Lib ü.cs"
    source.write_text("public class Lib {\n// jitrr: forbid allocation\npublic static object Make() => new int[3];\n}")
    options = ("-t:library", "-optimize+", "-debug:portable", f"-pathmap:{tmp_path}/={windows_path(tmp_path)}\\")
    run(*csc(*options, f"-out:{tmp_path}/Lib.dll", source))
    jitrr("check", "Lib.dll", "-o", "report", cwd=tmp_path, status=2)
    [log] = (tmp_path / "report").glob("*.sarif")
    [result] = json.loads(log.read_text(encoding="utf-8"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "src/Lib%20%C3%BC.cs"


def test_a_path_from_a_pdb_leads_to_no_host_but_those_that_the_user_chose():
    trusted = [
        r"C:\src\A.cs",
        "/_/A.cs",
        r"..\A.cs",
        r"\\?\C:\src\A.cs",
        r"\\pdb.invalid\share\src\A.cs",
        "//PDB.invalid/Share/A.cs",
        r"\\?\UNC\pdb.invalid\share\A.cs",
        r"\\named.invalid\share\src\deep\A.cs",
    ]
    refused = [
        r"\\other.invalid\share\A.cs",
        "//other.invalid/share/A.cs",
        r"/\other.invalid/share\A.cs",
        r"\\other.invalid@SSL\DavWWWRoot\A.cs",
        r"\\?\UNC\other.invalid\share\A.cs",
        "//?/unc/other.invalid/share/A.cs",
        r"\\.\UNC\other.invalid\share\A.cs",
        r"\\?\GLOBALROOT\Device\Mup\other.invalid\share\A.cs",
        r"\\?\C:\..\UNC\other.invalid\share\A.cs",
        r"\\?\UNC\pdb.invalid\share\..\..\other.invalid\share\A.cs",
        r"\\pdb.invalid\share2\A.cs",
        r"\\pdb.invalid.other.invalid\share\A.cs",
        r"\\named.invalid\share\src2\A.cs",
        r"\\named.invalid\share\src\..\A.cs",
        r"\\.\pipe\A.cs",
        r"\\?\C:",
        "COM1",
    ]
    # It looks at the texts alone.
    program = build_for_tests("trusts") / "trusts.exe"
    said = wine(program, r"\\pdb.invalid\share\bin\A.pdb", "//named.invalid/share/src/", *trusted, *refused).stdout
    assert said.split() == trusted
    assert wine(program, r"C:\A.pdb", "/", *trusted, *refused).stdout.split() == trusted[:4]


def test_a_zip_of_over_4_gib_is_read(jitrr, tmp_path):
    with (tmp_path / "large.zip").open("wb") as file:
        file.write(b"PK\3\4")
        file.seek(5 << 30)
        with zipfile.ZipFile(file, "w") as archive:
            archive.write(five.write(tmp_path), "five.mch")
    assert jitrr.json("replay", "-j", 0, tmp_path / "large.zip")["ok"] == 5
    (tmp_path / "large.zip").unlink()


def test_a_source_that_a_pdb_names_as_a_device_is_not_opened(jitrr, tmp_path):
    source = tmp_path / "Lib.cs"
    source.write_text("public class Lib {\n// jitrr: forbid allocation\npublic static object Make() => new int[3];\n}")
    (tmp_path / "bin").mkdir()
    # This path leads to the source, through the drive's device.
    options = ("-t:library", "-optimize+", "-debug:portable", f"-pathmap:{tmp_path}/=\\\\.\\{windows_path(tmp_path)}\\")
    run(*csc(*options, f"-out:{tmp_path}/bin/Lib.dll", source))
    assert "--symbols names a folder that has it" in jitrr("check", "Lib.dll", cwd=tmp_path / "bin", status=255).stdout
    jitrr("check", "Lib.dll", "--symbols", source, cwd=tmp_path / "bin", status=2)
