"""SuperPMI of .NET 8 and 9 has no packet for instruction sets, which older files of ours have all the same."""

import pytest

from support import container
from support.paths import ROOT

INSTRUCTION_SETS = 229
pytestmark = pytest.mark.parametrize(("major", "last_packet"), [("8", 212), ("9", 225)])


def assert_verifies(jitrr, runtime, path):
    result = jitrr.json("replay", "--verify", "--jit", runtime.jit, path)
    assert result["verified"] == len(container.read(path)) > 0


def test_a_recording_has_only_packets_that_superpmi_knows(
    jitrr, recording, other_runtime, tmp_path, major, last_packet
):
    runtime = other_runtime(major)
    path = recording("tiers", runtime=runtime).path
    contexts = container.read(path)
    assert max(packet for context in contexts for packet in context.packets) <= last_packet
    assert_verifies(jitrr, runtime, path)
    plain = container.write(tmp_path / "plain.mch", [context.without_notes() for context in contexts[-12:]])
    assert jitrr.json("replay", "--jit", runtime.jit, plain)["ok"] == 12


def test_an_older_file_verifies_and_so_does_superpmis_form(jitrr, mcs, other_runtime, tmp_path, major, last_packet):
    """The file stands for those that users keep. If this fails, change the reader and not the file."""
    runtime, path = other_runtime(major), ROOT / "tests" / "data" / f"net{major}-format-2.mch"
    assert_verifies(jitrr, runtime, path)
    contexts = [context.without_notes() for context in container.read(path)]
    assert mcs("dump", path).stdout.count("NotifyInstructionSetUsage - ") == len(contexts)
    for context in contexts:
        del context.packets[INSTRUCTION_SETS]
        assert max(context.packets) <= last_packet
    assert_verifies(jitrr, runtime, container.write(tmp_path / "plain.mch", contexts))
