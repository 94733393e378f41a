"""An OpenID Connect provider on loopback, at which `person` is always signed in."""

import base64
import hashlib
import secrets
import time
from urllib.parse import parse_qsl, urlencode

import jwt

from tests.doubles.server import Response, Server


class Identity(Server):
    """`environment` holds the portal's settings for it. `refusal` is an OAuth error to send people back with."""

    def __init__(self):
        super().__init__()
        self.person = {"sub": "1", "preferred_username": "colleague", "email": "colleague@example.org"}
        self.issuer = self.url
        self.refusal = None
        self.claims = {}
        # Like Authelia, it offers both methods, and holds each client to the one that it was registered with.
        self.auth_method = "client_secret_post"
        self.grants = {}
        self.environment = {
            "OIDC_ISSUER": self.url,
            "OIDC_CLIENT_ID": "portal",
            "OIDC_CLIENT_SECRET": secrets.token_hex(16),
            "OIDC_NAME": "Team ID",
        }

    def respond(self, request):
        match request.path:
            case "/.well-known/openid-configuration":
                endpoints = {
                    f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")
                }
                endpoints["token_endpoint_auth_methods_supported"] = ["client_secret_basic", "client_secret_post"]
                return Response({"issuer": self.issuer, "jwks_uri": f"{self.url}/keys", **endpoints})
            case "/authorization":
                return self.authorize(request.params)
            case "/token":
                form, basic = dict(parse_qsl(request.body.decode())), request.headers.get("authorization")
                if bool(basic) != (self.auth_method == "client_secret_basic"):
                    return Response({"error": "invalid_client"}, 401)
                if basic:
                    form["client_secret"] = base64.b64decode(basic.removeprefix("Basic ")).decode().partition(":")[2]
                return self.token(form)
            case "/userinfo" if request.headers.get("authorization") == "Bearer access":
                return Response({"email_verified": True, **self.person})
        return Response({"error": "not_found"}, 404)

    def authorize(self, asked):
        code = secrets.token_hex(8)
        self.grants[code] = asked
        answer = {"error": self.refusal} if self.refusal else {"code": code}
        back = f"{asked['redirect_uri']}?{urlencode({**answer, 'state': asked['state']})}"
        return Response(status=302, headers={"Location": back})

    def token(self, form):
        asked, secret = self.grants.pop(form["code"], {}), self.environment["OIDC_CLIENT_SECRET"]
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        expected = (asked.get("code_challenge"), asked.get("redirect_uri"), secret)
        if (proof, form["redirect_uri"], form["client_secret"]) != expected:
            return Response({"error": "invalid_grant"}, 400)
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": "portal", "iat": now, "exp": now + 60, "sub": self.person["sub"]}
        id_token = jwt.encode(claims | self.claims, secret)
        return Response({"access_token": "access", "token_type": "Bearer", "id_token": id_token})
