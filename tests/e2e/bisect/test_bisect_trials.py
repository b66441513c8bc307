"""jitrr bisect on Ruby's ZJIT, whose runs are quick enough to test how trials are run and judged as well."""

import os
import select
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from support.paths import WORKLOADS
from support.programs import TIMEOUT_SECONDS, environment

STEPS = WORKLOADS / "bisect" / "steps.rb"


@pytest.fixture
def bisect(jitrr, tmp_path):
    def bisect(*args, **options):
        return jitrr.with_json("bisect", "--target", "zjit", "-o", "bug", *args, cwd=tmp_path, **options)

    return bisect


@pytest.fixture
def script(ruby):
    """A shell script in which `steps NAME...` fails when ZJIT compiles all of those methods."""
    function = f'steps() {{ {shlex.join([str(ruby), "--disable-gems", "--zjit-call-threshold=2", str(STEPS)])} "$@"; }}'
    return lambda text: ["--", "sh", "-c", f"{function}\n{text}"]


def labels(result):
    return [name.split("@")[0] for name in result.json["culprits"]]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("guilty", [["step_9"], ["step_2", "step_17", "step_40"]])
def test_finds_the_methods(bisect, script, tmp_path, guilty):
    result = bisect(*script(f"steps {' '.join(guilty)}"))
    assert labels(result) == guilty
    assert [path.name for path in (tmp_path / "bug").iterdir()] == ["jitlist.txt"]
    assert (tmp_path / "bug" / "jitlist.txt").read_text().splitlines() == result.json["culprits"]


def test_removes_an_earlier_bundle_but_no_other_file(bisect, script, tmp_path):
    report = tmp_path / "bug" / "report.md"
    report.parent.mkdir()
    report.write_text("notes")
    bisect(*script("steps step_9"))
    assert report.exists()
    bisect(*script("steps step_9"))
    assert not report.exists()


@pytest.mark.slow
def test_reduces_the_pair(bisect, ruby, shared_inputs):
    assert labels(bisect("--", ruby, "--zjit-call-threshold=2", shared_inputs / "zjit-pair.rb")) == ["m07", "m23"]


@pytest.mark.slow
def test_a_later_ruby_does_not_wipe_the_log(bisect, script, ruby):
    assert labels(bisect(*script(f"steps step_9; status=$?; {ruby} -e 1; exit $status"))) == ["step_9"]


def test_a_signal_is_a_failure(bisect, script):
    result = bisect(*script("steps step_9 || kill -TERM 0"))
    assert labels(result) == ["step_9"]
    assert f"signal {signal.SIGTERM:d}" in result.stdout


@pytest.mark.parametrize("option", [("--exit-code", 7), ("--match", "^the real (one|thing)$")])
def test_another_failure_does_not_mislead_a_narrowed_search(bisect, script, option):
    command = script("steps step_5 || { echo the real one >&2; exit 7; }; steps step_35")
    assert labels(bisect(*command)) == ["step_35"]
    assert labels(bisect(*option, *command)) == ["step_5"]


def test_match_ignores_the_list_that_zjit_prints(bisect, script):
    command = script("steps step_5 >/dev/null || echo wrong step_5; exit 1")
    assert labels(bisect("--match", "step_", *command)) == ["step_5"]


def test_wrong_output_alone_needs_exit_code_0(bisect, script):
    command = script(r"steps step_5 >/dev/null || printf 'a\0b wrong'")
    assert "--exit-code 0" in bisect("--match", "wrong", *command, status=1).stdout
    assert labels(bisect("--match", "wrong", "--exit-code", 0, *command)) == ["step_5"]


def test_repeats_serve_a_flaky_failure(bisect, script):
    command = script("echo >>count; steps step_9 || [ $(($(wc -l <count) % 2)) = 1 ]")
    result = bisect("--repeat", 2, *command)
    assert labels(result) == ["step_9"]
    assert "flaky" in result.stdout


def test_reports_trials_that_contradict_each_other(bisect, script):
    result = bisect(*script("echo >>count; steps step_9 || [ $(wc -l <count) -gt 5 ]"), status=1)
    assert (result.json["verdict"], result.json["culprits"]) == ("contradiction", [])
    assert "passed with the same methods allowed" in result.stdout


