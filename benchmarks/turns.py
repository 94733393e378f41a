"""A question on one small PDF, alone and while another user's 200 PDFs are being parsed.

python -m benchmarks.turns BIG.pdf
"""

import statistics
import sys
import time
from pathlib import Path

from benchmarks.scratch import scratch_portal
from tests.doubles.files import make_pdf
from tests.doubles.portal import wait_until
from tests.doubles.search import Web

FILES, TRIES = 200, 7


def ask(owner, files):
    from research.flow.options import Options
    from research.library.documents import Upload
    from research.runs.submit import Submission, submit

    uploads = [Upload(name, len(data), lambda data=data: data) for name, data in files]
    return submit(Submission(owner, "How many turbines are there?", Options(depth="quick"), uploads, fresh=True)).query


def small_question(owner):
    """Seconds. The file is new each time, so that it has to be parsed."""
    began = time.perf_counter()
    query = ask(owner, [("note.pdf", make_pdf(["There are 24 turbines in all.", f"Note {time.time_ns()}."]))])
    wait_until(lambda: query.refresh_from_db() or query.ended, 900)
    assert query.status == "done", query.error
    return time.perf_counter() - began


def main(big):
    with scratch_portal(Web()) as (_, portal), portal("worker"):
        from django.contrib.auth.models import User

        busy, other = (User.objects.create_user(name) for name in ("busy", "other"))
        alone = statistics.median(small_question(other) for _ in range(TRIES))
        # In three runs, so that every worker process has some.
        copies = [(f"{number}.pdf", big + b"\n%% %d" % number) for number in range(FILES)]
        loads = [ask(busy, copies[start::3]) for start in range(3)]
        time.sleep(3)
        beside = [small_question(other) for _ in range(TRIES)]
        assert not any(load.refresh_from_db() or load.ended for load in loads), "Give a larger PDF."
    median, worst = statistics.median(beside), max(beside)
    print(f"Alone: {alone:.2f} s. Under load: {median:.2f} s, {median / alone:.1f} times that; at worst {worst:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]).read_bytes())
