"""The jobs that write a podcast from a finished report, and record a script."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from django.conf import settings
from django.utils import timezone

from research.agents.podcaster.script import write_podcast
from research.config.configuration import load_configuration
from research.db.database import in_database
from research.errors import ResearchError
from research.flow.run import Run
from research.handover.later import step_key
from research.handover.podcasts import store_script
from research.loops import per_loop
from research.messages import msg
from research.models import Job, Podcast, Query
from research.publishing.speech.speaking import speak
from research.publishing.speech.types import SpeechSettings
from research.publishing.speech.voices import REPOSITORY
from research.reading.http.proxies import proxy_for
from research.report.report import Report, Script

# Piper takes every core and holds its voices in memory, so a worker's recordings take turns.
piper_turn = per_loop(asyncio.Lock)


async def write(run: Run, job: Job) -> Callable[[], object]:
    version = await in_database(lambda: job.query.versions.get(pk=job.arguments["report"]))
    run.progress.log(msg("Writing the script"))
    script = await write_podcast(run, step_key(job), Report.model_validate(version.data))

    def keep() -> None:
        store_script(job, script, version.version)
        query = Query.objects.filter(pk=job.query.pk)
        query.update(notices=list(dict.fromkeys([*query.get().notices, *run.progress.notices])))

    return keep


async def record(run: Run, job: Job) -> Callable[[], object]:
    podcast = Podcast.objects.filter(query_id=job.query.pk)
    script = Script.model_validate(job.arguments or await in_database(lambda: podcast.values("title", "lines").get()))
    speech = await in_database(speech_settings)
    turn = nullcontext() if speech.base_url else piper_turn()
    try:
        async with turn:
            audio = await speak(script, run.language, speech, run.progress.log)
    except ResearchError as error:
        raise ResearchError(
            msg("The podcast's script is kept, but it could not be recorded. %(cause)s", cause=error)
        ) from error
    return partial(podcast.update, **job.arguments, audio=audio.mp3, starts=audio.starts, created=timezone.now())


def speech_settings() -> SpeechSettings:
    configuration = load_configuration()
    values, reading = configuration.values, configuration.reading
    base_url = values.address("SPEECH_BASE_URL")
    return SpeechSettings(
        base_url=base_url,
        api_key=values.key("SPEECH_API_KEY"),
        model=values.text("SPEECH_MODEL"),
        voices=values.list("SPEECH_VOICES"),
        folder=settings.DATA_DIR / "voices",
        proxy=proxy_for(base_url or REPOSITORY, reading.proxy, reading.no_proxy),
    )
