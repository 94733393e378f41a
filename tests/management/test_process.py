"""The command as a real process, on a new data folder."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest
from django.conf import settings

from tests.doubles.pages import QUESTION


def start(folder, *arguments, shell=()):
    environment = {name: value for name, value in os.environ.items() if name not in ("PORTAL_ENV_FILE", "DATABASE_URL")}
    return subprocess.Popen(
        [*shell, sys.executable, settings.ASSETS_DIR / "manage.py", *arguments],
        cwd=folder,
        env=environment | {"PORTAL_DATA_DIR": str(folder / "new data"), "LC_ALL": "C"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


@pytest.mark.lengthy
@pytest.mark.parametrize(
    ("number", "shell"),
    [(signal.SIGINT, ()), (signal.SIGTERM, ("sh", "-c", 'trap "" INT; exec "$@"', "sh"))],
    ids=["Ctrl-C", "SIGTERM in the background"],
)
def test_after_a_stop_resume_repeats_nothing(tmp_path, web, model, number, shell):
    # As Notepad saves it.
    lines = [f'{name} = "{value}"' for name, value in settings.RESEARCH.items()]
    (tmp_path / ".env").write_text("\n".join(lines), encoding="utf-8-sig", newline="\r\n")
    stopped = threading.Event()

    def interrupt(prompt):
        first.send_signal(number)
        stopped.wait(30)

    model.on("summary", interrupt, None)

    first = start(tmp_path, "research", QUESTION, shell=shell)
    out, err = first.communicate(timeout=90)
    stopped.set()
    second = start(tmp_path, "research", "--resume", err.split()[-1], "--json")
    result = json.loads(second.communicate(timeout=90)[0])

    assert (first.returncode, out, "Traceback" in err) == (130, "", False)
    assert (second.returncode, result["status"]) == (0, "done")
    assert max(Counter(web.searches + web.served).values()) == 1
    assert [prompt for prompt, times in Counter(model.prompts()).items() if times > 1] == model.prompts("summary")[:1]


def test_a_wrong_portal_setting_is_one_line(tmp_path):
    (tmp_path / ".env").write_text("PORTAL_SIGNUP=maybe")

    process = start(tmp_path, "research", "Why?")

    assert process.communicate(timeout=60) == (
        "",
        "PORTAL_SIGNUP is 'maybe'. Set it to one of: invite, open, closed.\n",
    )
    assert process.returncode == 2
