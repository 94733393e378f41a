from django.urls import URLPattern, URLResolver, include, path

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("research.web.urls")),
    path("", include("research.web.api.urls")),
    path("", include("portal.accounts.urls")),
]

handler500 = "research.web.full_disk.server_error"
