from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Also finds the messages of `research.messages`."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=msg", "--keyword=counted:1,2"]
