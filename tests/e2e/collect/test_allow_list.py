"""Lists for --allow as people write them, and the log that is one."""

import pytest

from support.collecting import NOT_RECORDED, scripted, shell_words
from support.paths import WORKLOADS
from support.programs import run

NO_TIERING = {"DOTNET_TieredCompilation": 0}
SOURCE = """
using System.Runtime.CompilerServices;
interface IPair<TLeft, TRight> { bool Both(); }
class A : IPair<int, long> {
    [MethodImpl(8)] static bool M(int left, int right) => Probe.CallerIsOptimized();
    [MethodImpl(8)] static bool N() => Probe.CallerIsOptimized();
    [MethodImpl(8)] bool IPair<int, long>.Both() => Probe.CallerIsOptimized();
    static void Main() => System.Console.Write($"{M(1, 2)} {N()} {((IPair<int, long>)new A()).Both()}");
}"""
BOTH = "A:IPair<System.Int32,System.Int64>.Both"


@pytest.fixture(scope="module")
def app(csharp):
    return csharp(SOURCE, WORKLOADS / "bisect" / "Probe.cs", name="allowed").command


@pytest.mark.parametrize(
    "content",
    [
        f"A:M\r{BOTH}\r".encode(),
        f"A:M(int,int),{BOTH}".encode(),
        f"A:M(int, int), {BOTH}();\nA:M\nA:M( int,int )".encode(),
        f"A:M\r\n{BOTH}\r\n".encode("utf-16"),
    ],
    ids=["cr", "commas", "spaces", "utf-16"],
)
def test_a_list_gives_the_clean_files_result(jitrr, app, tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    result = jitrr("collect", "--allow", "list", "--", *app, cwd=tmp_path, env=NO_TIERING)
    assert result.stdout == "True False True"
    assert "matches no" not in result.stderr
    exports = jitrr("env", "--export", "--allow", "list", "-o", "folder", cwd=tmp_path).stdout
    assert run("sh", "-c", exports + shell_words(app), env=NO_TIERING).output == "True False True"


def test_entries_that_match_nothing_are_named_even_from_a_pipe(jitrr, app, tmp_path):
    words = ("collect", "--allow", "/dev/stdin", "--", "sh", "-c", f"{shell_words(app)}; {shell_words(app)}")
    result = jitrr(*words, stdin="A:N,A:Absent\n# A:Comment\nA:*\n", cwd=tmp_path, env=NO_TIERING)
    assert result.stdout == "False True False" * 2
    assert [line.split("'")[1] for line in result.stderr.splitlines() if "matches no" in line] == ["A:Absent", "A:*"]


def test_what_is_no_list_is_named_before_anything_runs(jitrr, tmp_path):
    (tmp_path / "list").write_bytes(b"mc\x01\x02\0\0\0")
    result = jitrr("collect", "--allow", "list", "--", "echo", "ran", cwd=tmp_path, status=NOT_RECORDED)
    assert "list: it is not text" in result.stderr
    assert result.stdout == ""
    assert [path.name for path in tmp_path.iterdir()] == ["list"]
    assert "list: it is not text" in jitrr("env", "--allow", "list", "-o", "folder", cwd=tmp_path, status=255).stderr


def test_the_log_escapes_what_a_terminal_or_a_list_would_misread(jitrr, tmp_path):
    names = ["Csi\u009b31m", "Turned\u202eround", "No\u00a0break", "Two,B:N", "Wide\u00e9"]
    command = scripted(*(f"compile={name}" for name in names))
    jitrr("collect", "--log-compiled", "log", "--", *command, cwd=tmp_path)
    lines = [line for line in (tmp_path / "log").read_text(encoding="utf-8").splitlines() if line.endswith("():int")]
    escaped = [r"Csi\xc2\x9b31m", r"Turned\xe2\x80\xaeround", r"No\xc2\xa0break", r"Two\x2cB:N", "Wide\u00e9"]
    assert lines == [f"(dynamicClass):{name}():int" for name in escaped]
    (tmp_path / "list").write_text("\n".join(lines), encoding="utf-8")
    summary = jitrr.json("collect", "--allow", "list", "--method", "(dynamicClass):*():int", *command, cwd=tmp_path)
    assert summary["tiers"] == {"FullOpts": len(names)}
