"""jitrr collect with bad input, and with programs and disks that misbehave."""

import json
import os
import pty
import re
import resource
import shutil
import signal
import sys

import pytest

from support import container, nuget
from support.collecting import (
    NOT_RECORDED,
    UNKNOWN_GUID,
    assert_verifies,
    method_names,
    namespace,
    scripted,
    shell_words,
    started,
    unknown_runtime,
)
from support.dotnet import Runtime
from support.programs import run

GUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# The runtime keeps its code in a file of its own otherwise, which forks share and size limits cut short.
PRIVATE_CODE = {"DOTNET_EnableWriteXorExecute": 0}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.mch"


@pytest.mark.parametrize(("command", "status"), [("true", NOT_RECORDED), ("false", 1)])
def test_a_command_that_never_starts_dotnet(jitrr, out, command, status):
    out.write_text("earlier")
    result = jitrr.with_json("collect", "-o", out, "--", command, status=status)
    assert "never started a .NET runtime" in result.stderr
    assert [result.json[key] for key in ("compiles", "duplicates", "contexts", "processes")] == [0, 0, 0, 0]
    assert list(out.parent.iterdir()) == [out]
    assert out.read_text() == "earlier"


def test_a_runtime_that_fails_to_start_is_no_clean_result(jitrr, out, dotnet):
    script = f"{shell_words([dotnet, 'exec', out.with_name('absent.dll')])}; true"
    assert "nothing was recorded" in jitrr("collect", "-o", out, "sh", "-c", script, status=NOT_RECORDED).stderr


@pytest.mark.parametrize(
    ("command", "status", "cause"), [("./absent", 127, "No such file"), ("./plain", 126, "Permission denied")]
)
def test_a_command_that_cannot_run(jitrr, tmp_path, command, status, cause):
    (tmp_path / "plain").touch()
    assert f"cannot run {command}: {cause}" in jitrr("collect", command, cwd=tmp_path, status=status).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["plain"]


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("-o", "absent/out.mch", "No such file"),
        ("-o", "folder", "directory"),
        ("-o", "file/out.mch", "Not a directory"),
        ("--json", "absent/out.json", "No such file"),
        ("--log-compiled", "absent/log.txt", "No such file"),
        ("--allow", "absent.txt", "No such file"),
        ("--jit", "./absent.so", "absent.so"),
    ],
)
def test_bad_paths_are_found_before_the_command_runs(jitrr, tmp_path, option, value, cause):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    result = jitrr("collect", option, value, "--", "touch", "ran", cwd=tmp_path, status=NOT_RECORDED)
    assert value in result.stderr
    assert cause in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "folder"]


def test_a_read_only_directory(jitrr, tmp_path):
    script = 'mount -t tmpfs -o ro none "$0" && exec "$@"'
    collect = [jitrr, "collect", "-o", tmp_path / "out.mch", "echo", "ran"]
    result = run(*namespace("--mount"), "sh", "-c", script, tmp_path, *collect, status=NOT_RECORDED)
    assert "Read-only file system" in result.stderr
    assert result.stdout == ""


def test_the_log_never_overwrites_the_allow_list(jitrr, tmp_path):
    (tmp_path / "list").write_text("A:B\n")
    jitrr("collect", "--allow", "list", "--log-compiled", "./list", "true", cwd=tmp_path, status=NOT_RECORDED)
    assert (tmp_path / "list").read_text() == "A:B\n"


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--max-size", "0", "true"],
        ["--max-size", "-1", "true"],
        ["--max-size", "5X", "true"],
        ["--max-size", "99999999999T", "true"],
        ["--sample=often", "true"],
        ["--tier", "Tier9", "true"],
        ["--good-jit", "10.0.0", "true"],
        ["-o", "-", "true"],
    ],
)
def test_a_wrong_command_line(jitrr, tmp_path, words):
    assert "jitrr collect: " in jitrr("collect", *words, cwd=tmp_path, status=64).stderr


