"""Another JIT, or other options, can compile nearly all of a recording."""

import pytest


def share_missing(jitrr, collection, *options):
    replay = jitrr.json("replay", *options, collection, status=None)
    assert replay["contexts"] > 10_000
    assert replay["failed"] == 0
    return replay["missing"] / replay["contexts"]


@pytest.mark.parametrize(
    "option", ["JitEnablePhysicalPromotion=0", "JitObjectStackAllocation=0", "JitEnableStrengthReduction=0"]
)
def test_options_miss_at_most_one_percent(jitrr, recording, option):
    assert share_missing(jitrr, recording("csc", all_methods=True), "--jit-option", option) <= 0.01


def test_the_first_release_misses_at_most_one_in_a_thousand(jitrr, recording, other_runtime):
    assert share_missing(jitrr, recording("csc", all_methods=True), "--jit", other_runtime("10.0.0").jit) <= 0.001
