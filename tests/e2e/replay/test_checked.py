"""What only a Checked build of the JIT asks and does, as the wrapper in tests/faulty_jit plays it."""

import pytest

from support import container, five, paths
from support.recordings import record_command

PACKET_GET_METHOD_ATTRIBS = 70
PACKET_IS_FIELD_STATIC = 137
DUMPING = ("--jit-option", "JitDump=*", "--jit-option", "JitStdOutFile=/dev/null")


@pytest.fixture(params=["10", "11"])
def version(request, other_runtime, runtime, faulty_jit):
    """A runtime, None for the installed one, and the wrapper around its JIT."""
    other = other_runtime("11") if request.param == "11" else None
    wrapper = faulty_jit(real=(other or runtime).jit, checked=1)
    return other, paths.FAULTY_JIT.parent / "net11" / wrapper.name if other else wrapper


@pytest.mark.slow
@pytest.mark.parametrize(("name", "all_methods"), [("tiers", False), ("simd", True), ("generics", True)])
def test_a_stock_recording_answers_all_that_it_asks(jitrr, recording, version, name, all_methods):
    runtime, wrapper = version
    path = recording(name, all_methods=all_methods, runtime=runtime)
    result = jitrr.json("replay", "--verify", "--jit", wrapper, *DUMPING, path)
    assert result["verified"] == result["contexts"] > 0
    assert result["metrics"]["PerfScore"] == 1.5 * result["code_bytes"]


def test_answers_that_an_older_recording_lacks_are_derived(jitrr, faulty_jit, recording, tmp_path):
    contexts = container.read(recording("generics", all_methods=True).path)
    for context in contexts:
        context.packets.pop(PACKET_IS_FIELD_STATIC, None)
    path = container.write(tmp_path / "older.mch", contexts)
    assert jitrr.json("replay", "--verify", "--jit", faulty_jit(checked=1), path)["verified"] == len(contexts)

    # No call's answer holds the flags of the compiled method, so they must not be made up.
    context = five.contexts()[0]
    del context.packets[PACKET_GET_METHOD_ATTRIBS]
    result = jitrr.json("replay", container.write(tmp_path / "one.mc", [context]), status=3)
    assert result["misses"][0]["query"] == "getMethodAttribs"


def test_a_replayed_exception_runs_the_jits_finally_blocks(jitrr, faulty_jit, recording):
    path = recording("missing_assembly", all_methods=True)
    threw = sum(context.notes.ending == 1 for context in container.read(path.path))
    result = jitrr.json("replay", "--verify", "--jit", faulty_jit(checked=1), "--assembly", "missing_assembly", path)
    assert result["metrics"]["Unwound"] == threw > 0


def test_a_miss_in_a_lean_recording_says_so(jitrr, faulty_jit, workload):
    path = record_command("lean", lambda _: workload("tiers").command, "--lean")
    assert "the recording is lean" in jitrr("replay", "--jit", faulty_jit(checked=1), path, status=3).stdout
