"""superpmi: upstream's command line, summary, exit codes and streaming."""

import shutil
import subprocess

import pytest

from support import container, five

CLEAN = "Loaded 5  Jitted 5  FailedCompile 0 Excluded 0 Missing 0"


def summary(result):
    return result.stdout.splitlines()[-1]


@pytest.fixture
def mch(tmp_path):
    return five.write(tmp_path)


def test_a_clean_run_exits_0_however_it_is_spelled(superpmi, stock_jit, mch):
    for arguments in (
        (stock_jit, mch),
        (mch, stock_jit, "-p"),
        ("-p", 3, "-J", stock_jit, "-LOAD", mch, "-target", "x64"),
        ("-parallel", stock_jit, "-repeatCount", 2, "-ignoreStoredConfig", "-failureLimit", 1, "-v", "ewmin", mch),
    ):
        assert superpmi(*arguments).output == CLEAN + "\n"


def test_an_error_exits_1_and_is_listed_and_saved(superpmi, faulty_jit, mch, tmp_path):
    jit = faulty_jit(action="segv", method=five.SECOND)
    files = ("-f", tmp_path / "fail.mcl", "-r", tmp_path / "repro", "-details", tmp_path / "rows.csv")
    result = superpmi("-p", *files, jit, mch, status=1)
    assert summary(result) == "Loaded 5  Jitted 5  FailedCompile 1 Excluded 0 Missing 0"
    assert result.stderr.startswith("ERROR: Method 2 ")
    assert (tmp_path / "fail.mcl").read_bytes() == b"2\r\n"
    assert [row["Result"] for row in five.read_csv(tmp_path / "rows.csv")] == ["Success", "Error"] + ["Success"] * 3
    assert [path.name for path in tmp_path.glob("repro*")] == ["repro-2.mc"]
    assert "Loaded 1 " in superpmi(jit, tmp_path / "repro-2.mc", status=1).stdout
    assert "Loaded 1 " in superpmi("-c", tmp_path / "fail.mcl", "-r", tmp_path / "no", jit, mch, status=1).stdout
    assert not list(tmp_path.glob("no*"))


def test_a_diff_exits_2(superpmi, stock_jit, mch, tmp_path):
    failing = tmp_path / "fail.mcl"
    assert summary(superpmi("-a", stock_jit, stock_jit, mch)) == CLEAN + " Diffs 0"
    command = ("-a", "-f", failing, "-jit2option", "force", five.CHANGING_OPTION, stock_jit, stock_jit, mch)
    result = superpmi(*command, status=2)
    assert summary(result) == CLEAN + " Diffs 1"
    assert result.stderr.startswith("ISSUE: <ASM_DIFF> main method 5 of size ")
    assert failing.read_bytes() == b"5\r\n"

    superpmi("-details", tmp_path / "rows.csv", *command, status=2)
    assert failing.read_bytes() == b""
    rows = five.read_csv(tmp_path / "rows.csv")
    assert [row["Has diff"] for row in rows] == ["False"] * 4 + ["True"]
    assert rows[4]["Base ActualCodeBytes"] != rows[4]["Diff ActualCodeBytes"]


def test_a_second_instance_leaves_no_file_and_works_even_with_no_room_for_one(superpmi, stock_jit, mch, tmp_path):
    (tmp_path / "temporary").mkdir()
    for folder in ("temporary", "absent"):
        command = ("-a", "-jit2option", five.CHANGING_OPTION, stock_jit, stock_jit, mch)
        assert summary(superpmi(*command, env={"TMPDIR": tmp_path / folder}, status=2)) == CLEAN + " Diffs 1"
    assert not list((tmp_path / "temporary").iterdir())


def test_one_jit_is_compared_with_the_stored_results(superpmi, mcs, stock_jit, mch):
    assert summary(superpmi("-a", "-jitoption", five.CHANGING_OPTION, stock_jit, mch, status=2)) == CLEAN + " Diffs 1"
    mcs("strip", mch, mch)
    assert "stored results" in superpmi("-a", stock_jit, mch, status=255).stderr


