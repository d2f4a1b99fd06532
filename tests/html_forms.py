"""Parses HTML forms into the data that a browser would submit."""

from html.parser import HTMLParser


class _FormParser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.fields, self.open_element = {}, {}, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, is_checkable = attrs.get("name"), attrs.get("type") in ("checkbox", "radio")
        if tag == "form":
            self.fields = self.forms[attrs.get("id")] = {}
        elif tag == "input" and name and (not is_checkable or "checked" in attrs):
            self.fields[name] = attrs.get("value") or ("on" if is_checkable else "")
        elif tag in ("select", "textarea"):
            self.open_element = tag, name
        elif tag == "option" and (self.open_element[1] not in self.fields or "selected" in attrs):
            self.fields[self.open_element[1]] = attrs.get("value", "")

    def handle_data(self, data):
        if self.open_element and self.open_element[0] == "textarea":
            self.fields[self.open_element[1]] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open_element = None


def parse_form_data(page, form_id):
    """Return the initial field values of the form with `form_id` in the HTML `page`."""
    parser = _FormParser()
    parser.feed(page)
    return parser.forms[form_id]
