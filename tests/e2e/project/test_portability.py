"""Other compilers and C libraries build jitrr, and its shim loads on an older glibc than it was built on."""

import re
import shutil

import pytest

from support.downloads import conda_package
from support.paths import BUILD, BUILDS, ROOT, SHIM
from support.programs import Build, run

# docs/install.md promises it.
OLDEST_GLIBC = (2, 34)


def needed_glibc(library):
    needs = run("readelf", "--version-info", "--wide", library).stdout
    return max(tuple(map(int, version.split("."))) for version in re.findall(r"Name: GLIBC_(\S+)", needs))


def build(folder, target, *options):
    quick = ("-DJITRR_TESTS=OFF", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=")
    run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", *quick, *options)
    run("cmake", "--build", folder, "--target", target)
    return folder


def assert_records_exactly(recorder, replayer, workload, folder):
    """The runtime throws through the shim in this workload."""
    contexts = recorder.json("collect", "-o", folder / "a.mch", "--", *workload("missing_assembly").command)["contexts"]
    assert replayer.json("replay", "--verify", folder / "a.mch")["verified"] == contexts > 5


def test_the_shim_needs_no_newer_glibc_than_promised():
    assert needed_glibc(SHIM) <= OLDEST_GLIBC


@pytest.mark.slow
def test_a_shim_built_on_a_newer_glibc_records_here(jitrr, workload, tmp_path):
    (root,) = conda_package("sysroot_linux-64", "2.39").glob("*/sysroot")
    flags = f"-DCMAKE_C_FLAGS=--sysroot={root} -B{root}/usr/lib64 -idirafter /usr/include"
    folder = build(BUILDS / "glibc-2.39", "jitrr_shim", flags, f"-DJITRR_HOST_BUILD={BUILD}")
    dependencies = run("ninja", "-C", folder, "-t", "deps").stdout
    assert "sysroot/usr/include/stdlib.h" in dependencies
    assert needed_glibc(folder / SHIM.relative_to(BUILD)) <= OLDEST_GLIBC
    shutil.copy(jitrr, folder / "bin")
    assert_records_exactly(Build(folder).jitrr, jitrr, workload, tmp_path)


@pytest.mark.slow
def test_a_current_clang_builds_a_jitrr_that_works(workload, tmp_path):
    clang = conda_package("clang", "23") / "bin" / "clang"
    this_system = "-DCMAKE_C_FLAGS=--no-default-config --sysroot=/ --target=x86_64-linux-gnu"
    built = Build(build(BUILDS / "clang", "product", f"-DCMAKE_C_COMPILER={clang}", this_system))
    assert_records_exactly(built.jitrr, built.jitrr, workload, tmp_path)
