import asyncio
from argparse import ArgumentParser
from importlib.util import find_spec
from typing import Any

from django.conf import settings

from research.config.configuration import Configuration, load_configuration
from research.llm.embedding.embedder import Embedder
from research.management import base
from research.publishing.speech.types import SpeechSettings
from research.publishing.speech.voices import fetch_voice, voices_for
from research.reading.http.transport import close_connections
from research.workers.podcasting import speech_settings


class Command(base.Command):
    help = "Fetches the local models that the settings need, so that this machine can then work offline."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--language", action="append", default=[], help="Of the podcast voices. Repeatable.")

    def handle(self, *args: Any, **given: Any) -> None:
        configuration, speech = load_configuration(), speech_settings()
        asyncio.run(self.fetch_embedding_model(configuration))
        asyncio.run(self.fetch_voices(speech, given["language"] or [settings.LANGUAGE_CODE, *speech.voices]))

    async def fetch_embedding_model(self, configuration: Configuration) -> None:
        embedder = Embedder(configuration.embedding, configuration.model)
        try:
            if embedder.name and await embedder.is_local():
                self.tell(f"Fetching {embedder.name}…")
                await embedder.embed(["Does it work?"])
                self.stdout.write(f"Meaning search: {embedder.name} is ready.")
            else:
                self.stdout.write("Meaning search: the settings need no local model.")
        finally:
            await close_connections()

    async def fetch_voices(self, speech: SpeechSettings, languages: list[str]) -> None:
        if speech.base_url or not find_spec("piper"):
            self.stdout.write("Voices: none are needed without the `speech` extra, or with SPEECH_BASE_URL.")
            return
        for name in dict.fromkeys(name for language in languages for name in voices_for(language, speech)):
            self.stdout.write(f"Voices: {await fetch_voice(name, speech, self.tell)} is ready.")
