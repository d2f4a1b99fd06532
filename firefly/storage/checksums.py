"""A backup's CRC-32 and signature, in the SQLite header's user_version and application_id."""

import zlib
from pathlib import Path

USER_VERSION, APPLICATION_ID, PAGE_SIZE = slice(60, 64), slice(68, 72), slice(16, 18)
HEADER_SIZE = 100
APP_SIGNATURE, EMPTY_FIELD = b"Ffly", bytes(4)


def _read_header(path: Path) -> bytearray:
    with path.open("rb") as file:
        return bytearray(file.read(HEADER_SIZE).ljust(HEADER_SIZE, b"\0"))


def _write_header(path: Path, header: bytearray) -> None:
    with path.open("r+b") as file:
        file.write(header)


def _build_checksum_header(path: Path) -> bytearray:
    header = _read_header(path)
    header[USER_VERSION], header[APPLICATION_ID] = EMPTY_FIELD, APP_SIGNATURE
    checksum = zlib.crc32(header)
    with path.open("rb") as file:
        file.seek(HEADER_SIZE)
        while chunk := file.read(2**20):
            checksum = zlib.crc32(chunk, checksum)
    header[USER_VERSION] = checksum.to_bytes(4)
    return header


def write_checksum(path: Path) -> None:
    _write_header(path, _build_checksum_header(path))


def verify_and_clear_checksum(path: Path) -> bool:
    """Return whether the checksum of `path` matches, and clear it from the header.

    An older backup has no checksum, so only its size is checked against the page size.
    """
    header = _read_header(path)
    if header[USER_VERSION] == header[APPLICATION_ID] == EMPTY_FIELD:
        return path.stat().st_size % max(512, int.from_bytes(header[PAGE_SIZE])) == 0
    is_valid = header == _build_checksum_header(path)
    header[USER_VERSION] = header[APPLICATION_ID] = EMPTY_FIELD
    _write_header(path, header)
    return is_valid
