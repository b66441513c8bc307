"""Where things are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
SANITIZED_BUILD = BUILD / "sanitized"
BUILDS = BUILD / "test-builds"  # with other compilers
# The scripts configure the build folder, which two of them cannot do at once.
SCRIPTS_LOCK = BUILDS / "scripts.lock"
DOWNLOADS = Path(os.environ.get("JITRR_DOWNLOADS") or BUILD / "downloads").resolve()
CACHE = DOWNLOADS / "test-cache"
WORKLOADS = ROOT / "tests" / "workloads"
SHARED_INPUTS = ROOT.parent / "shared" / "inputs"
SHIM = BUILD / "lib" / "jitrr" / "libjitrr-shim.so"
FAULTY_JIT = BUILD / "tests" / "faulty_jit" / "libclrjit.so"
# See scripts/test --help.
THOROUGH = bool(os.environ.get("JITRR_THOROUGH"))
