"""A user's own account page."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from portal.accounts.archive import archive_response
from portal.accounts.deletion import delete_account
from portal.accounts.forms import DeletionForm, TokenForm
from portal.accounts.people import is_last_administrator
from portal.accounts.showing import is_repeat, just_made, show_next, shown
from portal.accounts.tokens import create_token
from portal.accounts.usage import usage_of
from research.refusals import Refused
from research.web.access import signed_in
from research.web.mcp.clients import client_lines
from research.web.origins import portal_url


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request.user)
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if is_repeat(request):
            return redirect("account")
        return show_next(request, token=create_token(user, form.cleaned_data["name"]))
    context = {
        "form": form,
        "new_token": (token := just_made(request).get("token")),
        "clients": client_lines(f"{portal_url(request)}/mcp", token or "YOUR_TOKEN"),
        "tokens": user.tokens.all(),
        "usage": usage_of(user),
        "sign_on_name": settings.SIGN_ON_NAME,
    }
    return shown(request, render(request, "accounts/account.html", context))


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request.user).tokens, pk=token_id)
    token.delete()
    messages.success(request, _("The token “%(name)s” no longer works.") % {"name": token.name})
    return redirect("account")


@login_required
@require_GET
@never_cache
def download(request: HttpRequest) -> HttpResponseBase:
    try:
        return archive_response(signed_in(request.user))
    except OSError as error:
        message = _("The archive could not be written: %(cause)s. Ask an administrator to check the portal's disk.")
        messages.error(request, message % {"cause": error.strerror})
        return redirect("account")


@login_required
@never_cache
def delete(request: HttpRequest) -> HttpResponse:
    user = signed_in(request.user)
    form = DeletionForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            delete_account(user)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            logout(request)
            messages.success(request, _("Your account and all its research have been deleted."))
            return redirect("account_login")
    context = {
        "form": form,
        "last_administrator": is_last_administrator(user),
        "queries": user.queries.count(),
        "files": user.documents.count(),
    }
    return render(request, "accounts/delete.html", context)
