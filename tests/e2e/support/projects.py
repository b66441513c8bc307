"""Projects, packages and repositories as users have them. They build with the SDK alone, and need no network."""

import hashlib
import zipfile
from dataclasses import dataclass
from pathlib import Path

from support.nuget import SDK_ENVIRONMENT
from support.programs import run

FEED = '<configuration><packageSources><clear /><add key="own" value="feed" /></packageSources></configuration>'
GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_CONFIG_SYSTEM": "/dev/null",
    **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "test@example.com" for who in ("AUTHOR", "COMMITTER")},
}
# It lets a project name any framework, and compile against the SDK's own.
ANY_FRAMEWORK = """
  <PropertyGroup><DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences></PropertyGroup>
  <ItemGroup>
    <Reference Include="$(NetCoreTargetingPackRoot)/Microsoft.NETCore.App.Ref/$(BundledNETCoreAppPackageVersion)/ref/*/*.dll"
               Private="false" />
  </ItemGroup>"""  # noqa: E501


def project(*items, frameworks="net10.0", properties="", more=""):
    name = "TargetFrameworks" if ";" in frameworks else "TargetFramework"
    return f"""<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><{name}>{frameworks}</{name}>{properties}</PropertyGroup>
  <ItemGroup>{"".join(items)}</ItemGroup>{more}
</Project>
"""


def solution(*projects):
    return "<Solution>" + "".join(f'<Project Path="{path}" />' for path in projects) + "</Solution>"


def pack(folder, name, version, files, needs=()):
    """Writes a .nupkg. `files` maps its paths to files, and `needs` has (name, version)."""
    folder.mkdir(parents=True, exist_ok=True)
    dependencies = "".join(f'<dependency id="{other}" version="{least}" />' for other, least in needs)
    about = f"<id>{name}</id><version>{version}</version><authors>a</authors><description>d</description>"
    path = folder / f"{name}.{version}.nupkg"
    with zipfile.ZipFile(path, "w") as archive:
        manifest = f"<package><metadata>{about}<dependencies>{dependencies}</dependencies></metadata></package>"
        archive.writestr(f"{name}.nuspec", manifest)
        for inside, file in files.items():
            archive.write(file, inside)
    return path


@dataclass(frozen=True)
class Tree:
    """A user's folder, whose one feed is feed/. Packages and temporary files go beside it."""

    root: Path

    @classmethod
    def make(cls, folder, files, name="tree"):
        tree = cls(folder.resolve() / name)
        tree.temporary.mkdir(exist_ok=True)
        (tree.root / "feed").mkdir(parents=True)
        tree.write({"nuget.config": FEED, **files})
        return tree

    @property
    def temporary(self):
        return self.root.parent / "temporary"

    @property
    def options(self):
        """For running a program in it."""
        places = {"NUGET_PACKAGES": self.root.parent / "packages", "TMPDIR": self.temporary}
        return {"cwd": self.root, "env": {**SDK_ENVIRONMENT, **GIT_ENVIRONMENT, **places}}

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write({name: text.replace(old, new)})

    def git(self, *args):
        return run("git", "-c", "protocol.file.allow=always", *args, **self.options).stdout.strip()

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "--initial-branch", "main")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Work")

    def snapshot(self):
        """Every file and folder, those of git too."""
        return {
            path: path.is_file() and (path.stat().st_mtime_ns, hashlib.sha256(path.read_bytes()).digest())
            for path in self.root.rglob("*")
        }

    def leftovers(self):
        return list(self.temporary.glob("jitrr-??????"))