def test_a_jit_with_another_guid_leaves_the_program_on_its_own(jitrr, out, other_runtime):
    jit = other_runtime("9").jit
    result = jitrr("collect", "-o", out, "--jit", jit, "--", *scripted("say=ran"), status=NOT_RECORDED)
    assert result.stdout == "ran\n"
    assert "scripted (1 process): not recorded" in result.stderr
    assert len(set(re.findall(GUID, result.stderr))) == 2


def test_a_library_that_is_no_jit(jitrr, out, runtime):
    library = runtime.folder / "libSystem.Native.so"
    result = jitrr("collect", "-o", out, "--jit", library, "--", *scripted("say=ran"), status=NOT_RECORDED)
    assert "is not a JIT" in result.stderr


@pytest.mark.slow
def test_a_script_that_builds_and_runs_on_several_runtimes(jitrr, out, dotnet, csharp, other_runtime, xunit_project):
    commands = [[dotnet, "build", "--no-restore", xunit_project.with_name("Inventory")], scripted("say=ran on 10")]
    for major in ("8", "9"):
        older = other_runtime(major)
        source = 'System.Console.WriteLine($"ran on {System.Environment.Version.Major}");'
        commands.append(csharp(source, name=f"on{major}", runtime=older).command_on(older))
    commands.append(csharp('System.Console.WriteLine("ran on another");', name="onnext").command_on(unknown_runtime()))
    script = " && ".join(map(shell_words, commands))
    filters = ("--assembly", "scripted", "--assembly", "on*")
    result = jitrr.with_json("collect", "-o", out, *filters, "--", "sh", "-c", script)
    assert result.stdout.endswith("ran on 10\nran on 8\nran on 9\nran on another\n")
    assert [process["name"] for process in result.json["by_process"] if not process["recorded"]] == ["onnext"]
    assert re.search(rf"onnext \(1 process\): not recorded: .*not supported.*{UNKNOWN_GUID}", result.stderr)
    assert {context.assembly for context in container.read(out)} == {"scripted", "on8", "on9"}
    replayed = jitrr.json("replay", "--verify", out, env={"NUGET_PACKAGES": nuget.PACKAGES})
    assert replayed["verified"] == result.json["contexts"]


@pytest.mark.parametrize("action", ["segv", "abort"])
def test_a_crash_of_the_jit_is_saved_and_the_program_dies_alike(jitrr, out, runtime, faulty_jit, action):
    jit = faulty_jit(action=action, method="Scripted:Divide", after=8)
    steps = ["compile=Early", "say=before", "managed-faults"]
    # With no recorder, the JIT can only be replaced in a copy of the runtime.
    copy = Runtime(out.with_name("dotnet"), runtime.version)
    shutil.copytree(runtime.root / "host", copy.root / "host")
    shutil.copytree(runtime.folder, copy.folder)
    shutil.copy(runtime.host, copy.host)
    shutil.copy(jit, copy.jit)
    plain = run(copy.host, *scripted(*steps)[1:], status=None, cwd=out.parent)
    shutil.rmtree(copy.root)
    assert plain.returncode < 0

    command = ["--jit", jit, "--", *scripted(*steps)]
    result = jitrr.with_json("collect", "-o", out, *command, status=plain.returncode, cwd=out.parent)
    assert result.stdout == plain.stdout == "before\n"
    assert "the JIT crashed while it compiled Scripted:Divide" in result.stderr
    assert result.json["crashed"] == 1
    assert {"Early", "Divide"} <= method_names(out)
    replayed = jitrr.with_json("replay", "--jit", jit, out, status=1)
    assert (replayed.json["failed"], replayed.json["ok"]) == (1, result.json["contexts"] - 1)
    assert f"SIG{action.upper().replace('ABORT', 'ABRT')}" in replayed.output


def test_faults_outside_the_jit_go_where_they_would(jitrr, out):
    command = scripted("managed-faults", "native-fault")
    plain = run(*command, status=None, cwd=out.parent)
    assert plain.returncode < 0
    result = jitrr.with_json("collect", "-o", out, "--", *command, status=plain.returncode, cwd=out.parent)
    assert result.stdout == plain.stdout == "NullReferenceException\nDivideByZeroException\n"
    assert result.json["crashed"] == 0
    assert_verifies(jitrr, out)


