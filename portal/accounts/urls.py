"""allauth's routes are named one by one, so that none is served that the portal has no use or page for."""

from allauth.account import views as allauth
from allauth.socialaccount import views as social
from allauth.socialaccount.providers.openid_connect import views as openid
from django.urls import include, path, re_path

from portal.accounts import entrance, expiry, sign_on, views
from research.admin.site import site

signing_in = [
    path("login/", entrance.SignIn.as_view(), name="account_login"),
    path("again/", expiry.signed_in_again, name="account_signed_in_again"),
    path("logout/", allauth.logout, name="account_logout"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path("signup/", allauth.signup, name="account_signup"),
    path("setup/<key>/", entrance.Join.as_view(), name="account_setup"),
    path("invitation/<key>/", entrance.Join.as_view(), name="account_invitation"),
    path("password/change/", allauth.password_change, name="account_change_password"),
    path("password/set/", entrance.no_own_password, name="account_set_password"),
    path("password/reset/", entrance.ForgotPassword.as_view(), name="account_reset_password"),
    path("password/reset/done/", allauth.password_reset_done, name="account_reset_password_done"),
    path("password/reset/key/done/", allauth.password_reset_from_key_done, name="account_reset_password_from_key_done"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("oidc/cancelled/", social.login_cancelled, name="socialaccount_login_cancelled"),
    path("oidc/<provider_id>/login/", sign_on.start, name="openid_connect_login"),
    path("oidc/<provider_id>/login/callback/", openid.callback, name="openid_connect_callback"),
]

urlpatterns = [
    path("accounts/", include(signing_in)),
    path("account/", views.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="account_revoke_token"),
    path("account/download/", views.download, name="account_download"),
    path("account/delete/", views.delete, name="account_delete"),
    path("admin/", site.urls),
]