def test_a_miss_exits_3_and_counts_as_a_failed_compile(superpmi, faulty_jit, mch, tmp_path):
    jit = faulty_jit(action="miss", method=five.SECOND)
    result = superpmi("-f", tmp_path / "fail.mcl", "-r", tmp_path / "repro", jit, mch, status=3)
    assert summary(result) == "Loaded 5  Jitted 5  FailedCompile 1 Excluded 0 Missing 1"
    assert result.stderr.startswith("MISSING: Method context 2 failed to replay: getClassSize")
    assert (tmp_path / "fail.mcl").read_bytes() == b"2\r\n"
    assert not list(tmp_path.glob("repro*"))


def test_a_jit_that_does_not_fit_exits_254(superpmi, faulty_jit, mch, tmp_path):
    assert "absent.so" in superpmi(tmp_path / "absent.so", mch, status=254).stderr
    assert "GUID" in superpmi(faulty_jit(guid=1), mch, status=254).stderr
    assert "GUID" in superpmi("-streaming", "stdin", faulty_jit(guid=1), mch, status=254).stderr


def test_one_corrupt_context_exits_255(superpmi, stock_jit, tmp_path):
    contexts = five.contexts()
    next(iter(contexts[2].inputs.values()))[-1] ^= 1
    result = superpmi(stock_jit, container.write(tmp_path / "bad.mch", contexts, fix_checksums=False), status=255)
    assert result.stderr.startswith("ERROR: Method 3 is of low integrity.")
    assert summary(result).startswith("Loaded 4  Jitted 4 ")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("-target x86", "only x64 and arm64"),
        ("-box", "-box is refused: "),
        ("-emitMethodStats h", "-emitMethodStats is refused: "),
        ("-stride 1 2", "--shard"),
        ("-skipCleanup", "-skipCleanup is refused: "),
        ("-coredistools", "-coredistools is refused: "),
        ("-diffMCList x.mcl", "-failingMCList"),
        ("-diffsInfo x.csv", "need -applyDiff"),
        ("-paralel", "Did you mean '-parallel'?"),
        ("-v q -v z", "-verbosity takes letters"),
        ("-failureLimit 0", "-failureLimit takes a number"),
        ("-jitoption force", "NAME=VALUE"),
        ("-jit2option A=1", "needs a second JIT"),
        ("-details", "-details needs FILE"),
        ("-p -streaming stdin", "-streaming cannot be used"),
        ("-m 1234", "32 digits"),
        ("other.mch", "second collection"),
    ],
)
def test_a_flag_that_cannot_work_is_refused_with_the_reason(superpmi, mch, arguments, reason):
    result = superpmi(mch, *arguments.split(), status=255)
    assert reason in result.stderr
    assert result.stdout == ""


def test_options_take_upstreams_precedence(superpmi, stock_jit, tmp_path):
    def promotes(*arguments, recorded=None, **env):
        context = five.contexts()[4]
        if recorded is not None:
            five.set_recorded_options(context, JitEnablePhysicalPromotion=recorded)
        path = container.write(tmp_path / "one.mc", [context])
        env = {f"{prefix}_JitEnablePhysicalPromotion": value for prefix, value in env.items()}
        return {0: True, 2: False}[superpmi("-a", *arguments, stock_jit, path, env=env, status=None).returncode]

    assert promotes()
    assert not promotes(COMPlus=0)
    assert promotes(COMPlus=0, DOTNET=1)
    assert not promotes("-jitoption", "JitEnablePhysicalPromotion#0", DOTNET=1)
    assert not promotes("-jitoption", "JitEnablePhysicalPromotion=1", recorded=0)
    assert promotes("-jitoption", "force", "JitEnablePhysicalPromotion=a", recorded=0)
    assert promotes("-ignoreStoredConfig", recorded=0)


def test_the_failure_limit_stops_the_run(superpmi, faulty_jit, mch):
    result = superpmi("-p", "-failureLimit", 2, faulty_jit(action="assert"), mch, status=1)
    assert summary(result) == "Loaded 2  Jitted 2  FailedCompile 2 Excluded 0 Missing 0"
    assert "ISSUE: <ASSERT> #2 " in result.stderr


def test_repeat_count_compiles_again(superpmi, faulty_jit, mch):
    jit = faulty_jit(action="error", nth=3)
    superpmi("-c", 1, "-repeatCount", 2, jit, mch)
    assert "FailedCompile 1 " in superpmi("-c", 1, "-repeatCount", 3, jit, mch, status=1).stdout


