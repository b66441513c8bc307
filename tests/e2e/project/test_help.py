"""What every program owes someone who meets it for the first time."""

import re

import pytest

from support.help_text import EVERY_HELP, PROGRAMS, help_of
from support.paths import BUILD, ROOT
from support.programs import run


@pytest.mark.parametrize("words", EVERY_HELP, ids=" ".join)
def test_help_has_a_usage_line_and_an_example(words):
    text = help_of(words)
    command = " ".join(words)
    assert text.startswith(f"Usage: {command}")
    assert command in text.partition("\nExample")[2]


@pytest.mark.parametrize("program", PROGRAMS)
def test_version_is_the_projects(program):
    version = re.search(r"project\(jitrr VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    words = run(BUILD / "bin" / program, "--version").stdout.split()
    assert (words[0], words[-1]) == (program, version)


@pytest.mark.parametrize(
    ("program", "typo", "meant", "status"),
    [
        ("jitrr", "repaly", "replay", 64),
        ("jitrr", "asmdiff", "asmdiffs", 64),
        ("mcs", "mrege", "merge", 255),
        ("mcs", "-dumpMpa", "dumpMap", 255),
        ("superpmi", "-straeming", "streaming", 255),
    ],
)
def test_a_typo_gets_the_nearest_word(program, typo, meant, status):
    result = run(BUILD / "bin" / program, typo, status=status)
    assert re.search(rf"Did you mean '?-?{meant}'?\?", result.stderr)
    assert result.stdout == ""
