import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.campaign_file import nesting
from tests.rejections import raises_rejection


def build_document(depth, text):
    value = text
    for level in range(depth):
        value = [text, value] if level % 2 else {text: value}
    return json.dumps(value).encode()


@given(text=st.text('[]{}"\\x', max_size=8), chunk_size=st.integers(1, 40))
def test_depth_limit_is_exact_for_any_string_content_and_chunk_size(text, chunk_size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nesting, "CHUNK_SIZE", chunk_size)
        nesting.check_nesting_depth(build_document(nesting.MAX_NESTING_DEPTH, text))
        with raises_rejection("file_too_deep"):
            nesting.check_nesting_depth(build_document(nesting.MAX_NESTING_DEPTH + 1, text))
