"""A scratch portal for the benchmarks that start real workers: doubles, a data folder, and Django in this process."""

import os
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory

import django

from tests.doubles.analyst import Analyst
from tests.doubles.model import ModelServer
from tests.doubles.portal import Portal
from tests.doubles.postgresql import PostgreSQL


@contextmanager
def scratch_portal(web, *, postgresql=False, model_delay=0, model_server=ModelServer, **given):
    """Yields the model's server, and a function that makes a `Portal` on this database. `given` are more settings."""
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        stack.enter_context(web)
        analyst = Analyst()
        model = analyst.server = stack.enter_context(model_server(analyst, delay=model_delay))
        settings = {
            "OPENAI_BASE_URL": model.base_url,
            "OPENAI_API_KEY": "sk-benchmark",
            "RESEARCH_MODEL": "gpt-5.4-mini",
            "RESEARCH_SEARCH": "searxng",
            "SEARXNG_URL": web.url,
            "RESEARCH_ALLOW_PRIVATE": "127.0.0.1",
            "RESEARCH_USER_CONCURRENCY": 100,
            "RESEARCH_USER_DAILY_RUNS": 100_000,
            **({"DATABASE_URL": stack.enter_context(PostgreSQL()).url} if postgresql else {}),
            **given,
        }
        own = Portal(folder, **settings).env
        os.environ.clear()
        os.environ.update(own, DJANGO_SETTINGS_MODULE="portal.settings")
        django.setup()
        from portal.database import prepare_database

        prepare_database()
        yield model, lambda command, **more: Portal(folder, command, **settings, **more)


def ask(question, depth="quick"):
    from research.flow.options import Options
    from research.runs.submit import Submission, command_line_owner, submit

    return submit(Submission(command_line_owner(), question, Options(depth=depth), fresh=True)).query
