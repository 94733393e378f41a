import asyncio
from argparse import ArgumentParser
from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.template.defaultfilters import filesizeformat

from research.config.configuration import load_configuration
from research.db.connections import close_connections
from research.db.database import in_database
from research.errors import SettingsError
from research.library import collections, own_files
from research.library.collections import Keeper
from research.library.documents import uploads_from
from research.library.index.search import Search
from research.library.index.words import failed, index_some, state_of, try_again
from research.library.scopes import files_in, scope_of
from research.management import arguments, base
from research.models import Collection, Document, Seat
from research.refusals import NotFound
from research.runs import control
from research.workers.health import workers_alive
from research.workers.indexing import add_meaning

MOST_ADDED = 100_000
MOST_HITS = 20
FILE_CHANGES = ("add", "restore", "remove", "index")
COLLECTION_CHANGES = ("reader", "manager", "remove_member", "delete")
# Given twice, an option would otherwise forget its first values.
SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}


class Command(base.Command):
    help = "Lists or searches the files that `research --library` or `--collection` can use, after any changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--add", type=arguments.as_path, **SEVERAL, metavar="PATH", help="Files or folders.")
        add("--keep-both", action="store_true", help="Number a file instead of replacing the one with its name.")
        add("--restore", type=int, **SEVERAL, metavar="ID", help="Earlier versions to use again.")
        add("--remove", **SEVERAL, metavar="NAME", help="Files' names or ids, or a folder/.")
        add("--search", default="", metavar="WORDS", help="List the files that match best.")
        add("--failed", action="store_true", help="List the files that could not be indexed.")
        add("--index", action="store_true", help="Index now, by meaning too, and try the failed files again.")
        add("--user", metavar="USERNAME", help="Whose library, or who acts. Default: the command line's own.")
        arguments.add_narrowing(parser)
        add = parser.add_argument_group("shared collections").add_argument
        add("--collection", default="", metavar="NAME", help="In place of the library. Adding to it creates it.")
        add("--reader", **SEVERAL, metavar="USERNAME", help="Let these search and ask it.")
        add("--manager", **SEVERAL, metavar="USERNAME", help="Let these change it too.")
        add("--remove-member", **SEVERAL, metavar="USERNAME", help="Take these out of it.")
        add("--delete", action="store_true", help="Delete it with its files. Reports that draw on it close.")

    def handle(self, *args: Any, **given: Any) -> None:
        user = base.user_in(given)
        uploads = uploads_from(given["add"], MOST_ADDED) if given["add"] else []
        keeper = self.keeper(user, given)
        if isinstance(keeper, Collection):
            if given["delete"]:
                return control.delete_collection(keeper)
            self.change_members(keeper, given)
        own_files.remove_files(keeper, [file.pk for file in own_files.files_named(keeper, given["remove"])])
        put_back = own_files.keep_both if given["keep_both"] else own_files.restore_version
        restored = [put_back(keeper, id) for id in given["restore"]]
        for passed_over in filter(None, (upload.refusal for upload in uploads)):
            self.tell(passed_over)
        uploads = [upload for upload in uploads if not upload.refusal]
        added, refusals = own_files.add_all(keeper, uploads, keep_both=given["keep_both"])
        for old in filter(None, (one.replaced for one in [*restored, *added])):
            self.tell(
                f"{old.name} replaced the version that was in use. To use that again, give --restore {old.pk}; "
                "to use both, add --keep-both."
            )
        library = own_files.library_of(keeper)
        if given["index"]:
            try_again(library)
        if given["index"] or (state_of(library).waiting and not workers_alive()):
            asyncio.run(self.index(library, meaning=given["index"]))
        files = files_in(user, scope_of(keeper, arguments.narrowing_of(given)))
        files = failed(files) if given["failed"] else files
        if given["search"]:
            self.show_hits(files, given["search"])
        else:
            self.show_files(keeper, files)
        self.sum_up(user, keeper)
        if refusals:
            self.stop("\n".join(f"Not added: {refusal}" for refusal in refusals), base.FAILED)

    def keeper(self, user: User, given: dict[str, Any]) -> Keeper:
        if not given["collection"] and any(given[name] for name in COLLECTION_CHANGES):
            raise SettingsError("Only a collection has members, or can be deleted. Give --collection NAME.")
        changes = any(given[name] for name in (*FILE_CHANGES, *COLLECTION_CHANGES))
        try:
            return collections.keeper_named(user, given["collection"], managed=changes)
        except NotFound:
            if not (given["add"] or given["reader"] or given["manager"]):
                raise
        collection = collections.create_collection(user, given["collection"])
        self.tell(f"Created the collection “{collection}”.")
        return collection

    def change_members(self, collection: Collection, given: dict[str, Any]) -> None:
        for role in (Seat.Role.MANAGER, Seat.Role.READER):
            for name in given[role]:
                collections.set_role(collection, base.find_user(name), role)
        for name in given["remove_member"]:
            collections.remove_member(collection, base.find_user(name))

    async def index(self, files: QuerySet[Document], *, meaning: bool) -> None:
        try:
            while await index_some(files):
                state = await in_database(state_of, files)
                self.tell(f"Indexed {state.files - state.waiting:,} of {state.files:,} files.")
            configuration, done = await in_database(load_configuration), 0
            while meaning and (count := await add_meaning(files, configuration)):
                self.tell(f"Indexed {(done := done + count):,} by meaning.")
        finally:
            await close_connections()

    def show_hits(self, files: QuerySet[Document], words: str) -> None:
        found = Search(files, words)
        for hit in found[:MOST_HITS]:
            page = f", p. {hit.page}" if hit.page else ""
            self.stdout.write(f"{hit.file.pk:5}  {hit.file.name}{page}: {''.join(text for text, _ in hit.excerpt)}")
        self.tell(f"Files that match: {found.count():,}.")

    def show_files(self, keeper: Keeper, files: QuerySet[Document]) -> None:
        versions = defaultdict(list)
        for version in own_files.earlier_versions(keeper):
            versions[version.name].append(str(version.pk))
        for pk, name, size, problem in files.values_list("pk", "name", "size", "entry__problem"):
            earlier = f"Earlier versions: {', '.join(versions[name])}." if name in versions else ""
            self.stdout.write(" ".join(filter(None, [f"{pk:5}  {name} ({filesizeformat(size)})", problem, earlier])))

    def sum_up(self, user: User, keeper: Keeper) -> None:
        state = state_of(own_files.library_of(keeper))
        if not state.files:
            self.tell("The library is empty. Add files with --add PATH.")
        if state.waiting:
            self.tell(f"Files that the workers are still indexing: {state.waiting:,}.")
        if state.failed:
            self.tell(
                f"Files that could not be indexed, or only in part: {state.failed:,}. To list them, give --failed."
            )
        others = (
            keeper.seats.select_related("user") if isinstance(keeper, Collection) else collections.collections_of(user)
        )
        if names := ", ".join(map(str, others)):
            self.tell(f"{'Members' if isinstance(keeper, Collection) else 'Collections'}: {names}.")
