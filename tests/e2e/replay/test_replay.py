"""jitrr replay: its inputs, its verdicts and its options."""

import contextlib
import gzip
import json
import os
import pty
import shutil

import pytest

from support import container, five
from support.paths import WORKLOADS
from support.programs import run
from support.recordings import record_command

TOTALS = ("contexts", "ok", "missing", "failed", "damaged")


def totals(result):
    return [result[key] for key in TOTALS]


def test_a_recording_verifies_and_the_output_names_its_jit(jitrr, recording, runtime):
    tiers = recording("tiers")
    count = tiers.summary["contexts"]
    result = jitrr.with_json("replay", "--verify", tiers)
    assert totals(result.json) == [count, count, 0, 0, 0]
    assert (result.json["verified"], result.json["mismatched"]) == (count, 0)
    assert result.stdout.splitlines() == [
        f"JIT: {runtime.version} ({runtime.jit}), the build that made the recording",
        f"{count} contexts: {count} ok, 0 missing, 0 failed, 0 damaged; {count} verified, 0 mismatched",
    ]
    assert result.stderr == ""


def test_results_do_not_depend_on_the_number_of_workers(jitrr, recording, tmp_path):
    outputs = set()
    for workers in (0, 1, 2, 7):
        details = tmp_path / "details.csv"
        options = ("-j", workers, "--jit-option", five.CHANGING_OPTION, "-details", details)
        result = jitrr.with_json("replay", "--verify", *options, *[recording("tiers")] * 3, status=2)
        rows = five.read_csv(details)
        assert all(int(row.pop("CpuMicroseconds")) > 0 for row in rows)
        outputs.add((result.stdout, json.dumps(result.json), json.dumps(rows)))
    assert len(outputs) == 1


def test_a_mismatch_names_the_method_and_the_sections(jitrr, tmp_path):
    result = jitrr.with_json("replay", "--verify", "--jit-option", five.CHANGING_OPTION, five.write(tmp_path), status=2)
    assert [result.json[key] for key in ("ok", "verified", "mismatched")] == [5, 4, 1]
    (mismatch,) = result.json["mismatches"]
    assert (mismatch["context"], mismatch["tier"]) == (5, "Tier1")
    assert "code" in mismatch["sections"]
    assert "context 5: Tiers:Summarize(" in result.stdout


def test_a_stripped_copy_replays_alike_and_cannot_be_verified(jitrr, mcs, recording, tmp_path):
    full, thin = recording("tiers"), tmp_path / "thin.mch"
    mcs("strip", full, thin)
    assert jitrr("disasm", thin).stdout == jitrr("disasm", full).stdout
    assert jitrr.json("replay", thin)["code_bytes"] == jitrr.json("replay", full)["code_bytes"] > 0
    assert "cannot verify context 1" in jitrr("replay", "--verify", thin, status=255).stderr
    mixed = jitrr.json("replay", "--verify", full, thin, status=255)
    assert mixed["verified"] == mixed["without_results"] == full.summary["contexts"]


def test_planted_results_are_not_used_but_verify_finds_them(jitrr, tmp_path):
    contexts = five.contexts()
    five.plant_wrong_code(contexts[1])
    planted = container.write(tmp_path / "planted.mch", contexts)
    bytes_too = ("--jit-option", "JitDisasmWithCodeBytes=1")
    assert jitrr("disasm", *bytes_too, planted).stdout == jitrr("disasm", *bytes_too, five.write(tmp_path)).stdout
    (mismatch,) = jitrr.json("replay", "--verify", planted, status=2)["mismatches"]
    assert (mismatch["context"], mismatch["sections"]) == (2, ["code"])


def test_results_of_garbage_are_never_read_without_verify(jitrr, tmp_path):
    contexts = five.contexts()
    for context in contexts:
        for payload in context.results.values():
            payload[:] = b"\xff" * len(payload)
    garbage = container.write(tmp_path / "garbage.mch", contexts, fix_checksums=False)
    assert totals(jitrr.json("replay", garbage)) == [5, 5, 0, 0, 0]
    assert totals(jitrr.json("replay", "--verify", garbage, status=255)) == [5, 0, 0, 0, 5]


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("damaged", [1, 3, 5])
def test_a_damaged_context_is_named_and_the_rest_are_replayed(jitrr, tmp_path, workers, damaged):
    contexts = five.contexts()
    next(iter(contexts[damaged - 1].inputs.values()))[-1] ^= 1
    path = container.write(tmp_path / "damaged.mch", contexts, fix_checksums=False)
    result = jitrr.with_json("replay", "-j", workers, path, status=255)
    assert totals(result.json) == [5, 4, 0, 0, 1]
    assert result.json["damage"][0]["context"] == damaged
    assert "damaged.mch" in result.stderr


