"""What is true of the calls in Stacks.cs, wherever it was sampled."""

from collections import Counter

from support.paths import WORKLOADS

TURN = WORKLOADS / "sampling" / "Turn.cs"
STACKS = (TURN.with_name("Stacks.cs"), TURN)
SAMPLED = (TURN.with_name("Sampled.cs"), TURN)
ROOTS = [
    "Frameless",
    "ShortCalls",
    "Native",
    "CalledBack",
    "Precompiled",
    "Clock",
    "Stubs",
    "Collects",
    "Catches",
    "Recurs",
    "Littered",
    "Replaced",
]
CALLS = {
    "Main": "Repeat jitrr_sample_start jitrr_sample_stop",
    "Repeat": " ".join([*ROOTS, "Faults"]),
    "Frameless": "Outer",
    "Outer": "Inner",
    "Inner": "Spin",
    "ShortCalls": "Pushes",
    "Pushes": "Tiny",
    "Native": "memset",
    "CalledBack": "qsort Compare",
    "qsort": "Compare",
    "IL_STUB_PInvoke": "Compare",
    "Catches": "Throw Spin",
    "Faults": "LengthOf",
    "Recurs": "Even",
    "Even": "Odd Spin",
    "Odd": "Even",
    "Littered": "Litter Roomy",
    "Roomy": "Spin",
    "Replaced": "Spin",
}
# No thread works in the background, so a root has all the CPU time of its turn.
OPTIMIZED = {"DOTNET_gcConcurrent": 0, "DOTNET_TieredCompilation": 0}
UNOPTIMIZED = {"DOTNET_gcConcurrent": 0, "DOTNET_TC_CallCountingDelayMs": "FFFFFF"}


def own_name(method):
    return method["name"].split(":")[1].split("(")[0]


def totals(ranking):
    counts = Counter()
    for method in ranking["methods"]:
        counts[own_name(method)] += method["total_samples"]
    return counts


def false_calls(ranking):
    found = Counter()
    for method in ranking["methods"]:
        for caller in method["callers"] if method["name"].startswith("Stacks:") else ():
            if own_name(method) not in CALLS.get(own_name(caller), "").split():
                found[own_name(caller), own_name(method)] += caller["samples"]
    return found


def check_stacks(ranking, milliseconds, unreached=()):
    """A kind of frame that is misread spoils a fifteenth of the samples. A few instructions of the runtime's may."""
    assert false_calls(ranking).total() <= 2 + ranking["samples"] / 100, false_calls(ranking)
    counts = totals(ranking)
    assert {root for root in ROOTS if counts[root] * ranking["interval_ms"] < milliseconds / 4} <= set(unreached)
    assert counts["Main"] >= 0.95 * sum(counts[root] for root in ROOTS)
    assert counts["Main"] <= ranking["samples"]
