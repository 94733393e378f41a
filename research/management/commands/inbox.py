from argparse import ArgumentParser
from typing import Any

from django.utils.timezone import localtime

from research.inbox import notifications, preferences
from research.management import base
from research.models import Notification, Recipient

SHOWN = 50


class Command(base.Command):
    help = "Lists your latest notifications, or changes what you are told of."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add, kinds = parser.add_argument, ", ".join(Notification.Kind.values)
        add("--user", metavar="USERNAME", help="Whose inbox. Default: the command line's own.")
        add("--read", action="store_true", help="Then mark all as read.")
        add("--off", action="append", default=[], metavar="KIND", help=f"One of {kinds}; or as mail:KIND. Repeatable.")
        add("--on", action="append", default=[], metavar="KIND")
        add("--webhook", metavar="URL", help="Prints its secret. An empty address removes it.")
        add("--json", action="store_true")

    def handle(self, *args: Any, **given: Any) -> None:
        user = base.user_in(given)
        if given["on"] or given["off"] or given["webhook"] is not None:
            preferences.change(user, switches_in(given["on"], given["off"]), given["webhook"])
            self.print_json(preferences.preferences_of(user))
            return
        rows, site = notifications.inbox_of(user)[:SHOWN], preferences.site_of(Recipient.of(user.pk))
        items = [notifications.described(row, site) for row in rows]
        if given["json"]:
            self.print_json({"items": items, "unread": notifications.unread_count(user)})
        else:
            for row, item in zip(rows, items, strict=True):
                head = f"{' ' if row.read else '*'} {localtime(row.created):%Y-%m-%d %H:%M} {item['headline']}"
                self.stdout.write(
                    "\n    ".join([f"{head}: {item['title']}", *item["detail"].splitlines(), item["url"]])
                )
        if given["read"]:
            notifications.mark_read(user.notifications.all())


def switches_in(on: list[str], off: list[str]) -> dict[str, dict[str, bool]]:
    switches: dict[str, dict[str, bool]] = {}
    for name in [*off, *on]:
        channel, _, kind = name.lower().rpartition(":")
        for one in [channel] if channel else Recipient.Channel.values:
            switches.setdefault(one, {})[kind] = name in on
    return switches
