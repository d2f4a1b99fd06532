import segno
from markupsafe import Markup


def render_qr_code(url: str) -> Markup:
    code = segno.make(url, error="l")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title="QR code"))
