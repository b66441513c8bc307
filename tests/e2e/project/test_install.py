"""The packages, and the installed tree away from the checkout."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from support.cache import locked
from support.dotnet import Runtime
from support.help_text import EVERY_HELP, help_of, options_in
from support.paths import BUILD, ROOT, SCRIPTS_LOCK
from support.programs import run

NOBODY = 65534
UNPRIVILEGED = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
COMPLETE = """
source "$0"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
"$(complete -p "$1" | sed -E 's/.*-F ([^ ]+).*/\\1/')" "$1" "${COMP_WORDS[-1]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.fixture(scope="module")
def place():
    """A folder that every user can enter, unlike pytest's own."""
    with tempfile.TemporaryDirectory(prefix="jitrr install ") as name:
        os.chmod(name, 0o755)
        yield Path(name)
        run("chmod", "-R", "u+w", name)


def pack(generator, folder):
    run("cpack", "-G", generator, "-B", folder, cwd=BUILD)
    (package,) = folder.glob("jitrr*")
    return package


@pytest.fixture(scope="module")
def tree(place):
    """The tarball, unpacked and then moved."""
    run("tar", "-xf", pack("TGZ", place / "package"), "-C", place)
    (unpacked,) = place.glob("jitrr-*")
    moved = unpacked.rename(place / "my tools")
    run("chmod", "-R", "a=rX", moved)
    return moved


def read_only_copy(runtime, root):
    copy = Runtime(root, runtime.version)
    shutil.copytree(runtime.folder, copy.folder)
    shutil.copytree(runtime.root / "host", root / "host")
    shutil.copy(runtime.host, copy.host)
    run("chmod", "-R", "a=rX", root)
    return copy


def test_the_tarball_works_for_an_unprivileged_user_with_spaces_in_every_path(tree, place, runtime, workload):
    dotnet = read_only_copy(runtime, place / "dot net")
    app = workload("tiers").copy_to(place / "my app")
    work, temporary = place / "my work", place / "my temporary files"
    work.mkdir()
    temporary.mkdir()
    run("chmod", "-R", "a+rwX", app.path.parent, work, temporary)
    env = {"PATH": f"{dotnet.root}:/usr/bin:/bin", "DOTNET_ROOT": dotnet.root, "HOME": work, "TMPDIR": temporary}
    collection, report = work / "my app.mch", work / "my report"

    def jitrr(command, *args, status=0):
        result = work / "the result.json"
        run(tree / "bin/jitrr", command, "--json", result, *args, status=status, env=env, cwd=work, **UNPRIVILEGED)
        return json.loads(result.read_text())

    contexts = jitrr("collect", "-o", collection, "--", *app.command_on(dotnet))["contexts"]
    assert contexts > 20
    assert jitrr("replay", "--verify", "--jit", dotnet.jit, collection)["verified"] == contexts
    option = "JitObjectStackAllocation=0"
    diffs = jitrr("asmdiffs", "--diff-option", option, "-o", report, collection, status=2)
    assert any(method["name"].startswith("Tiers:AreaOfTemporary(") for method in diffs["methods"])
    assert "AreaOfTemporary" in (report / "index.html").read_text()
    whole = jitrr("compile", "-o", work / "my library.mch", app.path)
    assert whole["compiled"] == whole["methods"] > 10


def test_the_installed_programs_use_the_shim_beside_them(tmp_path):
    installed = tmp_path / "prefix"
    run("cmake", "--install", BUILD, "--prefix", installed)
    moved = installed.rename(tmp_path / "moved")
    link = tmp_path / "jitrr"
    link.symlink_to(moved / "bin/jitrr")
    assert f"{moved}/lib/jitrr/libjitrr-shim.so" in run(link, "env", "-o", tmp_path / "recording").stdout


def test_the_shim_needs_only_libc_and_libgcc(tree):
    section = run("readelf", "--dynamic", tree / "lib/jitrr/libjitrr-shim.so", env={"LC_ALL": "C"}).stdout
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", section))
    assert needed - {"libgcc_s.so.1", "ld-linux-x86-64.so.2"} == {"libc.so.6"}


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-shlibdeps is not installed")
@pytest.mark.slow
def test_the_deb_holds_the_same_tree_and_names_its_libraries(tree, tmp_path):
    package = pack("DEB", tmp_path / "package")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    run("diff", "--recursive", tmp_path / "root/usr", tree)
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    assert [name for name in ("libc6", "libjansson", "libzip", "zlib1g") if name not in depends] == []


@pytest.mark.parametrize("words", EVERY_HELP, ids=" ".join)
def test_each_man_page_has_every_option(tree, words):
    env = {"MANWIDTH": 500, "LC_ALL": "C", "MANPATH": tree / "share/man"}
    page = run("man", "--warnings", "-".join(words), env=env)
    assert page.stderr == ""
    assert re.search(rf"NAME\s+{'-'.join(words)} - \w", page.stdout)
    assert [option for option in options_in(help_of(words)) if option not in page.stdout] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("jitrr re", ["replay", "redact", "report"]),
        ("jitrr replay --veri", ["--verify"]),
        ("jitrr asmdiffs a.mch --base-o", ["--base-option"]),
        ("jitrr replay a.m", []),
        ("jitrr collect -- dotnet --th", []),
        ("jitrr su", ["superpmi"]),
        ("jitrr mcs dumpM", ["dumpMap"]),
        ("jitrr mcs merge -ded", ["-dedup"]),
        ("jitrr superpmi -stream", ["-streaming"]),
        ("mcs dumpM", ["dumpMap"]),
        ("mcs merge -ded", ["-dedup"]),
        ("superpmi -stream", ["-streaming"]),
    ],
)
def test_completion(tree, line, expected):
    words = line.split(" ")
    script = tree / "share/bash-completion/completions" / words[0]
    result = run("bash", "-c", COMPLETE, script, *words, env={"PATH": f"{tree}/bin:{os.environ['PATH']}"})
    assert result.stdout.split() == expected


@pytest.mark.slow
def test_the_demo_ends_with_a_report_of_real_differences():
    with locked(SCRIPTS_LOCK):
        result = run(ROOT / "scripts/demo")
    report = Path(result.stdout.splitlines()[-1].split(": ", 1)[1])
    assert "Words:Measure" in report.read_text()
