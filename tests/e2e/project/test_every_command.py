"""What holds for all commands alike: hostile names stay text, and a limit on files gives a message."""

import resource

import pytest

HOSTILE_PROGRAM = r"""
using System;
using System.Reflection.Emit;

const string Name = "Evil\nFORGED\rline\u009b2J\u202e\u200f\u2028\u001b[0m";
var callee = new DynamicMethod(Name + "Callee", typeof(int), [typeof(int)]);
var caller = new DynamicMethod(Name, typeof(int), [typeof(int)]);
foreach (var method in new[] { callee, caller })
{
    ILGenerator il = method.GetILGenerator();
    il.Emit(OpCodes.Ldarg_0);
    il.Emit(OpCodes.Ldc_I4, 2);
    il.Emit(OpCodes.Ldc_I4, 3);
    il.Emit(OpCodes.Add);
    il.Emit(OpCodes.Mul);
    if (method == caller)
        il.Emit(OpCodes.Call, callee);
    il.Emit(OpCodes.Ret);
}
return caller.CreateDelegate<Func<int, int>>()(0);
"""
RAW = ["\nFORGED", "\rline", "\u009b", "\u202e", "\u200f", "\u2028", "\x1b[0m"]
# Each writes below the current folder.
COMMANDS = [
    "jitrr replay --details out.csv --json out.json IN",
    "jitrr disasm IN",
    "jitrr explain -o out --json out.json IN",
    "jitrr asmdiffs --diff-option JITMinOpts=1 -o out --json out.json IN",
    "jitrr diff -o out --json out.json IN OTHER",
    "superpmi -v a -details out.csv IN",
    "mcs hash IN",
    "mcs dump IN",
    "mcs ildump IN",
    "mcs dumpMap IN",
    "mcs disclose IN",
    "mcs disclose --find Evil IN",
    "mcs ASMDump IN out",
]


@pytest.fixture(scope="module")
def hostile(jitrr, csharp, tmp_path_factory):
    """A folder with in.mch, the log of its compiles, and other.mch, in which the same methods have other code."""
    folder = tmp_path_factory.mktemp("hostile")
    options = ["--all-methods", "--method", "*:Evil*", "--log-compiled", folder / "log", "-o", folder / "in.mch"]
    jitrr("collect", *options, "--", *csharp(HOSTILE_PROGRAM, name="hostile").command)
    other = csharp(HOSTILE_PROGRAM.replace("OpCodes.Mul", "OpCodes.Div"), name="hostile")
    jitrr("collect", *options[:3], "-o", folder / "other.mch", "--", *other.command)
    return folder


@pytest.fixture
def command(jitrr, mcs, superpmi, hostile, tmp_path):
    def start(line, path, **options):
        program, *words = [{"IN": path, "OTHER": hostile / "other.mch"}.get(word, word) for word in line.split()]
        return {"jitrr": jitrr, "mcs": mcs, "superpmi": superpmi}[program](*words, cwd=tmp_path, **options)

    return start


def assert_safe(texts):
    assert any("Evil" in text for text in texts.values())
    assert [(where, raw) for where, text in texts.items() for raw in RAW if raw in text] == []


@pytest.mark.parametrize("line", COMMANDS)
def test_a_hostile_name_stays_text(command, hostile, tmp_path, line):
    with (tmp_path / "stdout").open("w") as stdout, (tmp_path / "stderr").open("w") as stderr:
        result = command(line, hostile / "in.mch", status=None, stdout=stdout, stderr=stderr)
    assert result.returncode in (0, 1, 2), (tmp_path / "stderr").read_text()
    assert_safe({path.name: path.read_bytes().decode() for path in tmp_path.rglob("*") if path.is_file()})


def test_a_hostile_name_stays_text_in_the_log_of_compiles(hostile):
    assert_safe({"log": (hostile / "log").read_bytes().decode()})


@pytest.mark.parametrize("limit", [0, 4096])
@pytest.mark.parametrize("line", [line for line in COMMANDS if "--find" not in line and "ASMDump" not in line])
def test_a_limit_on_files_gives_a_message_and_leaves_no_temporary_file(command, recording, tmp_path, line, limit):
    (tmp_path / "tmp").mkdir()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    with (tmp_path / "stdout").open("w") as stdout:
        options = {"stdout": stdout, "preexec_fn": limit_files, "env": {"TMPDIR": tmp_path / "tmp"}}
        result = command(line.replace("OTHER", "IN"), recording("tiers").path, status=None, **options)
    # A listing that does not fit fails its context.
    assert result.returncode in ((1, 255) if line.split()[1] in ("disasm", "explain", "diff") else (255,)), result
    assert "File too large" in result.stderr or "cannot write to standard output" in result.stderr
    assert not list((tmp_path / "tmp").iterdir())
    assert not [path for path in tmp_path.rglob("*") if path.is_dir() and "jitrr-" in path.name]
