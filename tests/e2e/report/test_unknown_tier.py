"""A recording may name a tier that this jitrr does not know."""

from support import container, five


def test_an_unknown_tier_is_counted_and_nothing_is_overwritten(sanitized, tmp_path):
    contexts = five.contexts()
    for context, tier in zip(contexts, (12, 20, 40, 120, 255), strict=True):
        notes = context.notes
        notes.tier = tier
        context.notes = notes
    path = container.write(tmp_path / "later.mch", contexts)
    assert sanitized.jitrr.json("replay", "--verify", path)["verified"] == 5
    assert [(each["tier"], each["compared"]) for each in sanitized.jitrr.json("asmdiffs", path)["tiers"]] == [
        ("Unknown", 5)
    ]
