from django.utils.text import slugify

# File systems allow 255 bytes, and percent-encoding triples the length in the header.
MAX_STEM_BYTES = 100


def build_filename(title: str, extension: str, *, default_stem: str = "download") -> str:
    """Return a filename whose stem is the slug of `title`, at most `MAX_STEM_BYTES` long.

    Truncation follows `slugify`, whose normalization can expand one character to 18.
    """
    encoded = slugify(title, allow_unicode=True).encode()[:MAX_STEM_BYTES]
    return f"{encoded.decode(errors='ignore').rstrip('-') or default_stem}.{extension}"
