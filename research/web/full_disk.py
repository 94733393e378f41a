"""A request that meets a full disk says so. The log may have no room to."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django.views import defaults

from research.db.database import is_disk_full

STATUS = 507
ADVICE = _("The server's disk is full, so this was not stored. Try again once an administrator has freed some space.")


def server_error(request: HttpRequest) -> HttpResponse:
    if is_disk_full(sys.exception()):
        return HttpResponse(render_to_string("500.html", {"advice": ADVICE}), status=STATUS)
    return defaults.server_error(request)
