from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe


@require_safe
def get_web_manifest(request: HttpRequest) -> JsonResponse:
    """Return the web app manifest. It is not a static file because icon URLs contain a hash."""
    icons = [
        {"src": static(f"icon-{size}.png"), "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    manifest = {
        "name": "Firefly Ledger",
        "short_name": "Ledger",
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": "#14110d",
        "theme_color": "#231d16",
        "icons": icons,
    }
    headers = {"Cache-Control": "max-age=86400"}
    return JsonResponse(manifest, content_type="application/manifest+json", headers=headers)