def test_inputs_of_every_kind_are_numbered_across(jitrr, tmp_path):
    plain = five.write(tmp_path)
    (tmp_path / "folder" / "deep").mkdir(parents=True)
    shutil.copy(plain, tmp_path / "folder" / "deep" / "one.mc")
    (tmp_path / "folder" / "two.mch.gz").write_bytes(gzip.compress(plain.read_bytes()))
    details = tmp_path / "details.csv"
    jitrr("replay", "--verify", "-details", details, "-c", "2,7,15", plain, tmp_path / "folder")
    rows = [(row["Context"], row["Method full name"].split("(")[0]) for row in five.read_csv(details)]
    assert rows == [("2", five.SECOND), ("7", five.SECOND), ("15", five.METHODS[4])]


def test_a_pipe_finds_its_default_jit(jitrr, recording):
    tiers = recording("tiers")
    result = run("sh", "-c", 'cat "$1" | "$0" replay --verify --json - -', jitrr, tiers)
    assert json.loads(result.stdout)["verified"] == tiers.summary["contexts"]


def test_a_context_larger_than_any_batch(jitrr, tmp_path):
    contexts = five.contexts()
    notes = contexts[2].notes
    notes.set_text(container.NOTE_ENTRY_ASSEMBLY, "x" * (40 << 20))
    contexts[2].notes = notes
    path = container.write(tmp_path / "giant.mch", contexts)
    assert jitrr.json("replay", "--verify", "-j", 2, path, path)["verified"] == 10


def test_the_spellings_of_superpmi_py(jitrr, stock_jit, tmp_path):
    for name in ("Benchmarks.mch", "libraries.mch", "tests.mch"):
        five.write(tmp_path, name)
    details = tmp_path / "details.csv"
    spellings = ("-jit_path", stock_jit, "-jitoption", five.CHANGING_OPTION, "-compile", "4-20", "-details", details)
    inputs = ("-mch_files", tmp_path, "-filter", "BENCHMARKS.mch", "libraries.mch")
    result = jitrr.json("replay", "--verify", *spellings, *inputs, status=2)
    assert [mismatch["context"] for mismatch in result["mismatches"]] == [5, 10]
    rows = five.read_csv(details)
    assert list(rows[0])[:7] == [
        "Context",
        "Context size",
        "Method full name",
        "Tier name",
        "Result",
        "MinOpts",
        "Instructions",
    ]
    assert [(row["Result"], row["MinOpts"]) for row in rows[:3]] == [("Success", "False")] * 2 + [("Success", "True")]
    assert "-filter 'none.mch'" in jitrr("replay", "-filter", "none.mch", tmp_path, status=255).stderr


def test_filters_select_and_one_that_matches_nothing_is_an_error(jitrr, tmp_path):
    path = five.write(tmp_path)
    assert jitrr.json("replay", "--method", "Tiers:A*", path)["contexts"] == 2
    assert jitrr.json("replay", "--tier", "optimized", "--assembly", "tiers", path)["contexts"] == 2
    assert "Nobody" in jitrr("replay", "--method", "Nobody:*", path, status=255).stderr


def test_an_empty_collection_is_valid(jitrr, tmp_path):
    (tmp_path / "empty.mch").touch()
    result = jitrr.with_json("replay", "--verify", "-details", tmp_path / "rows.csv", tmp_path / "empty.mch")
    assert totals(result.json) == [0] * 5
    assert "empty.mch" in result.stderr
    assert (tmp_path / "rows.csv").read_text().startswith("Context,")


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("-j", "many"),
        ("-j", "-1"),
        ("--timeout", "soon"),
        ("--shard", "3/2"),
        ("--jit-option", "Bare"),
        ("-c", "0"),
    ],
)
def test_a_wrong_command_line_exits_64(jitrr, tmp_path, arguments):
    inputs = [five.write(tmp_path)] if arguments else []
    assert "--help" in jitrr("replay", *arguments, *inputs, status=64).stderr


