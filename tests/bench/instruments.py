from django.contrib import admin
from django.db import connection
from django.urls import path

from campaigns.http.pagination import PAGE_SIZE
from campaigns.models import LedgerEntry, User
from firefly import urls

# Django's default admin, with every permission granted to the host.
User.is_staff = property(lambda user: user.is_host)
User.has_perm = User.has_module_perms = lambda user, *_: user.is_host
default_admin = admin.AdminSite(name="default_admin")
default_admin.register(
    LedgerEntry,
    list_per_page=PAGE_SIZE,
    list_display=("month", "day", "kind", "why", "who", "amount", "balance"),
)
urlpatterns = [*urls.urlpatterns, path("default-admin/", default_admin.urls)]


def count_queries(get_response):
    def middleware(request):
        queries = []
        with connection.execute_wrapper(
            lambda execute, *query: (queries.append(1), execute(*query))[1]
        ):
            response = get_response(request)
        response["Queries"] = len(queries)
        return response

    return middleware
