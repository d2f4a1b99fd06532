"""File operations that survive a power failure."""

import os
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl


def _sync_path(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
        # On macOS, fsync leaves data in the drive's cache. Network file systems reject F_FULLFSYNC.
        if sys.platform == "darwin":
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def sync_directory(directory: Path) -> None:
    # Windows and some file systems cannot sync a directory.
    with suppress(OSError):
        _sync_path(directory, os.O_RDONLY)


def replace_durably(source: Path, destination: Path) -> None:
    _sync_path(source, os.O_RDWR)
    source.replace(destination)
    sync_directory(destination.parent)
