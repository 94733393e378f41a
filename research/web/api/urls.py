from django.urls import URLPattern, path, re_path

from research.web.api.errors import no_route, with_method_errors
from research.web.api.health import healthz
from research.web.api.routes import api

patterns, application, namespace = api.urls
for pattern in patterns:
    assert isinstance(pattern, URLPattern)
    pattern.callback = no_route if pattern.name == "api-root" else with_method_errors(pattern.callback)

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/v1/", (patterns, application, namespace)),
    re_path(r"^api/v1(?:/|$)", no_route),
]
