from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandParser

from research.config.config_file import ConfigFile
from research.config.configuration import Configuration
from research.errors import SettingsError
from research.flow.options import Options
from research.library.documents import uploads_from
from research.library.own_files import files_named
from research.library.scopes import scope_named
from research.library.templates import find_template
from research.management import arguments, base, running, workflow_options
from research.management.later import finish_jobs
from research.models import Query
from research.runs.follow_ups import inheriting
from research.runs.submit import Submission, Submitted, command_line_owner

COLUMN_HELP = "A grid's question for each file. Repeatable. It may end in [yes/no], [number], [date] or [A | B]."
SWITCHES = {
    "--web": "With --docs, search the web too.",
    "--search-with-file-text": "Let text that is only in your files go into web searches.",
    "--no-search": "Answer from the model's own knowledge, labelled as having no sources.",
    "--no-model": "Give an evidence brief, although a model is configured.",
    "--review": "Approve or edit the plan before it runs.",
    "--podcast": "Also write a podcast, and record it if there are voices.",
    "--images": "Add pictures from the cited pages.",
}


class Command(running.Command):
    help = "Researches a question. The report goes to stdout as Markdown, and progress to stderr."

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return workflow_options.add_to(super().create_parser(prog_name, subcommand, **kwargs), self.stop)

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_question(parser)
        arguments.add_depth(parser)
        add, path = parser.add_argument, arguments.as_path
        add("--docs", type=path, action="append", default=[], metavar="PATH", help="A file or folder. Repeatable.")
        add("--library", action="store_true", help="Use every file in the library of --user.")
        add("--from-library", action="append", default=[], metavar="NAME", help="Use one of them. Repeatable.")
        add("--column", action="append", default=[], metavar="QUESTION", help=COLUMN_HELP)
        add("--collection", action="append", default=[], metavar="NAME", help="Use a shared collection. Repeatable.")
        add("--server", action="append", metavar="NAME", help="Ask this MCP server, not the web. Repeatable.")
        add("--no-servers", action="store_const", const=[], dest="server", help="Ask no MCP server.")
        for flag, about in SWITCHES.items():
            add(flag, action="store_true", help=about)
        add("--template", metavar="NAME", help="briefing, literature-review, comparison, news-digest, or your own.")
        add("--follow-up", metavar="ID", help="Start from that query's evidence.")
        add("--fresh", action="store_true", help="Skip the cache.")
        add("--resume", metavar="ID", help="Go on from that query's last finished step.")
        add("--read-rest", metavar="ID", help="Read what that query left unread of its files, for a new version.")
        add("--user", metavar="USERNAME", help="Whose history it joins.")
        arguments.add_narrowing(parser)
        arguments.add_filters(parser)
        self.add_output(parser)

    def submission(self, file: ConfigFile) -> Submission:
        given = self.given
        question = arguments.question_of(given)
        parent = base.find_query(given["follow_up"]) if given["follow_up"] else None
        owner = base.find_user(given["user"]) if given["user"] else parent.owner if parent else command_line_owner()
        switches = (flag[2:].replace("-", "_") for flag in SWITCHES)
        chosen = Options(
            depth=given["depth"],
            language=given["language"],
            template=find_template(owner, given["template"]) if given["template"] else None,
            columns=given["column"],
            servers=given["server"],
            **arguments.search_options(given, file),
            **workflow_options.chosen(given),
            **{name: given[name] for name in switches},
        )
        # Only what the user changed counts as set, so that a follow-up inherits the rest.
        options = Options.model_validate(chosen.model_dump(exclude_defaults=True))
        uploads = uploads_from(given["docs"], options.most_files) if given["docs"] else []
        kept = files_named(owner, given["from_library"])
        scope = scope_named(owner, given["library"], given["collection"], arguments.narrowing_of(given))
        fresh = given["fresh"]
        return inheriting(Submission(owner, question, options, uploads, kept, scope, parent, fresh=fresh, inline=True))

    def resume(self, query: Query) -> Submitted:
        asked = " ".join(self.given["words"]) or self.given["question"]
        if asked and asked.split() != query.question.split():
            raise SettingsError(f"--resume goes on with its own question, “{query}”. Leave this one out.")
        return super().resume(query)

    def answer(self, configuration: Configuration, file: ConfigFile) -> None:
        if self.given["read_rest"]:
            return self.deliver(self.read_rest(configuration), cached=False)
        super().answer(configuration, file)

    def read_rest(self, configuration: Configuration) -> Query:
        from research.handover import rest

        query = base.find_query(self.given["read_rest"])
        tokens, _, cost = rest.price_of_rest(query, configuration)
        self.tell(
            f"{tokens:,} tokens are unread." + (f" Reading on costs about ${max(cost, 0.01):,.2f}." if cost else "")
        )
        job = rest.read_rest(query, configuration, inline=True)
        finish_jobs(query, self.tell, configuration)
        if failed := query.jobs.filter(pk=job.pk).first():
            self.stop(f"{failed.error}\nThe report is unchanged. The same command goes on from here.", base.FAILED)
        return query
