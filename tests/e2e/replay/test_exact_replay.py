"""Everything that is recorded replays to the byte."""

import re
import shutil
from collections import Counter
from itertools import pairwise

import pytest

from support import container, paths
from support.programs import run
from support.workloads import NAMES

BAD_CODE = 0x80000001
MODES = pytest.mark.parametrize("mode", [[], ["--all-methods"]], ids=["default", "all-methods"])


def assert_exact(jitrr, collection, contexts):
    replay = jitrr.json("replay", "--verify", collection)
    counts = {key: replay[key] for key in ("contexts", "ok", "verified", "missing", "failed", "damaged", "mismatched")}
    assert counts == dict.fromkeys(("contexts", "ok", "verified"), contexts) | dict.fromkeys(
        ("missing", "failed", "damaged", "mismatched"), 0
    )


def summary_settings(file):
    return {"DOTNET_JitDisasmSummary": "1", "DOTNET_JitStdOutFile": file}


@MODES
@pytest.mark.parametrize("compiler", ["csc_command", "fsc_command"])
@pytest.mark.slow
def test_compilers_replay_exactly_and_no_compile_is_lost(jitrr, request, tmp_path, compiler, mode):
    collection, summary = tmp_path / "compiler.mch", tmp_path / "summary.txt"
    command = request.getfixturevalue(compiler)
    collect = jitrr.json("collect", "-o", collection, *mode, "--", *command, env=summary_settings(summary))
    assert collect["succeeded"] == summary.read_bytes().count(b"JIT compiled ")
    assert collect["contexts"] > (10_000 if mode else 2_000)
    assert_exact(jitrr, collection, collect["contexts"])
    collection.unlink()


@MODES
@pytest.mark.parametrize("name", NAMES)
def test_workloads_replay_exactly_after_the_program_is_deleted(jitrr, workload, tmp_path, name, mode):
    program = workload(name).copy_to(tmp_path / "program")
    collection = tmp_path / "workload.mch"
    collect = jitrr.with_json("collect", "-o", collection, *mode, "--", *program.command)
    assert collect.stdout == run(*program.command, env={"DOTNET_TieredCompilation": "0"} if mode else None).stdout
    shutil.rmtree(program.path.parent)
    assert_exact(jitrr, collection, collect.json["contexts"])


def test_tiers_are_recorded_as_the_jit_names_them(jitrr, workload, tmp_path):
    collection, summary = tmp_path / "tiers.mch", tmp_path / "summary.txt"
    jitrr("collect", "-o", collection, "--", *workload("tiers").command, env=summary_settings(summary))
    spellings = {"Tier-0 switched to FullOpts": "Tier0-FullOpts"}
    compiled = re.findall(r"JIT compiled (Tiers:\w+)\(.*\) \[(.+?)(?: @\w+)?(?: with \w+ PGO)?,", summary.read_text())
    contexts = [context for context in container.read(collection) if re.match(r"Tiers:\w+\(", context.name)]
    recorded = Counter((context.name.split("(")[0], context.tier) for context in contexts)
    assert recorded == Counter((name, spellings.get(tier, tier)) for name, tier in compiled)
    tiers = {tier for _, tier in recorded}
    assert tiers >= {"Tier0", "Instrumented Tier0", "Tier1-OSR", "Tier1", "Tier0-FullOpts", "FullOpts", "MinOpts"}


def test_a_profile_guides_the_replayed_code(jitrr, recording):
    listing = jitrr("disasm", "--method", "Tiers:TotalArea", "--tier", "Tier1", recording("tiers")).stdout
    assert re.search(r"optimized using \w+ PGO", listing)
    assert "1 single block inlinees" in listing or "1 inlinees with PGO data" in listing


def test_exceptions_and_error_codes_are_recorded(recording):
    thrown = {c.name.split("(")[0] for c in container.read(recording("missing_assembly")) if c.notes.ending}
    assert {"MissingAssembly:CallsIt", "MissingAssembly:HasLocal"} <= thrown
    assert BAD_CODE in {context.notes.result_code for context in container.read(recording("invalid_il"))}


def test_another_option_mismatches(jitrr, recording):
    option = ["--jit-option", "JitEnablePhysicalPromotion=0"]
    result = jitrr.with_json("replay", "--verify", *option, "--method", "Tiers:*", recording("tiers"), status=2)
    assert result.json["mismatched"] >= 1
    assert "Tiers:Summarize" in result.stdout


def test_exactness_needs_the_later_answers(jitrr, recording, tmp_path):
    def has_later_answers(context):
        return container.NOTE_LATER_ANSWERS in context.notes.sections

    contexts = list(filter(has_later_answers, container.read(recording("generics", all_methods=True))))
    container.write(tmp_path / "whole.mc", contexts)
    assert_exact(jitrr, tmp_path / "whole.mc", len(contexts))
    for context in contexts:
        notes = context.notes
        del notes.sections[container.NOTE_LATER_ANSWERS]
        context.notes = notes
    container.write(tmp_path / "first_answers.mc", contexts)
    assert jitrr.json("replay", "--verify", tmp_path / "first_answers.mc", status=2)["mismatched"] > 0


def test_keys_are_sorted_as_upstream_reads_them(recording):
    for context in container.read(recording("generics")):
        for packet, key_size in {29: 8, 37: 140, 109: 24, 140: 48, 233: 4}.items():
            payload = context.packets.get(packet, bytes(12))
            count = int.from_bytes(payload[4:8], "little")
            keys = [payload[12 + i * key_size :][:key_size] for i in range(count)]
            assert all(left < right for left, right in pairwise(keys)), (context.name, packet)


def test_slots_that_no_workload_reaches_go_through_record_and_replay(recording):
    recordings = [recording(name, all_methods) for name in NAMES for all_methods in (False, name == "generics")]
    stored = {packet for path in set(map(str, recordings)) for each in container.read(path) for packet in each.packets}
    slots = [line.split(" ", 2) for line in run(paths.BUILD / "tests" / "slot_round_trip_net10").stdout.splitlines()]
    assert len(slots) == 176
    unreached = {name: outcome for name, packet, outcome in slots if int(packet) not in stored}
    print("No workload stores a call of:", *unreached)
    assert {"getReadyToRunHelper", "getSwiftLowering", "doAssert"} <= unreached.keys()
    assert {name for name, outcome in unreached.items() if outcome != "ok"} == set()
