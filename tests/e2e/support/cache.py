"""Folders that are made once and kept between test runs. Several runs, of several checkouts, may use them at once."""

import contextlib
import fcntl
import hashlib
import shutil
import time
from pathlib import Path

# Longer than any run of the tests.
UNUSED_SECONDS = 60 * 60


def digest(*parts):
    """A short hash of the parts. A Path counts by its contents."""
    state = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else repr(part).encode()
        state.update(hashlib.sha256(data).digest())
    return state.hexdigest()[:16]


@contextlib.contextmanager
def locked(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a", encoding="ascii") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def cached_folder(folder, fill):
    """Returns `folder`, first calling fill(folder) on an empty one unless that was done before."""
    stamp = Path(f"{folder}.stamp")
    with locked(Path(f"{folder}.lock")):
        if not (stamp.exists() and folder.is_dir()):
            stamp.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
        stamp.touch()
    return folder


def remove_unused(parent):
    """Removes the cached folders that nobody has asked for lately."""

    def is_unused(stamp):
        with contextlib.suppress(FileNotFoundError):
            return time.time() - stamp.stat().st_mtime > UNUSED_SECONDS

    for stamp in filter(is_unused, parent.glob("*.stamp")):
        with locked(stamp.with_suffix(".lock")):
            if is_unused(stamp):
                stamp.unlink()
                shutil.rmtree(stamp.with_suffix(""), ignore_errors=True)
