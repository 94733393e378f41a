from importlib import import_module

from django.apps import AppConfig


class Accounts(AppConfig):
    name = "portal.accounts"

    def ready(self) -> None:
        import_module("portal.accounts.lockout")
