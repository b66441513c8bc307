"""What format 2 says of a compile, and what --lean and the filters leave out."""

import re
import uuid
from collections import Counter

import pytest

from support import container
from support.collecting import assert_verifies, method_names, scripted
from support.paths import ROOT, WORKLOADS
from support.steady import exit_after_tiering

SIGNATURES = {
    "Shop.Described:Run(int):System.Object[]",
    "Shop.Crate`1[Shop.Size]:.ctor():this",
    "Shop.Crate`1[Shop.Size]:Fill[System.__Canon](!0,int&,!!0[]):System.Span`1[char]:this",
    "Shop.Crate`1[char]:Overload(Shop.Size,System.Collections.Generic.List`1[Shop.Size][,],int*,unmanaged(bool&):char*)",
    "Shop.Crate`1[char]:Overload(byte,System.Collections.Generic.List`1[byte][,],long*,managed()*)",
}
CLASSES = {"Shop.Crate`1[Shop.Size]", "long[]", "Shop.Crate`1[bool][]", "int[,]", "System.Int32", "Shop.Size"}
PACKET_GET_BUILTIN_CLASS = 36


@pytest.mark.parametrize("version", ["8", "9", "10", "11"])
def test_definitions_are_those_of_the_metadata_on_every_version(
    jitrr, csharp, runtime, other_runtime, tmp_path, version
):
    target = None if version == runtime.major else other_runtime(version)
    program = csharp(WORKLOADS / "guest" / "Described.cs", runtime=target, flags=["-debug:portable"])
    process, token, module = jitrr("collect", "-o", tmp_path / "out.mch", "--", *program.command).stdout.split()
    contexts = container.read(tmp_path / "out.mch")
    [caller] = [context.notes for context in contexts if context.name.startswith("Shop.Described:Run(")]
    assert {definition.signature for definition in caller.definitions} >= SIGNATURES
    assert caller.class_names >= CLASSES

    [fill] = [definition for definition in caller.definitions if ":Fill" in definition.signature]
    assert (fill.token, fill.module_id, fill.assembly) == (int(token), uuid.UUID(module).bytes_le, "Described")
    assert any(fill.pdb_id)
    assert fill.pdb_id in program.path.with_suffix(".pdb").read_bytes()
    assert fill in [context.notes.definitions[0] for context in contexts]

    origin = caller.origin
    assert origin[:5] == (0, 0, 0, False, int(process))
    assert 400 << 10 < origin.stack_left < origin.stack_size <= 520 << 10


def test_the_classes_of_a_profile_are_named(recording):
    profiled = [context for context in container.read(recording("tiers")) if context.tier == "Tier1"]
    source = (WORKLOADS / "tiers.cs").read_text(encoding="utf-8")
    implementations = set(re.findall(r"class (\w+)(?:\(.*\))? : I", source))
    walkers = [context for context in profiled if not re.search(rf"({'|'.join(implementations)}):", context.name)]
    assert implementations & {name for context in walkers for name in context.notes.class_names}


def test_a_lean_recording_replays_exactly_and_holds_no_more(jitrr, mcs, recording, workload, tmp_path):
    runs = [tmp_path / "first.mch", tmp_path / "second.mch"]
    for path in runs:
        jitrr("collect", "--lean", "--all-methods", "-o", path, "--", *workload("generics").command)
    count = assert_verifies(jitrr, runs[0])
    full = recording("generics", all_methods=True).path
    for context in container.read(runs[0]):
        notes = context.notes
        assert (notes.origin.is_lean, len(notes.definitions), notes.class_names) == (True, 1, set())
    assert all(PACKET_GET_BUILTIN_CLASS in context.packets for context in container.read(full))
    assert runs[0].stat().st_size < 0.85 * full.stat().st_size

    mcs("merge", tmp_path / "both.mch", *runs, "-dedup")
    assert len(container.read(tmp_path / "both.mch")) <= 1.03 * count
    mcs("merge", tmp_path / "mixed.mch", runs[0], full, "-dedup")
    assert len(container.read(tmp_path / "mixed.mch")) == count + len(container.read(full))


@pytest.mark.parametrize(
    ("name", "version"),
    [("tiers", "10"), ("tiers", "11"), ("tail_calls", "8"), ("tail_calls", "9"), ("tail_calls", "10")],
)
def test_a_tier_filter_that_decides_early_loses_and_miscounts_nothing(
    jitrr, workload, runtime, other_runtime, tmp_path, name, version
):
    target = None if version == runtime.major else other_runtime(version)
    command, summary = workload(name, runtime=target).command, tmp_path / "summary.txt"
    env = {"DOTNET_JitDisasmSummary": 1, "DOTNET_JitStdOutFile": summary, "DOTNET_ReadyToRun": 0}
    options = ("--keep-duplicates", "--tier", "Tier0-FullOpts", "--tier", "Instrumented Tier0")
    jitrr("collect", *options, "-o", tmp_path / "out.mch", "--", *command, env=env | exit_after_tiering(target))
    live = Counter(re.findall(r"\[(Tier-?0[ -].*?FullOpts|Instrumented Tier0)", summary.read_text(encoding="utf-8")))
    recorded = Counter(context.tier for context in container.read(tmp_path / "out.mch"))
    assert recorded["Instrumented Tier0"] == live.pop("Instrumented Tier0") > 0
    assert recorded["Tier0-FullOpts"] == live.total() > 0


def test_the_second_file_format_still_opens_whole(mcs, tmp_path):
    """The file stands for those that users keep. If this fails, change the reader and not the file."""
    path = ROOT / "tests" / "data" / "format-2.mch"
    contexts = container.read(path)
    assert f"{len(contexts)} whole, 0 damaged" in mcs("integ", path).stdout
    assert {tag for context in contexts for tag in context.notes.sections} >= set(range(8, 14))
    dump = mcs("dump", path).stdout
    assert all(definition.signature in dump for context in contexts for definition in context.notes.definitions)
    mcs("copy", path, tmp_path / "out.mch")
    assert (tmp_path / "out.mch").read_bytes() == path.read_bytes()


@pytest.mark.parametrize("ending", ["exit=0", "shell=kill -9 $PPID"])
def test_contexts_that_wait_for_a_large_write_survive_the_process(jitrr, tmp_path, ending):
    steps = [f"compile=Last{number}" for number in range(3)]
    output, status = tmp_path / "out.mch", 0 if ending == "exit=0" else None
    result = jitrr.with_json("collect", "--all-methods", "-o", output, "--", *scripted(*steps, ending), status=status)
    assert output.stat().st_size > 2 << 20
    assert method_names(output) >= {"Last0", "Last1", "Last2"}
    numbers = sorted(context.notes.compile_number for context in container.read(output))
    assert len(numbers) == result.json["contexts"] >= numbers[-1] - 2
    assert_verifies(jitrr, output, "--method", "*Last*")