def test_every_run_reads_the_same_input(jitrr, script, tmp_path):
    (tmp_path / "input").write_text("step_9\n")
    command = [jitrr, "bisect", "--target", "zjit", *script("read -r name && steps $name")]
    with (tmp_path / "input").open() as file:
        output = subprocess.check_output(command, stdin=file, cwd=tmp_path, text=True)
    assert "step_9@" in output


@pytest.mark.parametrize(
    ("text", "words"),
    [("false", "No Ruby with ZJIT ran"), ("steps step_1; false", "not to blame"), ("steps step_0", "does not fail")],
)
def test_says_why_there_is_no_culprit(bisect, script, text, words):
    assert words in bisect(*script(text), status=1).stdout


@pytest.mark.slow
def test_gives_no_verdict_when_nothing_was_compiled(bisect, ruby):
    result = bisect("--", ruby, "--disable-gems", "-e", "exit 1", status=1)
    assert result.json["verdict"] == "nothing-optimized"


def test_a_timed_out_run_leaves_no_process_behind(bisect, tmp_path):
    # One child leaves the session and one ignores SIGTERM, while the command floods its output.
    text = "setsid sh -c 'sleep 900 & echo $! >>pids' ; (trap '' TERM; exec sleep 900) & echo $! $$ >>pids; yes"
    result = bisect("--timeout", 3, "--", "sh", "-c", text, status=1)
    assert "fails (timed out after 3 s)" in result.stderr
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) == 3
    assert not any(map(is_running, pids))


@pytest.fixture
def stalled(jitrr, script, tmp_path):
    """A bisection that has got stuck in its sixth run, and the process that it is stuck on."""
    os.mkfifo(tmp_path / "stuck")
    (tmp_path / "scratch").mkdir()
    stall = "echo >>count; [ $(wc -l <count) = 6 ] && echo $$ >stuck && exec sleep 900"
    command = [jitrr, "bisect", "--target", "zjit", "-o", "bug", *script(f"{stall}; steps step_39")]
    with subprocess.Popen(command, cwd=tmp_path, env=environment({"TMPDIR": tmp_path / "scratch"})) as process:
        with os.fdopen(os.open(tmp_path / "stuck", os.O_RDWR)) as stuck:
            assert select.select([stuck], [], [], TIMEOUT_SECONDS)[0]
            yield process, int(stuck.readline())
        process.kill()


def test_ctrl_c_keeps_the_smallest_list_so_far(stalled, tmp_path):
    process, sleeper = stalled
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    kept = [line.split("@")[0] for line in (tmp_path / "bug" / "jitlist.txt").read_text().splitlines()]
    assert "step_39" in kept
    assert len(kept) < 30
    assert not is_running(sleeper)
    assert not list((tmp_path / "scratch").iterdir())


def test_killing_bisect_ends_its_run(stalled):
    process, sleeper = stalled
    ending = os.pidfd_open(sleeper)
    process.kill()
    assert select.select([ending], [], [], TIMEOUT_SECONDS)[0]
    os.close(ending)


@pytest.mark.parametrize(
    "args",
    [
        [],
        ["--target", "yjit", "--", "true"],
        ["--repeat", "0", "--", "true"],
        ["--exit-code", "256", "--", "true"],
        ["--timeout", "soon", "--", "true"],
        ["--match", "(", "--", "true"],
        ["--target", "zjit", "--good-jit", "10.0.12", "--", "true"],
    ],
)
def test_refuses_a_wrong_command_line(jitrr, args):
    jitrr("bisect", *args, status=64)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--", "./absent"], "cannot run ./absent: No such file"),
        (["-o", "file/bug", "--", "touch", "ran"], "file/bug"),
        (["--json", "absent/result.json", "--", "touch", "ran"], "absent/result.json"),
        (["--good-jit", "./file", "--", "touch", "ran"], "--good-jit"),
    ],
)
def test_names_the_cause_of_an_error_before_any_work(jitrr, tmp_path, args, cause):
    (tmp_path / "file").touch()
    assert cause in jitrr("bisect", *args, status=255, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
