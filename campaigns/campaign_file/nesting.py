"""Limits the nesting depth of JSON before it is parsed. A parser's own limit varies by platform."""

from array import array
from itertools import accumulate

from rules.errors import ActionRejectedError

MAX_NESTING_DEPTH = 50
CHUNK_SIZE = 2**18
IGNORED_BYTES = bytes(set(range(256)) - set(b'"[]{}'))
# As signed bytes: +1 for an opening bracket, -1 for a closing one.
DEPTH_CHANGES = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def check_nesting_depth(data: bytes) -> None:
    depth, prefix = 0, b""
    for start in range(0, len(data), CHUNK_SIZE):
        chunk = prefix + data[start : start + CHUNK_SIZE]
        chunk = chunk.replace(b"\\\\", b"").replace(b'\\"', b"")
        # Even segments lie outside strings.
        segments = chunk.translate(DEPTH_CHANGES, IGNORED_BYTES).split(b'"')
        changes = array("b", b"".join(segments[::2]))
        if (max_depth := max(accumulate(changes, initial=depth))) > MAX_NESTING_DEPTH:
            raise ActionRejectedError(
                f"The file is nested {max_depth:,} levels deep, "
                f"but the limit is {MAX_NESTING_DEPTH}.",
                code="file_too_deep",
            )
        depth += sum(changes)
        # The next chunk resumes an unterminated string or escape sequence.
        prefix = b'"' * (len(segments) % 2 == 0) + b"\\" * chunk.endswith(b"\\")