@pytest.mark.parametrize(
    ("number", "send"),
    [(signal.SIGINT, os.killpg), (signal.SIGINT, os.kill), (signal.SIGTERM, os.kill), (signal.SIGHUP, os.kill)],
)
def test_a_signal_ends_the_command_and_keeps_its_contexts(jitrr, out, number, send):
    with started(jitrr, "collect", "-o", out, "--", *scripted("compile=Early", "say=ready", "read")) as collect:
        assert collect.stdout.readline() == "ready\n"
        send(collect.pid, number)
        assert collect.wait() in (-number, 128 + number)
    assert "Early" in method_names(out)
    assert_verifies(jitrr, out)


def test_ctrl_c_on_a_terminal_reaches_the_command_once(jitrr, out):
    counter = """
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGUSR1})
print("ready", flush=True)
print("sender", signal.sigwaitinfo({signal.SIGINT}).si_pid, flush=True)
signal.sigwait({signal.SIGUSR1})
sys.exit(4 if signal.SIGINT in signal.sigpending() else 3)
"""
    keyboard, terminal = pty.openpty()
    on_terminal = ["sh", "-c", 'exec "$@" <> "$0"', os.ttyname(terminal)]
    with started(*on_terminal, jitrr, "collect", "-o", out, sys.executable, "-c", counter) as collect:
        assert collect.stdout.readline() == "ready\n"
        # Stopped, collect cannot pass the signal on so early that the two become one.
        collect.send_signal(signal.SIGSTOP)
        os.waitpid(collect.pid, os.WUNTRACED)
        os.write(keyboard, b"\x03")
        assert collect.stdout.readline() == "sender 0\n"
        collect.send_signal(signal.SIGCONT)
        collect.send_signal(signal.SIGUSR1)
        assert collect.wait() == 3
    os.close(keyboard)
    os.close(terminal)


def test_killing_32_compiling_threads_keeps_every_finished_context(jitrr, out):
    with started(jitrr, "collect", "-o", out, "--", *scripted("pid", "endless")) as collect:
        program = int(collect.stdout.readline())
        finished = {collect.stdout.readline().strip() for _ in range(500)}
        os.kill(program, signal.SIGKILL)
        finished |= set(collect.stdout.read().split())
        assert collect.wait() == -signal.SIGKILL
    assert finished <= method_names(out)
    assert_verifies(jitrr, out)


def test_an_exit_among_32_compiling_threads_tears_no_context(jitrr, out):
    summary = out.with_name("summary.json")
    with started(jitrr, "collect", "-o", out, "--json", summary, *scripted("endless", "read", "exit=0")) as collect:
        for _ in range(300):
            collect.stdout.readline()
        collect.communicate("\n")
    counts = json.loads(summary.read_text())
    assert (collect.returncode, counts["damaged"]) == (0, 0)
    assert counts["succeeded"] == counts["compiles"] > 300


def test_a_torn_last_context_is_reported_and_the_rest_are_kept(jitrr, out):
    script = f'{shell_words(scripted("compile=Whole", "compile=Torn"))}; truncate -s -9 "$JITRR_DIRECTORY"/*.mc'
    selected = ["--method", "*:Whole", "--method", "*:Torn"]
    result = jitrr.with_json("collect", "-o", out, *selected, "--", "sh", "-c", script)
    assert (result.json["contexts"], result.json["damaged"]) == (1, 1)
    assert "offset" in result.stderr
    assert method_names(out) == {"Whole"}


def test_a_server_that_outlives_the_command_neither_holds_it_up_nor_writes(jitrr, out, tmp_path):
    log, ready = tmp_path / "log.txt", tmp_path / "ready"
    os.mkfifo(ready)
    server = shell_words(scripted("compile=Early", "say=up", "read", "compile=Late", "say=still up"))
    later = shell_words(scripted("compile=Later", "say=child"))
    script = f'exec 3<&0; ({server} && {later}) <&3 | (read line; echo > "$0"; cat) & read line < "$0"'
    with started(jitrr, "collect", "-o", out, "--log-compiled", log, "--", "sh", "-c", script, ready) as collect:
        assert collect.wait() == 0
        files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path != ready}
        stdout, stderr = collect.communicate("\n")
    assert stdout == "still up\nchild\n"
    assert "not recorded" not in stderr
    assert files == {path: path.read_bytes() for path in tmp_path.rglob("*") if path != ready}
    assert "Early" in method_names(out)


