from argparse import ArgumentParser
from typing import Any

from django.template.defaultfilters import filesizeformat

from research.management import arguments, base
from research.runs.documents import uploads_from
from research.runs.library import add_file, files_named, library_of, remove_files
from research.runs.refusals import Refused
from research.runs.submit import command_line_owner


class Command(base.Command):
    help = "Lists the files that `research --library` can use, after adding or removing any."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--add", type=arguments.as_path, nargs="+", default=[], metavar="PATH", help="Files or folders.")
        add("--remove", nargs="+", default=[], metavar="NAME", help="Files' names or ids.")
        add("--user", metavar="USERNAME", help="Whose library. Default: the command line's own.")

    def handle(self, *args: Any, **given: Any) -> None:
        user = base.find_user(given["user"]) if given["user"] else command_line_owner()
        uploads = uploads_from(given["add"]) if given["add"] else []
        remove_files(user, [file.pk for file in files_named(user, given["remove"])])
        refusals = []
        for upload in uploads:
            try:
                add_file(user, upload)
            except Refused as refusal:
                refusals.append(f"Not added: {refusal}")
        for file in library_of(user):
            self.stdout.write(f"{file.pk:5}  {file.name} ({filesizeformat(file.size)}) {file.error}".rstrip())
        if refusals:
            self.stop("\n".join(refusals), base.FAILED)
        if not library_of(user).exists():
            self.tell("The library is empty. Add files with --add PATH.")
