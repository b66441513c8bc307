"""Any script works after any other, on a machine that gains packages in between.

The scripts run in a copy of the sources with the real CMake. Stand-ins take the place of apt, and of the build itself,
whose commands are listed and not run.
"""

import os
import shutil
from pathlib import Path

import pytest

from support.paths import ROOT
from support.programs import run

STAND_INS = {
    "sudo": 'exec "$@"',
    "dpkg-query": 'case " $* " in *" check "*) [ -e "$PKG_CONFIG_LIBDIR/check.pc" ] || exit 1 ;; esac; echo "ii "',
    "apt-get": 'case " $* " in *" install "*" check "*) mv "$MACHINE/check.pc" "$PKG_CONFIG_LIBDIR" ;; esac',
    "geckodriver": "",
    "npm": "",
    "cmake": f"""[ "$1" = --build ] || exec {shutil.which("cmake")} "$@"
        folder=$2 && shift 3 && ninja -C "$folder" -t commands "$@" >"$MACHINE/commands"
        exit 1""",
}
pytestmark = pytest.mark.slow


def write_program(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def in_checkout(tmp_path):
    """in_checkout(*command) runs it on a machine that lacks Check, and returns the commands of its build."""
    checkout = shutil.copytree(ROOT, tmp_path / "checkout", ignore=shutil.ignore_patterns("build", ".git"))
    shutil.copy(ROOT / "scripts" / "build", checkout / "scripts")
    for name in ("bin", "packages"):
        (tmp_path / name).mkdir()
    for name, text in STAND_INS.items():
        write_program(tmp_path / "bin" / name, text)
    for folder in run("pkg-config", "--variable=pc_path", "pkg-config").stdout.strip().split(":"):
        for file in Path(folder).glob("*.pc"):
            shutil.copy(file, tmp_path / "packages")
    shutil.move(tmp_path / "packages" / "check.pc", tmp_path)
    machine = {
        "MACHINE": tmp_path,
        "PATH": f"{tmp_path}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_LIBDIR": tmp_path / "packages",
        "PKG_CONFIG_PATH": None,
        "JITRR_DOWNLOADS": tmp_path / "downloads",
    }

    def start(*command, **env):
        commands = tmp_path / "commands"
        commands.write_text("")
        print(run(*command, cwd=checkout, env={**machine, **env}, status=None))
        return commands.read_text()

    return start


def test_the_readmes_commands_in_their_order_build_the_tests(in_checkout, tmp_path):
    assert "-o bin/jitrr " in in_checkout("scripts/demo")
    assert not (tmp_path / "packages" / "check.pc").exists()
    assert "-o tests/faulty_jit/libclrjit.so " in in_checkout("scripts/test")
    assert "tests/unit/" not in in_checkout("scripts/build", "-DJITRR_TESTS=OFF")
    assert "tests/unit/" in in_checkout("scripts/test", "--quick")


def test_an_sdk_and_valgrind_that_come_later_are_used(in_checkout, tmp_path):
    def command_for(source, commands):
        [command] = [line for line in commands.splitlines() if line.endswith(source)]
        return command

    (tmp_path / "runtime").mkdir()
    write_program(tmp_path / "runtime" / "dotnet", "")
    shutil.move(tmp_path / "packages" / "valgrind.pc", tmp_path)
    in_checkout("cmake", "-B", "build", "-G", "Ninja", DOTNET_ROOT=tmp_path / "runtime")
    before = in_checkout("cmake", "--build", "build", "--target", "product")
    assert "jitrr-driver.dll" not in before

    shutil.move(tmp_path / "valgrind.pc", tmp_path / "packages")
    after = in_checkout("scripts/build")
    assert "jitrr-driver.dll" in after
    assert command_for("/counter.c", after) != command_for("/counter.c", before)


def test_a_configure_that_failed_leaves_nothing_behind(in_checkout):
    assert in_checkout("cmake", "-B", "build", CC="false") == ""
    working = in_checkout("scripts/build", "-DCMAKE_C_FLAGS=-DKEPT")
    assert " -DKEPT -O2 " in working
    assert in_checkout("scripts/build", "-DCMAKE_C_COMPILER=false") == ""
    assert in_checkout("scripts/build") == working