def test_verbosity_and_the_log_file(superpmi, faulty_jit, mch, tmp_path):
    jit = faulty_jit(action="miss", method=five.SECOND)
    assert superpmi("-v", "ewi", jit, mch, status=3).output == ""
    assert superpmi("-v", "m", jit, mch, status=3).output.startswith("MISSING: ")
    assert superpmi("-v", "q", "-w", tmp_path / "log.txt", jit, mch, status=3).output == ""
    assert [line.split()[0] for line in (tmp_path / "log.txt").read_text().splitlines()] == ["MISSING:", "Loaded"]


def test_contexts_are_matched_and_excluded_by_identity(superpmi, mcs, faulty_jit, mch, tmp_path):
    jit = faulty_jit(action="error", method=five.SECOND)
    identity = five.contexts()[1].notes.identity.hex()
    assert identity.upper() in mcs("hash", mch).stdout
    assert summary(superpmi("-m", identity, jit, mch, status=1)).startswith("Loaded 1  Jitted 1  FailedCompile 1 ")
    assert "no context" in superpmi("-m", "0" * 32, jit, mch, status=255).stderr
    for encoding, end in (("utf-8", "\r\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("utf-8", ", ")):
        (tmp_path / "five.exc").write_bytes(f"# known\n{'F' * 32}{end}{identity}{end}".encode(encoding))
        assert summary(superpmi(jit, mch)) == "Loaded 5  Jitted 4  FailedCompile 0 Excluded 1 Missing 0"
    (tmp_path / "five.exc").write_text(f"{identity}\n{'G' * 32}\n")
    message = superpmi(jit, mch, status=255).stderr
    assert "five.exc" in message
    assert f"'{'G' * 32}' is not an identity" in message


def test_the_default_jit_and_an_index_as_the_input(superpmi, mcs, stock_jit, faulty_jit, mch, tmp_path):
    mcs("toc", mch)
    assert superpmi(f"{mch}.mct").stdout.splitlines()[-1] == CLEAN
    assert str(stock_jit) in superpmi(mch).stdout
    shutil.copy(faulty_jit(action="error"), tmp_path / "libclrjit.so")
    assert subprocess.run([shutil.copy(superpmi, tmp_path), mch], capture_output=True, check=False).returncode == 1


def test_streaming_answers_every_request_at_once(superpmi, faulty_jit, mch):
    command = [superpmi, "-v", "q", "-streaming", "stdin", faulty_jit(), mch]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def ask(request):
            print(request, file=server.stdin, flush=True)
            printed = ""
            while not (line := server.stdout.readline()).startswith("[streaming] Done. Status="):
                assert line, "the server has ended"
                printed += line
            return int(line.split("=")[1]), printed

        assert ask("3") == (0, "")
        status, listing = ask("# a comment gets no answer\n5!JitDisasm=*")
        assert status == 0
        assert "for method Tiers:Summarize(" in listing
        assert ask(f"5!JitDisasm=*!{five.CHANGING_OPTION}\r")[1] not in ("", listing)
        assert ask("5") == (0, "")
        assert ask("1!FaultyJitAction=miss") == (2, "")
        for failing in ("1!FaultyJitAction=segv", "6", "-1", "two", "2x", "2!", "2!Bare", "2!=1", "9" * 30, "!" * 5000):
            assert ask(failing) == (1, "")
        assert ask("5!JitDisasm=*") == (0, listing)
        print("quit", file=server.stdin, flush=True)
        assert server.wait() == 0


@pytest.mark.parametrize("ending", ["", "\n\n3\n", "\n0\n3\n", "\nquit\n3\n"])
def test_streaming_from_a_file_ends_as_upstream_does(superpmi, stock_jit, mch, tmp_path, ending):
    (tmp_path / "requests").write_text("2\n1" + ending)
    assert superpmi("-streaming", tmp_path / "requests", stock_jit, mch).output == "[streaming] Done. Status=0\n" * 2


# What superpmi.py needs of the program that it drives.

RESULTS = {"Success", "Miss", "Error"}


def run_as_the_script_does(superpmi, tmp_path, *arguments, status):
    files = ("-f", tmp_path / "fail.mcl", "-details", tmp_path / "rows.csv", "-r", tmp_path / "repro")
    result = superpmi("-v", "ewi", *files, "-p", *arguments, status=status)
    return result, five.read_csv(tmp_path / "rows.csv")


@pytest.mark.parametrize(
    ("base", "diff", "status", "second_row"),
    [
        ("", "", 0, ["Success", "Success"]),
        ("segv", "", 1, ["Error", "Error"]),
        ("assert", "", 1, ["Error", "Error"]),
        ("", "segv", 1, ["Success", "Error"]),
        ("miss", "abort", 1, ["Error", "Error"]),
        ("", "miss", 3, ["Success", "Miss"]),
        ("", "flip-code", 2, ["Success", "Success"]),
    ],
)
def test_every_row_of_a_diff_has_what_the_script_reads(
    superpmi, faulty_jit, mch, tmp_path, base, diff, status, second_row
):
    jit = faulty_jit(method=five.SECOND)
    sides = ("-jitoption", f"FaultyJitAction={base}", "-jit2option", f"FaultyJitAction={diff}")
    checked = ("-jit2option", "force", "FaultyJitChecked=1")
    _, rows = run_as_the_script_does(superpmi, tmp_path, "-a", *sides, *checked, jit, jit, mch, status=status)
    assert [int(row["Context"]) for row in rows] == [1, 2, 3, 4, 5]
    assert [rows[1]["Base result"], rows[1]["Diff result"]] == second_row
    for row in rows:
        assert {row["Base result"], row["Diff result"]} <= RESULTS
        assert {row["MinOpts"], row["Has diff"]} <= {"True", "False"}
        assert int(row["Context size"]) > 0
        assert row["Method full name"].startswith("Tiers:")
        assert (int(row["Base instructions"]), int(row["Diff instructions"])) == (0, 0)
        assert float(row["Base PerfScore"]) == 0
        assert float(row["Diff PerfScore"]) == 1.5 * int(row["Diff ActualCodeBytes"])
    assert [row["Has diff"] == "True" for row in rows] == [False, status == 2, False, False, False]


def test_an_assert_is_in_the_form_that_the_script_groups(superpmi, faulty_jit, mch, tmp_path):
    text = "Assertion failed 'a ? b : c' in 'Tiers:LongLoop(int):long' during 'Morph' (IL size 35; hash 0x1f; Tier0)"
    jit = faulty_jit(action="assert", method=five.SECOND, text=text)
    result, rows = run_as_the_script_does(superpmi, tmp_path, jit, mch, status=1)
    assert f"ISSUE: <ASSERT> #2 /runtime/src/coreclr/jit/morph.cpp (1234) - {text}" in result.stderr.splitlines()
    assert [row["Result"] for row in rows] == ["Success", "Error", "Success", "Success", "Success"]


def test_the_first_of_a_repeated_option_holds_and_the_last_in_jitrr(superpmi, jitrr, stock_jit, mch):
    changing, plain = five.CHANGING_OPTION, five.CHANGING_OPTION.replace("=0", "=1")
    for first, last, status in ((changing, plain, 2), (plain, changing, 0)):
        superpmi("-a", "-jit2option", first, "-jit2option", last, stock_jit, stock_jit, mch, status=status)
        jitrr("replay", "--verify", "--jit-option", first, "--jit-option", last, mch, status=2 - status)


def test_breaking_goes_with_parallel(superpmi, stock_jit, mch):
    assert summary(superpmi("-p", "-boa", "-boe", stock_jit, mch)) == CLEAN


def test_a_checked_jit_learns_the_contexts_number_and_a_forced_alt_jit(superpmi, faulty_jit, mch, tmp_path):
    jit = faulty_jit(checked=1)
    env = {"DOTNET_JitDump": "*", "DOTNET_JitStdOutFile": tmp_path / "dump.txt"}
    superpmi("-c", "2,4", jit, mch, env=env)
    assert [line.split()[-1] for line in (tmp_path / "dump.txt").read_text().splitlines()] == ["2", "4"]
    _, rows = run_as_the_script_does(superpmi, tmp_path, "-jitoption", "force", "AltJit=*", jit, mch, status=0)
    assert {row["IsAltJit"] for row in rows} == {"1"}
    _, rows = run_as_the_script_does(superpmi, tmp_path, "-jitoption", "AltJit=*", jit, mch, status=0)
    assert "IsAltJit" not in rows[0]