def test_a_file_size_limit_stops_the_recording_and_not_the_program(jitrr, out, workload):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    command = [*workload("threads").command, 20]
    options = {"preexec_fn": limit, "env": PRIVATE_CODE, "status": NOT_RECORDED}
    result = jitrr.with_json("collect", "-o", out, "--", *command, **options)
    assert result.stdout == run(*command).stdout
    assert re.search("recording stopped early.*File too large", result.stderr)
    assert result.json["damaged"] == 0
    assert assert_verifies(jitrr, out) == result.json["contexts"]


def test_a_full_disk_stops_the_recording_and_loses_nothing(jitrr, tmp_path, workload):
    disk, rescued, summary = tmp_path / "disk", tmp_path / "rescued", tmp_path / "summary.json"
    disk.mkdir()
    command = [*workload("threads").command, 20]
    twice = ["sh", "-c", '"$@" && "$@"', "sh", *command]
    collect = shell_words([jitrr, "collect", "-o", disk / "out.mch", "--json", summary, "--", *twice])
    script = f'mount -t tmpfs -o size=300k none "$0" && {collect}; status=$?; cp -r "$0" "$1"; exit $status'
    result = run(*namespace("--mount"), "sh", "-c", script, disk, rescued, status=NOT_RECORDED)

    assert result.stdout == 2 * run(*command).stdout
    assert re.search("recording stopped early.*No space left", result.stderr)
    (kept,) = rescued.iterdir()
    assert f"The recording is kept in {disk / kept.name}" in result.stderr
    processes = json.loads(summary.read_text())["by_process"]
    assert [process["problem"] for process in processes] == ["No space left on device"] * 2
    assert assert_verifies(jitrr, kept) == sum(process["compiles"] for process in processes)


def test_the_recording_is_kept_when_the_output_cannot_be_written_after_all(jitrr, out):
    script = f"{shell_words(scripted('compile=Precious'))} && mkdir {shell_words([out])}"
    result = jitrr("collect", "-o", out, "--", "sh", "-c", script, status=NOT_RECORDED)
    (kept,) = out.parent.glob("jitrr-*")
    assert f"kept in {kept}" in result.stderr
    assert "Precious" in method_names(kept)
    assert_verifies(jitrr, kept)


def test_a_program_runs_on_when_the_recording_is_deleted(jitrr, out):
    with started(jitrr, "collect", "-o", out, *scripted("say=ready", "read", "compile=Late", "say=done")) as collect:
        assert collect.stdout.readline() == "ready\n"
        shutil.rmtree(next(out.parent.glob("jitrr-*")))
        stdout, stderr = collect.communicate("\n")
    assert (stdout, collect.returncode) == ("done\n", NOT_RECORDED)
    assert "deleted the recording" in stderr


def test_a_program_that_takes_the_recorders_descriptor(jitrr, out):
    own = out.with_name("own.txt")
    jitrr("collect", "-o", out, "--", *scripted("compile=Before", f"take-descriptor={own}", "compile=After"))
    assert own.read_bytes() == b""
    assert {"Before", "After"} <= method_names(out)


def test_a_forked_child_records_as_a_run_of_its_own(jitrr, out):
    command = scripted("compile=Before", "fork=InChild", "compile=After")
    result = jitrr("collect", "-o", out, "--", *command, env={**PRIVATE_CODE, "DOTNET_TieredCompilation": 0})
    assert result.stdout == "child 0\n"
    runs = {context.name.split(":")[1].split("(")[0]: context.notes.run_id for context in container.read(out)}
    assert runs["Before"] == runs["After"] != runs["InChild"]
    assert_verifies(jitrr, out)
