"""A user of the API, for tests whose portal has a database of its own."""

from tests.doubles.pages import QUESTION
from tests.doubles.portal import wait_until


def new_token(portal):
    portal.manage("createsuperuser", "--noinput", "--username", "owner", "--email", "owner@example.org", check=True)
    return portal.manage("token", "owner", check=True).stdout.strip()


def ask(portal, token):
    return portal.api("queries", token, {"question": QUESTION, "depth": "quick", "fresh": True})["id"]


def outcome(portal, token, query_id, seconds=30):
    def ended():
        result = portal.api(f"queries/{query_id}", token)
        return result["status"] not in ("queued", "running") and result

    return wait_until(ended, seconds, lambda: portal.output)
