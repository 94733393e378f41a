from django.urls import URLPattern, URLResolver, include, path

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("research.web.urls")),
    path("", include("research.web.api.urls")),
    path("", include("portal.accounts.urls")),
]
