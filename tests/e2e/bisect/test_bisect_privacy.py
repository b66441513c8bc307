"""What bisect leaves to be posted tells nothing of the command line, nor of the app's own settings."""

from support.paths import WORKLOADS

SECRETS = {
    "DOTNET_EnableBilling__ApiKey": "hunter2",
    "DOTNET_EnableToken": "hunter2",
    "DOTNET_TieredPricingKey": "48151623",
    "DOTNET_TC_PASSWORD": "hunter2",
    "COMPlus_OSR_Login__Pin": "48151623",
}
KNOBS = {"DOTNET_TieredCompilation": "0", "COMPlus_EnableAVX512": "0", "DOTNET_TC_BackgroundWorkerTimeoutMs": "fa0"}


def test_only_the_runtimes_knobs_reach_the_bundle(jitrr, csharp, tmp_path):
    app = csharp(WORKLOADS / "bisect" / "Faults.cs", WORKLOADS / "bisect" / "Probe.cs").command
    flags = ["--no-switches", "--no-other-releases", "-o", "bug", "--json", "bug/result.json", "--match", "hunter2|.*"]
    command = ["sh", "-c", 'echo hunter2; exec "$@"', "sh", *app, "tier1", "--password=hunter2", "hunter2.dll"]
    jitrr("bisect", *flags, "--", *command, cwd=tmp_path, env=SECRETS | KNOBS)
    report = (tmp_path / "bug/report.md").read_text()
    for name, value in KNOBS.items():
        assert f"{name}={value}\n" in report
    for path in (tmp_path / "bug").iterdir():
        for secret in set(SECRETS.values()):
            assert secret.encode() not in path.read_bytes(), path
            assert secret.encode("utf-16-le") not in path.read_bytes(), path
