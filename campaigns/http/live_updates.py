"""Partial page updates for long polling, which omit the fragments that the client has.

A fragment is a section, form or article element with an id, tagged with a digest of its HTML. The
client sends its digests, and gets an empty placeholder for each unchanged fragment.
"""

import re
from collections.abc import Container, Iterator
from hashlib import blake2b
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from campaigns.journal import notifications

CLIENT_DIGESTS_HEADER = "Live-Holds"
# User input is escaped, so only template markup can match these patterns.
OUTER_FRAGMENT = re.compile(r'<(section|form|article) id="[^"]+"')
INNER_FRAGMENT = re.compile(r'<(article) id="[^"]+"')
# Excluded from digests: these values change on every render, and the client replaces them on
# submit.
TOKEN_INPUTS = re.compile(r'name="(?:csrfmiddlewaretoken|key)" value="\w+"')


def _generate_fragments(
    html: str, client_digests: Container[str], pattern: re.Pattern[str]
) -> Iterator[str]:
    position = 0
    while start_tag := pattern.search(html, position):
        yield html[position : start_tag.end()]
        position, tag = start_tag.end(), start_tag[1]
        end = html.index(f"</{tag}>", position)
        content = html[position:end]
        if f"<{tag}" in content:
            # The end tag belongs to a nested element of the same type.
            continue
        digest = blake2b(
            TOKEN_INPUTS.sub("", start_tag[0] + content).encode(), digest_size=6
        ).hexdigest()
        if digest in client_digests:
            yield " data-same>"
        else:
            yield f' data-part="{digest}"'
            yield from _generate_fragments(content, client_digests, INNER_FRAGMENT)
        position = end
    yield html[position:]


def omit_unchanged_fragments(html: str, client_digests: Container[str] = ()) -> str:
    return "".join(_generate_fragments(html, client_digests, OUTER_FRAGMENT))


def render_live_page(
    request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    is_update = notifications.AFTER_HEADER in request.headers
    base_template = "crew/update.html" if is_update else "base.html"
    html = render_to_string(template, {"frame": base_template, **context}, request)
    client_digests = (
        set(request.headers.get(CLIENT_DIGESTS_HEADER, "").split()) if is_update else ()
    )
    return HttpResponse(omit_unchanged_fragments(html, client_digests), status=status)
