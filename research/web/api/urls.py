from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt

from research.web.api import deerflow
from research.web.api.errors import no_route, with_method_errors
from research.web.api.health import healthz
from research.web.api.reference import reference
from research.web.api.routes import api

patterns, application, namespace = api.urls
for pattern in patterns:
    assert isinstance(pattern, URLPattern)
    pattern.callback = no_route if pattern.name == "api-root" else with_method_errors(pattern.callback)

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/run", deerflow.run, name="deerflow_run"),
    path("api/history", deerflow.history, name="deerflow_history"),
    path("api/v1/docs", with_method_errors(csrf_exempt(reference)), name="api_docs"),
    path("api/v1/", (patterns, application, namespace)),
    re_path(r"^api/v1(?:/|$)", no_route),
]
