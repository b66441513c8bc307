"""The C# programs in tests/workloads."""

from support.dotnet import compile_csharp
from support.paths import WORKLOADS

# Each prints the same lines on every run and exits with 0. Its assembly has its name.
NAMES = (
    "tiers",
    "generics",
    "simd",
    "pinvoke",
    "tail_calls",
    "dynamic_methods",
    "missing_assembly",
    "invalid_il",
    "control_flow",
    "statics",
    "threads",
    "collectible",
)


def build_workload(name, optimize=True, runtime=None):
    """The Assembly of tests/workloads/NAME.cs, for `runtime` or else for .NET 10."""
    source = WORKLOADS / f"{name}.cs"
    text = source.read_text(encoding="utf-8")
    helpers = [path for path in sorted(WORKLOADS.glob("common/*.cs")) if f"{path.stem}." in text]
    absent = []
    if "using Absent;" in text:
        absent = [compile_csharp(WORKLOADS / "libraries" / "Absent.cs", library=True, runtime=runtime)]
    return compile_csharp(source, *helpers, optimize=optimize, absent=absent, runtime=runtime)
