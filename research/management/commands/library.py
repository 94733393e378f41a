from argparse import ArgumentParser
from collections import defaultdict
from typing import Any

from django.template.defaultfilters import filesizeformat

from research.library.documents import uploads_from
from research.library.own_files import (
    add_all,
    earlier_versions,
    files_named,
    keep_both,
    library_of,
    remove_files,
    restore_version,
)
from research.management import arguments, base
from research.runs.submit import command_line_owner


class Command(base.Command):
    help = "Lists the files that `research --library` can use, after adding or removing any."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--add", type=arguments.as_path, nargs="+", default=[], metavar="PATH", help="Files or folders.")
        add("--keep-both", action="store_true", help="Number a file instead of replacing the one with its name.")
        add("--restore", type=int, nargs="+", default=[], metavar="ID", help="Earlier versions to use again.")
        add("--remove", nargs="+", default=[], metavar="NAME", help="Files' names or ids.")
        add("--user", metavar="USERNAME", help="Whose library. Default: the command line's own.")

    def handle(self, *args: Any, **given: Any) -> None:
        user = base.find_user(given["user"]) if given["user"] else command_line_owner()
        uploads = uploads_from(given["add"]) if given["add"] else []
        remove_files(user, [file.pk for file in files_named(user, given["remove"])])
        restored = [(keep_both if given["keep_both"] else restore_version)(user, id) for id in given["restore"]]
        added, refusals = add_all(user, uploads, keep_both=given["keep_both"])
        for one in [*restored, *added]:
            if old := one.replaced:
                self.tell(
                    f"{old.name} replaced the version that was in use. To use that again, give --restore {old.pk}; "
                    "to use both, add --keep-both."
                )
        versions = defaultdict(list)
        for version in earlier_versions(user):
            versions[version.name].append(str(version.pk))
        for file in library_of(user):
            earlier = f"Earlier versions: {', '.join(versions[file.name])}." if file.name in versions else ""
            notes = filter(None, [file.error, earlier])
            self.stdout.write(" ".join([f"{file.pk:5}  {file.name} ({filesizeformat(file.size)})", *notes]))
        if refusals:
            self.stop("\n".join(f"Not added: {refusal}" for refusal in refusals), base.FAILED)
        if not library_of(user).exists():
            self.tell("The library is empty. Add files with --add PATH.")
