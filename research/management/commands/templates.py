from argparse import ArgumentParser
from typing import Any

from research.errors import SettingsError
from research.library.own_templates import save_template
from research.library.templates import plain_name, templates_for
from research.management import base


class Command(base.Command):
    help = "Lists the report templates, after saving or deleting one of your own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        either, add = parser.add_mutually_exclusive_group(), parser.add_argument
        either.add_argument("--save", metavar="NAME", help="Make this template, or replace your own of that name.")
        either.add_argument("--delete", metavar="NAME")
        add("--section", action="append", default=[], metavar="TEXT", help='"Heading: what it covers". Repeatable.')
        add("--column", action="append", default=[], metavar="QUESTION", help="A grid's column. Repeatable.")
        add("--tone", default="", metavar="TEXT")
        add("--words", type=int, metavar="N")
        add("--user", metavar="USERNAME", help="Whose templates. Default: the command line's own.")

    def handle(self, *args: Any, **given: Any) -> None:
        user = base.user_in(given)
        name = given["save"] or given["delete"] or ""
        row = next((row for row in user.templates.all() if plain_name(row.name) == plain_name(name)), None)
        if given["save"] is not None:
            outline, columns = "\n".join(given["section"]), "\n".join(given["column"])
            save_template(user, name, outline, given["tone"], given["words"], columns, row=row)
        elif given["section"] or given["column"] or given["tone"] or given["words"]:
            raise SettingsError("Those options describe a template. Name it with --save NAME.")
        elif row:
            row.delete()
        elif name:
            raise SettingsError(f"You have no template of your own named {name!r}.")
        for template in templates_for(user):
            about = "; ".join(filter(None, [template.tone, f"{template.words} words" if template.words else ""]))
            head = f"{template.name} ({about})" if about else template.name
            self.stdout.write("\n  ".join([head, *template.outline, *template.columns]))
