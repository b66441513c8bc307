"""The workloads make the JIT do what they are there for. Otherwise the tests that replay them would prove less."""

import pytest

from support import container

GET_TAIL_CALL_HELPERS = 178
GET_PGO_INSTRUMENTATION_RESULTS = 187
GET_STATIC_FIELD_CONTENT = 198
GET_ADDRESS_OF_PINVOKE_TARGET = 153
NOTIFY_INSTRUCTION_SET_USAGE = 229
EMBED_GENERIC_HANDLE = 18
SET_EH_INFO = 128
REPORT_FATAL_ERROR = 123


def contexts_of(recording, method):
    return [context for context in container.read(recording) if context.name.startswith(method)]


@pytest.mark.parametrize(
    ("method", "tiers"),
    [
        ("RunOnce", {"Tier0"}),
        ("LongLoop", {"Instrumented Tier0", "Tier1-OSR"}),
        ("TotalArea", {"Instrumented Tier0", "Tier1"}),
        ("StackInLoop", {"Tier0-FullOpts"}),
        ("AlwaysOptimized", {"FullOpts"}),
        ("NeverOptimized", {"MinOpts"}),
    ],
)
def test_every_tier_is_reached(recording, method, tiers):
    assert {context.tier for context in contexts_of(recording("tiers"), f"Tiers:{method}(")} >= tiers


@pytest.mark.parametrize(
    ("name", "method", "packet"),
    [
        ("tiers", "Tiers:TotalArea(", GET_PGO_INSTRUMENTATION_RESULTS),
        ("generics", "Generics:Recycle[System.__Canon](", EMBED_GENERIC_HANDLE),
        ("simd", "Simd:CountAbove(", NOTIFY_INSTRUCTION_SET_USAGE),
        ("pinvoke", "PInvoke:Inlined(", GET_ADDRESS_OF_PINVOKE_TARGET),
        ("tail_calls", "Tail:Narrow(", GET_TAIL_CALL_HELPERS),
        ("invalid_il", "Invalid:StackUnderflow(", REPORT_FATAL_ERROR),
        ("control_flow", "ControlFlow:Everything(", SET_EH_INFO),
        ("statics", "Statics:Numbers(", GET_STATIC_FIELD_CONTENT),
    ],
)
def test_the_jit_makes_the_call_that_a_workload_is_for(recording, name, method, packet):
    assert any(packet in context.packets for context in contexts_of(recording(name), method))


def test_the_second_writer_makes_the_same_bytes_and_checksums(recording):
    path = recording("tiers").path
    contexts = container.read(path)
    for context in contexts:
        context.notes = context.notes
    assert b"".join(context.to_bytes() for context in contexts) == path.read_bytes()
