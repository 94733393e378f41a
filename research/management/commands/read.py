from argparse import ArgumentParser
from typing import Any

from research.config.configuration import load_configuration
from research.errors import SettingsError
from research.flow.run import Run
from research.management import arguments, base, stage
from research.reading.files import read_file, refuse_file
from research.reading.types import Content, Unreadable


class Command(stage.Command):
    help = "Prints the text of a web page or a file, as research would read it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="URL_OR_FILE")
        parser.add_argument("--json", action="store_true", help="Print JSON, with `title` and `text`.")

    def handle(self, *args: Any, **given: Any) -> None:
        source = given["source"]
        try:
            content = self.run_alone(lambda run: read(run, source), load_configuration())
        except Unreadable as error:
            self.stop(f"{source} could not be read. {error}", base.FAILED)
        for warning in content.warnings:
            self.tell(f"Note: {warning}")
        if given["json"]:
            self.print_json(content.model_dump(mode="json"))
        else:
            self.stdout.write(f"{content.title}\n\n{content.text}")


async def read(run: Run, source: str) -> Content:
    if "://" in source:
        from research.reading.pages import read_page

        return (await read_page(run.services.fetcher, source))[1]
    path = arguments.as_path(source)
    try:
        with path.open("rb") as file:
            head = file.read(1024)
            if reason := refuse_file(path.name, path.stat().st_size, head):
                raise Unreadable(reason)
            data = head + file.read()
    except OSError as error:
        raise SettingsError(
            f"{path}: {error.strerror}. Give a file, or an address that starts with https://."
        ) from error
    return await read_file(path.name, data)
