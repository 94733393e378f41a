from django.urls import URLPattern, URLResolver, include, path, re_path

from research.web.mcp.http import endpoint

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("research.web.urls")),
    path("", include("research.web.api.urls")),
    re_path(r"^mcp/?$", endpoint, name="mcp"),
    path("", include("portal.accounts.urls")),
]

handler500 = "research.web.full_disk.server_error"
