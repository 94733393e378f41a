from argparse import ArgumentParser
from typing import Any

from research.errors import ResearchError
from research.handover.exports import export_query
from research.handover.podcasts import podcast_of, request_audio, request_podcast, unrecorded
from research.management import arguments, base
from research.management.later import finish_jobs, script_as_markdown


class Command(base.Command):
    help = "Prints a report's podcast, after writing and recording whatever of it is missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("--fresh", action="store_true", help="Write a new script, although there is one.")
        parser.add_argument("--output", type=arguments.as_path, metavar="FILE", help="Save the MP3.")

    def handle(self, *args: Any, **given: Any) -> None:
        query, path = base.find_query(given["id"]), given["output"]
        if path:
            base.check_writable(path)
        podcast, known = podcast_of(query), query.notices
        if not given["fresh"] and query.report and unrecorded(query).get("version") == query.report.version:
            request_audio(query, inline=True)
        elif given["fresh"] or podcast["outdated"] or not podcast["script"]:
            request_podcast(query, inline=True)
        elif not podcast["has_audio"]:
            request_audio(query, inline=True)
        finish_jobs(query, self.tell)
        job = podcast_of(query)["job"] or {}
        if job.get("error") and (job["kind"] == "podcast" or path or unrecorded(query)):
            raise ResearchError(job["error"])
        self.stdout.write(script_as_markdown(query))
        for note in filter(None, [*query.notices[len(known) :], job.get("error")]):
            self.tell(f"Note: {note}")
        if path:
            self.hand_over(export_query(query, "mp3").data, path)
