"""What the programs say about themselves."""

import re

from support.paths import BUILD
from support.programs import run


def help_of(words):
    """The --help of a program or of one of its commands, such as ("jitrr", "replay")."""
    return run(BUILD / "bin" / words[0], *words[1:], "--help").stdout


def commands_of(program):
    commands = re.findall(r"^  (\w+)  +\S", help_of([program]), re.MULTILINE)
    assert commands, f"{program} --help lists no commands"
    return [(program, command) for command in commands]


def options_in(text):
    return re.findall(r"(?<=\s)--?[A-Za-z][\w-]*\w", text)


PROGRAMS = ("jitrr", "mcs", "superpmi")
EVERY_HELP = [*[(program,) for program in PROGRAMS], *commands_of("jitrr"), *commands_of("mcs")]
