"""Folders that are made once and kept between test runs."""

import fcntl
import hashlib
import shutil
from pathlib import Path


def digest(*parts):
    """A short hash of the parts. A Path counts by its contents."""
    state = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else repr(part).encode()
        state.update(hashlib.sha256(data).digest())
    return state.hexdigest()[:16]


def cached_folder(folder, fill, key=""):
    """Returns `folder`, first calling fill(folder) on an empty one unless it was filled under this key before."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(folder.with_name(folder.name + ".stamp"), "a+", encoding="ascii") as stamp:
        fcntl.flock(stamp, fcntl.LOCK_EX)
        stamp.seek(0)
        if stamp.read() != f"filled {key}" or not folder.is_dir():
            stamp.truncate(0)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            stamp.write(f"filled {key}")
    return folder
