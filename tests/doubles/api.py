from django.test import Client

from portal.accounts.tokens import create_token


class Api(Client):
    """Sends JSON under /api/v1 with a user's token, and checks CSRF as a real server does."""

    def __init__(self, user):
        self.token = create_token(user, "tests")
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"})

    def send(self, method, path, body="", **options):
        return self.generic(method, f"/api/v1/{path}", self._encode_json(body, "application/json"), **options)

    def ask(self, headers=None, **fields):
        return self.send("POST", "queries", fields, headers=headers)
