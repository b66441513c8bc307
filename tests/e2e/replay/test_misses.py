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
@pytest.mark.slow
def test_options_miss_at_most_one_percent(jitrr, recording, option):
    assert share_missing(jitrr, recording("csc", all_methods=True), "--jit-option", option) <= 0.01


@pytest.mark.slow
def test_the_first_release_misses_little_and_differs_only_where_the_listings_do(jitrr, recording, other_runtime):
    base = other_runtime("10.0.0").jit
    result = jitrr.json(
        "asmdiffs", "--base", base, "--listings", "all", recording("csc", all_methods=True), status=None
    )
    assert result["contexts"] > 10_000
    assert result["base_missing"] <= 0.001 * result["contexts"]
    # One of the compiler's methods gets other dispatch cells, and must not count for their addresses alone.
    in_code = {method["context"] for method in result["methods"] if "code" in method["sections"]}
    assert in_code
    assert in_code <= {listing["context"] for listing in result["listings"] if listing["base"] != listing["diff"]}
