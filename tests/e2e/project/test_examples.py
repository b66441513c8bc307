"""The examples for CI and for builds, with the dotnet tool. The workflow's shell steps run as GitHub would run them."""

import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from support import tool
from support.paths import ROOT
from support.programs import run
from support.projects import ANY_FRAMEWORK, project

pytestmark = pytest.mark.slow
WORKFLOW = yaml.safe_load((ROOT / "examples/github-gate/jitrr.yml").read_text())
STEPS = WORKFLOW["jobs"]["gate"]["steps"]
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework><NuGetAudit>false</NuGetAudit></PropertyGroup>
  <Import Project="../../Jitrr.targets" />
</Project>
"""
PARSER = """public static class Parser
{
    // jitrr: forbid allocation
    public static int Next(string text)
    {
        return text.Length - 1;
    }
}
"""
BROKEN_PARSER = PARSER.replace("text.Length - 1", "text.Substring(1).Length")
BROKEN_RULE = r"Parser\.cs\(6,\d+\): error JITRR001: "
OTHER = "public static class Other { public static object Make() => null; }\n"


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    return tool.make_packages("linux-x64", tmp_path_factory.mktemp("packages"))


@pytest.fixture
def user(tmp_path):
    return {**tool.new_user(tmp_path / "home"), "GIT_CONFIG_NOSYSTEM": 1, "XDG_CONFIG_HOME": None}


@pytest.fixture
def repository(tmp_path):
    """A library that imports the target."""
    top = tmp_path / "my $repository"
    (top / "src/Lib").mkdir(parents=True)
    shutil.copy(ROOT / "examples/msbuild-check/Jitrr.targets", top)
    for name, text in {"Lib.csproj": PROJECT, "Parser.cs": PARSER, "Other.cs": OTHER}.items():
        (top / "src/Lib" / name).write_text(text)
    return top


def test_a_release_build_fails_on_the_line_of_a_broken_rule(packages, user, repository):
    env = {**user, "PATH": f"{tool.install(packages, user)}:{os.environ['PATH']}"}

    def build(configuration, status):
        return run("dotnet", "build", "src/Lib", "-c", configuration, status=status, env=env, cwd=repository).stdout

    # Only one of two frameworks has the rule.
    imports = ANY_FRAMEWORK + '<Import Project="../../Jitrr.targets" />'
    (repository / "src/Lib/Lib.csproj").write_text(project(frameworks="net9.0;net10.0", more=imports))
    (repository / "src/Lib/Parser.cs").write_text(f"#if NET10_0\n{PARSER}#endif\n")
    build("Release", 0)
    (repository / "src/Lib/Lib.csproj").write_text(PROJECT)
    (repository / "src/Lib/Parser.cs").write_text(BROKEN_PARSER)
    build("Debug", 0)
    # The second build compiles nothing.
    for _ in range(2):
        assert re.search(re.escape(f"{repository}/src/Lib/") + BROKEN_RULE, build("Release", 1))


@dataclass
class Job:
    results: dict  # of the shell steps, by name
    summary: str
    upload: Path

    @property
    def failed(self):
        return [name for name, result in self.results.items() if result.returncode != 0]


@pytest.fixture
def pull_request(packages, user, repository, tmp_path):
    """pull_request(parser) runs the workflow for one that changes Parser.cs, while the base gains an allocation."""

    def git(*words, cwd=repository):
        run("git", "-c", "user.name=A", "-c", "user.email=a@example.org", *words, env=user, cwd=cwd)

    def check_out(parser):
        shutil.copytree(
            packages, repository / WORKFLOW["env"]["JITRR_SOURCE"], ignore=shutil.ignore_patterns("*.deb", "*.gz")
        )
        git("init", "--initial-branch=main")
        git("add", ".")
        git("commit", "-m", "Start")
        git("switch", "--create", "change")
        (repository / "src/Lib/Parser.cs").write_text(parser)
        git("commit", "-am", "The pull request")
        git("switch", "main")
        (repository / "src/Lib/Other.cs").write_text(OTHER.replace("null", "new int[9]"))
        git("commit", "-am", "Another's change")
        git("merge", "--no-ff", "--no-edit", "change")
        git("clone", f"--depth={STEPS[0]['with']['fetch-depth']}", repository.as_uri(), "workspace", cwd=tmp_path)

    def start(parser):
        check_out(parser)
        temporary, added_path, summary = tmp_path / "temp", tmp_path / "path", tmp_path / "summary"
        temporary.mkdir()
        added_path.touch()
        files = {"RUNNER_TEMP": temporary, "GITHUB_PATH": added_path, "GITHUB_STEP_SUMMARY": summary}
        job = Job({}, "", Path(STEPS[-1]["with"]["sarif_file"].replace("${{ runner.temp }}", str(temporary))))
        for step in STEPS:
            if "run" in step and (not job.failed or step.get("if") == "${{ !cancelled() }}"):
                path = ":".join([*added_path.read_text().splitlines(), os.environ["PATH"]])
                env = {**user, **WORKFLOW["env"], **files, "CI": "true", "GITHUB_ACTIONS": "true", "PATH": path}
                job.results[step["name"]] = run(
                    "bash", "-ec", step["run"], status=None, env=env, cwd=tmp_path / "workspace"
                )
        print(*job.results.values(), sep="\n")
        job.summary = summary.read_text()
        return job

    return start


def places_in(sarif):
    results = json.loads(sarif.read_text())["runs"][0]["results"]
    places = [result["locations"][0]["physicalLocation"] for result in results]
    return {(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places}


def test_the_workflow_passes_a_harmless_change_whatever_the_base_gained(pull_request):
    job = pull_request(PARSER.replace("- 1", "- 2"))
    assert job.failed == []
    assert "Parser:Next" in job.summary
    assert places_in(job.upload) == set()


def test_the_workflow_fails_a_new_allocation_and_says_where(pull_request):
    job = pull_request(BROKEN_PARSER)
    assert {name: job.results[name].returncode for name in job.failed} == {
        "Compare with the base": 2,
        "Check the rules": 2,
    }
    assert re.search(BROKEN_RULE, job.results["Check the rules"].output)
    assert "Parser.cs" in job.summary
    assert places_in(job.upload) == {("src/Lib/Parser.cs", 6)}
