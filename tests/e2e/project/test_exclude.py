"""--exclude, for the commands that record and those that read."""

import pytest

PROGRAM = """
Steps.First();
Steps.Second()();

static class Steps
{
    public static void First() { }
    public static System.Action Second() => () => { };
}
"""
FILTER = ("--method", "Steps:*", "--exclude", "Steps:Second")


def names(jitrr, *options):
    return [method["name"] for method in jitrr.json("explain", *options)["methods"]]


@pytest.mark.parametrize("command", ["collect", "compile"])
def test_a_method_is_left_out_with_its_lambdas(jitrr, csharp, tmp_path, command):
    program = csharp(PROGRAM)
    operands = ["--", *program.command] if command == "collect" else [program.path]
    whole, part = tmp_path / "whole.mch", tmp_path / "part.mch"
    jitrr(command, "-o", whole, "--assembly", "app", *operands)
    jitrr(command, "-o", part, "--assembly", "app", *FILTER[2:], *operands)
    assert sum("Second" in name for name in names(jitrr, whole)) == 2
    assert names(jitrr, part) == [name for name in names(jitrr, whole) if "Second" not in name]
    assert names(jitrr, whole, *FILTER) == ["Steps:First()"]
    assert "--exclude '*'" in jitrr("replay", whole, "--exclude", "*", status=255).stderr
