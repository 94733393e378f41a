"""A finished query with one of each of its parts, stored without running anything."""

from django.utils import timezone

from research import models
from research.flow.options import Options
from tests.doubles.reports import sample_report


def stored_query(owner, question="Why are there two tides a day?", **fields):
    defaults = {"status": "done", "finished": timezone.now(), "cache_key": "key", "sequence": 1}
    query = models.Query.objects.create(
        owner=owner, question=question, options=Options().model_dump(mode="json"), **defaults | fields
    )
    models.Plan.objects.create(query=query, steps=[{"id": "1", "title": "The Moon", "queries": [], "status": "done"}])
    models.Event.objects.create(query=query, sequence=1, type="workflow:start")
    models.Step.objects.create(query=query, key="plan", result='{"thought": "<b>gravity</b>"}')
    prompt = [{"role": "user", "content": "Plan <this>."}]
    models.Call.objects.create(query=query, role="planner", model="small", messages=prompt, reply="A plan.")
    document, _ = models.Document.objects.get_or_create(owner=owner, name="../notes.txt", size=5, data=b"notes")
    query.documents.add(document)
    if query.status == "done":
        report = sample_report()
        query.report = models.Report.objects.create(
            query=query, title=report.title, data=report.model_dump(mode="json"), markdown="# The <i>report</i>"
        )
        query.save()
        lines = [{"speaker": "Host 1", "content": "Welcome."}]
        models.Podcast.objects.create(query=query, title="On tides", lines=lines, audio=b"sound")
    return query
