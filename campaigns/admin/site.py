"""The admin site. Any GM can use it, for their own campaigns only."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver

from campaigns.http.errors import AccessDeniedError
from campaigns.models import Membership

# The app has its own account pages, and `view_on_site` resolves any row without an access check.
EXCLUDED_URL_NAMES = ("logout", "password_change", "password_change_done", "view_on_site")


def get_gm_memberships(request: Any) -> dict[int, Membership]:
    """Return the user's GM memberships by campaign ID, cached on `request`."""
    if not hasattr(request, "gm_memberships"):
        memberships = Membership.objects.filter(user=request.user.pk or 0, is_gm=True)
        request.gm_memberships = {
            membership.campaign_id: membership
            for membership in memberships.select_related("campaign", "user")
        }
    return dict(request.gm_memberships)


class CorrectionsSite(admin.AdminSite):
    site_header = "Firefly Ledger: corrections"
    site_title = "Firefly Ledger"
    index_title = "What needs putting right?"
    enable_nav_sidebar = False

    def __init__(self) -> None:
        super().__init__()
        self.disable_action("delete_selected")

    def has_permission(self, request: HttpRequest) -> bool:
        return bool(get_gm_memberships(request))

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        protected_view = super().admin_view(view, cacheable)

        def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if self.has_permission(request):
                return protected_view(request, *args, **kwargs)
            return self.login(request)

        return wrapper

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.user.is_authenticated:
            raise AccessDeniedError("Only a GM can make corrections.", code="gm_required")
        return redirect_to_login(request.get_full_path())

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [
            pattern
            for pattern in super().get_urls()
            if getattr(pattern, "name", "") not in EXCLUDED_URL_NAMES
        ]


site = CorrectionsSite()