def test_inputs_and_outputs_that_cannot_serve_are_named(jitrr, tmp_path):
    path = five.write(tmp_path)
    before = path.read_bytes()
    (tmp_path / "nothing").mkdir()
    (tmp_path / "text.mch").write_text("not a collection, only some text")
    for bad in ("absent.mch", "nothing", "text.mch"):
        assert bad in jitrr("replay", tmp_path / bad, status=255).stderr
    for flag in ("--json", "-details"):
        assert "absent" in jitrr("replay", flag, tmp_path / "absent" / "out", path, status=255).stderr
        assert "/dev/full" in jitrr("replay", flag, "/dev/full", path, status=255).stderr
        assert "is an input" in jitrr("replay", flag, path, path, status=255).stderr
    assert path.read_bytes() == before


def with_option_recorded(tmp_path):
    """The fifth method three times, the middle one as if it had been recorded with the option that changes it."""
    contexts = [five.contexts()[4] for _ in range(3)]
    five.set_recorded_options(contexts[1], JitEnablePhysicalPromotion=0)
    return container.write(tmp_path / "options.mch", contexts)


def test_recorded_options_hold_for_their_own_context_and_jit_option_beats_them(jitrr, tmp_path):
    path = with_option_recorded(tmp_path)
    assert [each["context"] for each in jitrr.json("replay", "--verify", "-j0", path, status=2)["mismatches"]] == [2]
    assert jitrr.json("replay", "--verify", "--jit-option", "DOTNET_JitEnablePhysicalPromotion=0x1", path)["ok"] == 3


def test_the_environment_does_not_steer_a_replay(jitrr, tmp_path):
    env = {"DOTNET_JitEnablePhysicalPromotion": 0, "DOTNET_JitDisasm": "*"}
    assert "Assembly listing" not in jitrr("replay", "--verify", five.write(tmp_path), env=env).stdout


@pytest.mark.parametrize("workers", [0, 1])
def test_a_collection_cannot_make_the_jit_write(jitrr, tmp_path, workers):
    contexts = five.contexts()
    target = tmp_path / "written.txt"
    five.set_recorded_options(contexts[0], JitDisasm="*", JitStdOutFile=target, JitTimeLogCsv=target)
    result = jitrr("replay", "-j", workers, container.write(tmp_path / "options.mch", contexts))
    assert "Assembly listing" not in result.stdout
    assert not target.exists()


@pytest.mark.parametrize(
    ("option", "warning"),
    [
        ("JitObjectStackAlocation=0", "Did you mean JitObjectStackAllocation?"),
        ("jitalignloops=0", "Did you mean JitAlignLoops?"),
        ("TieredCompilation=0", "never read the option TieredCompilation"),
        ("JitAlignLoops=no", "hexadecimal number, not 'no'"),
    ],
)
def test_an_option_without_effect_is_reported(jitrr, tmp_path, option, warning):
    options = ("--jit-option", option, "--jit-option", "JitObjectStackAllocation=1")
    (line,) = jitrr("replay", "--verify", *options, five.write(tmp_path)).stderr.splitlines()
    assert warning in line


def test_without_notes_a_named_jit_replays_and_names_come_from_the_packets(jitrr, stock_jit, recording, tmp_path):
    contexts = five.contexts() + container.read(recording("missing_assembly").path)
    path = container.write(tmp_path / "foreign.mch", [context.without_notes() for context in contexts])
    assert "name a JIT" in jitrr("replay", path, status=255).stderr
    result = jitrr.json("replay", "--jit", stock_jit, "-details", tmp_path / "rows.csv", path)
    assert result["ok"] == len(contexts)
    rows = five.read_csv(tmp_path / "rows.csv")
    assert tuple(row["Method full name"].split("(")[0] for row in rows[:5]) == five.METHODS
    assert rows[4]["Tier name"] == "Tier1"
    assert jitrr.json("replay", "--jit", stock_jit, "--verify", "-c", "1-5", path)["verified"] == 5
    assert "for method Tiers:LongLoop" in jitrr("disasm", "--jit", stock_jit, "-c", 2, path).stdout


def test_a_packet_of_another_size_is_refused_before_the_jit_sees_it(jitrr, stock_jit, tmp_path):
    context = five.contexts()[0].without_notes()
    next(iter(context.inputs.values())).extend(bytes(4))
    result = jitrr("replay", "--jit", stock_jit, container.write(tmp_path / "other.mc", [context]), status=255)
    assert "other.mc" in result.stderr
    assert "another .NET version than .NET 8, 9, 10 and 11" in result.stderr


