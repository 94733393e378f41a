"""An example for each job of the first page: a real run on invented files, which needs no key and no network."""

from dataclasses import replace
from pathlib import Path

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import get_language
from django.views.decorators.http import require_POST

from research.flow.options import Options
from research.library.documents import uploads_from
from research.runs.factchecks import checking
from research.runs.submit import Submission
from research.web import access
from research.web.views.starting import start

FILES = Path(__file__).parents[1] / "examples"
# Not in the catalogue, since each belongs with the files of its language.
QUESTIONS = {
    "en": {
        "research": "How do salmon fare at a tidal barrage?",
        "documents": "How much notice must we give to end each agreement?",
    },
    "zh-hans": {
        "research": "有多少鲑鱼能通过潮汐坝？",
        "documents": "终止每份合同需要提前多久通知？",
    },
}


def language() -> str:
    return chosen if (chosen := get_language()) in QUESTIONS else "en"


def question_of(job: str) -> str:
    return QUESTIONS[language()][job]


def submission_for(user: User, job: str) -> Submission:
    folder = FILES / language() / job
    if job != "check":
        return Submission(user, question_of(job), Options(), uploads_from([folder]))
    report, *sources = uploads_from([folder / "briefing.md", folder / "sources"])
    return checking(user, report, sources)


@login_required
@require_POST
def example(request: HttpRequest) -> HttpResponse:
    if (job := request.POST.get("job", "research")) not in ("check", *QUESTIONS["en"]):
        raise Http404
    submission = submission_for(access.signed_in(request.user), job)
    options = submission.options.model_copy(update={"example": True, "no_model": True})
    return start(request, replace(submission, options=options), back="factcheck" if job == "check" else "ask")
