import pytest

from campaigns.journal import size
from tests.campaign_files import import_campaign
from tests.campaigns.helpers import VERSION_1_PATH
from tests.rejections import raises_rejection


@pytest.mark.parametrize(
    ("corrupt_data", "code", "message_values"),
    [
        (lambda data: data[:-200], "file_not_json", []),
        (lambda data: b"[1, 2]", "file_format_unknown", []),
        (lambda data: b'{"deep":' + b"[" * 100_000, "file_too_deep", []),
        (lambda data: data.decode().encode("utf-16"), "file_not_utf8", []),
        (lambda data: data + b" " * 2**20, "file_too_large", ["1 MB"]),
    ],
)
def test_malformed_file_is_rejected(db, monkeypatch, corrupt_data, code, message_values):
    monkeypatch.setattr(size, "MAX_FILE_BYTES", 2**20)
    with raises_rejection(code, *message_values):
        import_campaign(corrupt_data(VERSION_1_PATH.read_bytes()))