def test_a_collection_of_net_core_3_1_is_refused(jitrr, stock_jit, shared_inputs):
    for jit in ((), ("--jit", stock_jit)):
        result = jitrr("replay", *jit, shared_inputs / "upstream-3.1" / "merge.mch", status=255)
        assert "another .NET version than .NET 8, 9, 10 and 11" in result.stderr


def test_a_recording_of_an_unknown_guid_is_refused_naming_both(jitrr, tmp_path):
    contexts = five.contexts()
    notes = contexts[3].notes
    notes.interface_guid = b"\x11" * 16
    contexts[3].notes = notes
    result = jitrr("replay", container.write(tmp_path / "newer.mch", contexts), status=254)
    for part in ("newer.mch: context 4", "11111111-1111-1111-1111-111111111111", ".NET 8, 9, 10 and 11"):
        assert part in result.stderr


def test_progress_shows_on_a_terminal_only(jitrr, faulty_jit, tmp_path):
    command = ("replay", "--jit", faulty_jit(action="hang", method=five.SECOND), "--timeout", 0.7, five.write(tmp_path))
    assert jitrr(*command, status=1).stderr == ""
    screen, terminal = pty.openpty()
    jitrr(*command, status=1, stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    # A terminal hands its output over in pieces, and fails once all is read.
    with contextlib.suppress(OSError):
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert b"Replaying: " in shown
    assert shown.endswith(b"\r\x1b[K")


def test_no_sanitizer_finding(sanitized, recording, faulty_jit, tmp_path):
    jit = faulty_jit(action="abort", method=five.SECOND)
    files = ("-details", tmp_path / "rows.csv", "--json", tmp_path / "result.json")
    tiers = recording("tiers")
    sanitized.jitrr("replay", "--verify", "--jit", jit, "--jit-option", "Typo=1", *files, tiers, status=1)
    sanitized.jitrr("disasm", "-j", 0, tiers)
    sanitized.superpmi("-p", "-a", "-jit2option", five.CHANGING_OPTION, "-f", tmp_path / "f.mcl", tiers, status=2)
    sanitized.superpmi("-streaming", "stdin", tiers, stdin="1!A=1!B=2\n2!\nx\n3\n")


def test_the_costliest_compile_is_named_with_its_time_and_memory(jitrr, csharp, tmp_path):
    program = csharp(WORKLOADS / "regressions" / "lambda_bloat.cs")
    path = record_command("lambda_bloat", lambda _: program.command)
    options = ("--method", "(dynamicClass):*", "--method", "Filters:*", "--details", tmp_path / "rows.csv")
    result = jitrr.with_json("replay", "--costliest", 2, *options, path)
    first, second = result.json["costliest"]
    assert "ApplyFilter" in first["name"]
    assert "ApplyFilter" in result.stdout.splitlines()[2]
    rows = {int(row["Context"]): row for row in five.read_csv(tmp_path / "rows.csv")}
    times = sorted((int(row["CpuMicroseconds"]) for row in rows.values()), reverse=True)
    assert [first["cpu_microseconds"], second["cpu_microseconds"]] == times[:2]
    memory = [int(row["JitMemoryBytes"]) for row in rows.values()]
    assert first["memory_bytes"] == max(memory) > 2 * min(memory) > 0


def test_workers_read_their_own_contexts_and_return_what_is_damaged(jitrr, tmp_path):
    contexts = five.contexts()[:3] * 100
    path = container.write(tmp_path / "many.mch", contexts)
    # The shell's own count takes in the children that it has waited for: the replay, and so its workers too.
    script = '"$@" >/dev/null; read -r _ bytes < /proc/$$/io; echo $bytes'
    for workers in (0, 2):
        read = int(run("sh", "-c", script, "sh", jitrr, "replay", "-j", workers, path).stdout)
        assert path.stat().st_size < read < 1.5 * path.stat().st_size

    data = bytearray(path.read_bytes())
    for number in (7, 250):
        data[sum(len(each.to_bytes()) for each in contexts[: number - 1]) + 100] ^= 1
    path.write_bytes(data)
    results = [jitrr.json("replay", "--verify", "-j", workers, path, status=255) for workers in (0, 1, 3)]
    assert results[0] == results[1] == results[2]
    assert ([damage["context"] for damage in results[0]["damage"]], results[0]["verified"]) == ([7, 250], 298)
