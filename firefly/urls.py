from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from campaigns.admin import site


def check_health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM campaigns_user LIMIT 1")
    except Error:
        return HttpResponse("database unavailable\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("", include("campaigns.urls")),
    path("admin/", site.urls),
    path("healthz", check_health, name="healthz"),
]

handler400 = "campaigns.http.errors.handle_bad_request"
handler403 = "campaigns.http.errors.handle_forbidden"
handler404 = "campaigns.http.errors.handle_not_found"
handler500 = "campaigns.http.errors.handle_server_error"
