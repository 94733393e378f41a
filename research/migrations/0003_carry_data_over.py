"""Fills the new tables and fields from what 1.0 stored."""

from datetime import UTC
from typing import Any

from django.db import migrations
from django.db.models.functions import TruncDate
from django.utils import timezone

from research.config.vault import as_rows
from research.report.searchable import searchable


def keep_dates(apps: Any, editor: Any) -> None:
    # Runs began under the UTC date, and their stored steps are found by prompts that hold it.
    apps.get_model("research", "Query").objects.update(day=TruncDate("created", tzinfo=UTC))
    apps.get_model("research", "Document").objects.update(day=TruncDate("created"))


def keep_readings(apps: Any, editor: Any) -> None:
    """Runs that were begun with 1.0 are resumed with the text that it read."""
    apps.get_model("research", "Query").objects.update(parser_version="1.0")
    editor.execute(
        "INSERT INTO research_reading (document_id, version, content) "
        "SELECT id, '1.0', content FROM research_document WHERE content <> ''"
    )


def retire_namesakes(apps: Any, editor: Any) -> None:
    files, seen = apps.get_model("research", "Document").objects.filter(in_library=True), set()
    for pk, *name in list(files.order_by("-created", "-pk").values_list("pk", "owner", "name")):
        if tuple(name) in seen:
            files.filter(pk=pk).update(retired=timezone.now())
        seen.add(tuple(name))


def move_keys(apps: Any, editor: Any) -> None:
    queries, key = apps.get_model("research", "Query").objects, apps.get_model("research", "RequestKey")
    rows = queries.exclude(idempotency_key="").values_list("pk", "owner", "idempotency_key")
    key.objects.bulk_create(key(query_id=pk, owner_id=owner, key=text) for pk, owner, text in rows)


def note_context(apps: Any, editor: Any) -> None:
    queries = apps.get_model("research", "Query").objects
    for query in list(queries.filter(parent__isnull=False).select_related("parent")):
        private = not (query.parent.options.get("web") or query.parent.options.get("no_search"))
        question = query.parent.question if query.parent.owner_id == query.owner_id or not private else ""
        queries.filter(pk=query.pk).update(follows="files" if private else "report", earlier_question=question)


def mark_examples(apps: Any, editor: Any) -> None:
    """Or their follow-ups would do without a model too."""
    queries = apps.get_model("research", "Query").objects
    asked = queries.filter(question="What happens to a run when its worker is killed?", options__no_model=True)
    for pk, options in list(asked.values_list("pk", "options")):
        queries.filter(pk=pk).update(options=options | {"example": True})


def note_loans(apps: Any, editor: Any) -> None:
    queries, loan = apps.get_model("research", "Query").objects, apps.get_model("research", "Loan")
    documents = apps.get_model("research", "Document").objects
    holding = queries.filter(sources__kind="file") | queries.filter(parent__isnull=False, report=None)
    # Oldest first, so that a parent's loans are known.
    for pk in list(holding.exclude(status="queued").order_by("created").distinct().values_list("pk", flat=True)):
        query = queries.get(pk=pk)
        own = {f"file-{sha256[:16]}" for sha256 in query.documents.values_list("sha256", flat=True)}
        given = query.sources.all()
        if query.parent and not query.report_id:
            given = query.parent.sources.filter(content__isnull=False)
        cited = dict(query.sources.filter(content__isnull=False).values_list("key", "kind"))
        for key in set(given.filter(kind="file").values_list("key", flat=True)) - own:
            if query.parent:
                earlier = query.parent.loans.filter(source=key).first()
                lender = earlier.lender if earlier else query.parent
                borrowed = lender is None or lender.owner_id != query.owner_id
            else:
                # The parent is gone. Had it been the user's own, the follow-up would have files of its own too.
                owners = set(documents.filter(sha256__startswith=key[5:]).values_list("owner", flat=True))
                lender, follows = None, "report" if query.options.get("web") else "files"
                borrowed = query.owner_id not in owners and bool(owners or not (own or query.options.get("no_search")))
                queries.filter(pk=pk).update(follows=follows)
            if borrowed:
                rests_on_it = not query.report_id or key in cited or "calculation" in cited.values()
                loan.objects.create(query=query, source=key, lender=lender, cited=rests_on_it)


def fill_search_text(apps: Any, editor: Any) -> None:
    texts = apps.get_model("research", "SearchText").objects
    for id, data in apps.get_model("research", "Report").objects.values_list("pk", "data").iterator(chunk_size=100):
        texts.create(report_id=id, text=searchable(data))


def encrypt_secrets(apps: Any, editor: Any) -> None:
    setting = apps.get_model("research", "Setting")
    rows = [setting(**fields) for fields in as_rows(dict(setting.objects.values_list("name", "value")))]
    setting.objects.all().delete()
    setting.objects.bulk_create(rows)


def drop_tasks(apps: Any, editor: Any) -> None:
    """They hold no work: they only wake a worker or tidy, and the supervisor sees to both."""
    apps.get_model("django_q", "Schedule").objects.filter(func="research.runs.housekeeping.tidy").delete()
    apps.get_model("django_q", "OrmQ").objects.all().delete()


def carry_over(apps: Any, editor: Any) -> None:
    for step in (
        keep_dates,
        keep_readings,
        retire_namesakes,
        move_keys,
        note_context,
        mark_examples,
        note_loans,
        fill_search_text,
        encrypt_secrets,
        drop_tasks,
    ):
        step(apps, editor)


class Migration(migrations.Migration):
    dependencies = [("research", "0002_new_tables"), ("django_q", "0018_task_success_index")]
    operations = [migrations.RunPython(carry_over)]
