"""Decodes a campaign file one row at a time, upgrading each row to the current version."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import msgspec

from campaigns import upgrades
from campaigns.campaign_file import schema
from campaigns.campaign_file.nesting import check_nesting_depth
from campaigns.journal import size
from campaigns.models import Campaign
from rules.errors import ActionRejectedError

CHUNK_SIZE = 2**20
SECTION_BY_MODEL = {model.__name__.lower(): name for name, model in schema.SECTIONS.items()}

# Called frequently as a heartbeat, with row counts `done` and `total` once they are known.
ProgressCallback = Callable[..., None]


class Header(msgspec.Struct):
    format: str = ""
    version: int = 0


@contextmanager
def _translate_decode_errors(location: str = "$") -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        full_path = f"{location}{path.rstrip('`')}"
        raise ActionRejectedError(
            f"The file has a value that cannot be: {cause[:300]}, at {full_path}",
            code="file_value_invalid",
        ) from error
    except msgspec.DecodeError as error:
        raise ActionRejectedError(
            f"The file is cut short, or is not JSON. Download it again. ({error})",
            code="file_not_json",
        ) from error


def _require_utf8(data: bytes) -> None:
    """Reject `data` if it is not UTF-8 or contains an escaped NUL character."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), CHUNK_SIZE):
            decoder.decode(data[start : start + CHUNK_SIZE])
    except UnicodeDecodeError as error:
        raise ActionRejectedError(
            "The file is not UTF-8 text. Download it again, unedited.", code="file_not_utf8"
        ) from error
    # Count preceding backslashes in Python: a single regex would hold the GIL for seconds.
    for match in re.finditer(rb"\\u0000", data):
        start = match.start()
        while start and data[start - 1] == ord("\\"):
            start -= 1
        if (match.start() - start) % 2 == 0:
            raise ActionRejectedError(
                "The file holds a NUL character, which no name or note can.", code="file_has_nul"
            )


def _parse_header(text: memoryview) -> Header:
    try:
        return msgspec.json.decode(text, type=Header)
    except msgspec.ValidationError:
        # Valid JSON that does not match `Header`.
        return Header()


def _require_supported_version(header: Header) -> None:
    if header.format != schema.FORMAT or header.version < 1:
        raise ActionRejectedError(
            "That is not a Firefly Ledger campaign file.", code="file_format_unknown"
        )
    if header.version > upgrades.VERSION:
        raise ActionRejectedError(
            f"The file is version {header.version}, and this server reads up to "
            f"{upgrades.VERSION}. Ask the host to upgrade.",
            code="file_version_unsupported",
        )


class CampaignFile:
    def __init__(self, data: bytes, report_progress: ProgressCallback) -> None:
        self.report_progress = report_progress
        if len(data) > size.MAX_FILE_BYTES:
            raise ActionRejectedError(
                f"The file is {len(data):,} bytes, "
                f"but the limit is {size.MAX_FILE_BYTES >> 20} MB.",
                code="file_too_large",
            )
        _require_utf8(data)
        check_nesting_depth(data)
        text = memoryview(data)[len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0 :]
        with _translate_decode_errors():
            _require_supported_version(_parse_header(text))
            self._document = msgspec.json.decode(text, type=schema.Document)
        self._derived: dict[str, list[dict[str, Any]]] = {}
        self.campaign = self._decode_row(Campaign, self._document.campaign, "campaign")
        for model_name, rows in upgrades.derive_new_tables(
            self._document.version, self._iterate_dicts
        ).items():
            self._derived[SECTION_BY_MODEL[model_name]] = rows

    def _iterate_dicts(self, model_name: str) -> Iterator[dict[str, Any]]:
        for row in self.iterate_rows(SECTION_BY_MODEL[model_name]):
            self.report_progress()
            yield msgspec.structs.asdict(row)

    def count_rows(self, section: str) -> int:
        return len(self._derived.get(section, getattr(self._document, section)))

    @cached_property
    def row_count(self) -> int:
        return sum(map(self.count_rows, schema.SECTIONS))

    def iterate_rows(self, section: str) -> Iterator[Any]:
        """Yield the rows of `section`, decoding on each call to limit memory use."""
        if section in self._derived:
            row_type = schema.ROW_TYPES[schema.SECTIONS[section]]
            yield from (row_type(**row) for row in self._derived[section])
            return
        for index, raw_row in enumerate(getattr(self._document, section)):
            yield self._decode_row(schema.SECTIONS[section], raw_row, f"{section}[{index}]")

    def _decode_row(self, model: schema.Model, raw_row: msgspec.Raw, location: str) -> Any:
        version = self._document.version
        with _translate_decode_errors(location):
            if version == upgrades.VERSION:
                return msgspec.json.decode(raw_row, type=schema.ROW_TYPES[model])
            values = msgspec.json.decode(raw_row, type=dict)
            try:
                upgrades.upgrade_row(model.__name__.lower(), values, version)
            except (LookupError, TypeError, AttributeError, ValueError) as error:
                # The row is not validated yet, so `upgrade_row` may receive malformed values.
                raise ActionRejectedError(
                    f"In the file, {location} is not as version {version} wrote it.",
                    code="file_version_mismatch",
                ) from error
            return msgspec.convert(values, schema.ROW_TYPES[model])
