"""The `deertrail` command, which is also `manage.py`."""

import atexit
import gc
import logging
import os
import sys
from importlib import import_module

import django
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError

WITHOUT_DATABASE = {"check", "compilemessages", "init", "makemessages", "makemigrations", "restore", "skill"}

OVERVIEW = """\
Usage: deertrail COMMAND [options]        (COMMAND --help lists the options)

  research "question"   Research a question and print the report
  factcheck FILE        Check anyone's report against its own sources
  serve                 Start the portal and its workers
  init                  Write a commented .env
  doctor                Try the models, search, database and workers

  plan, search, read    Run one stage alone
  verify                Check sentences against their evidence
  chat                  Ask about a report, and get a short, cited answer
  watch                 Rerun a query on a schedule, and say what changed
  export                Save a report as Markdown, HTML, PDF, Word, JSON, BibTeX or MP3, or a grid as Excel or CSV
  podcast               Write and record a report's podcast
  edit                  Change a report, or restore an earlier version
  artifact              Save a calculated table as CSV
  library, templates    Keep files and report templates for any question
  invite, comments      Work on a query with colleagues
  inbox                 Read your notifications, and choose how they reach you
  create_workflow       Have the model draft a workflow module
  skill install         Teach coding agents to use Deertrail
  download              Fetch the local models, to work offline
  worker                Start the workers alone
  mcp                   Serve an assistant over MCP, on stdio
  token                 Print a new API token
  backup, restore       Keep the data folder in one archive
  import_deerflow       Import a Go DeerFlow data folder

`deertrail help` lists Django's own commands too."""


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    # Imports, runs and requests make many objects and few cycles, so looking for garbage often is wasted time.
    gc.set_threshold(20_000)
    # Or Python would go through all of them several times on its way out.
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(OVERVIEW)
    elif arguments == ["--version"]:
        from importlib.metadata import version

        print(version("deertrail"))
    else:
        run(arguments)


def run(arguments: list[str]) -> None:
    try:
        # Django would put off a settings error, and then show it as a traceback.
        import_module("portal.settings")
        django.setup()
        logging.captureWarnings(True)
        if arguments[0] not in {*get_commands(), "help"}:
            stop(f"There is no command {arguments[0]!r}. `deertrail --help` lists them.", 2)
        if arguments[0] not in {*WITHOUT_DATABASE, "help"} and not {"-h", "--help"} & set(arguments):
            from portal.database import prepare_database

            prepare_database()
        execute_from_command_line(["deertrail", *arguments])
    except ImproperlyConfigured as error:
        stop(str(error), 2)
    except DatabaseError as error:
        stop(
            f"The database cannot be used: {error}. Check PORTAL_DATA_DIR or DATABASE_URL, and the free disk space.", 1
        )
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # Whatever read our output, such as `head`, has had enough. Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:
        if not apps.ready:
            raise
        logging.getLogger(__name__).exception("The command %s met an unexpected error.", arguments[0])
        stop(f"Deertrail met an unexpected {type(error).__name__}, which {settings.LOG_FILE} describes.", 1)


def stop(message: str, status: int) -> None:
    print(message, file=sys.stderr)
    sys.exit(status)
