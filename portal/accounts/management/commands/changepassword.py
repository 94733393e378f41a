import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from portal.accounts.lockout import end_tokens


class Command(changepassword.Command):
    help = "Resets a user's password, which ends their sign-ins and API tokens."

    def handle(self, *args: Any, **given: Any) -> str:
        done = super().handle(*args, **given)
        end_tokens(User.objects.get(username=given["username"] or getpass.getuser()))
        return f"{done}. Their sign-ins and API tokens have ended."
