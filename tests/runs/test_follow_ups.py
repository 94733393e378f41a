"""A follow-up can use all that was read before it, and keeps its subject."""

from importlib import import_module

from django.apps import apps
from django.utils import timezone

from research.flow.options import Options
from research.models import Member, Query, Source
from research.runs.earlier import legacy_of
from research.runs.follow_ups import inheriting
from research.runs.stored_sources import cited_sources
from research.runs.submit import Submission, submit
from research.workers.housekeeping import prune_logs
from tests.doubles.analyst import passages, plan_of

PRICES = {"plover.txt": b"A new wheel for the Plover costs 110.", "heron.txt": b"A new wheel for the Heron costs 140."}


def follow(parent, question, work, **options):
    query = submit(
        inheriting(Submission(parent.owner, question, Options(depth="quick", **options), parent=parent))
    ).query
    work()
    query.refresh_from_db()
    return query


def test_the_subject_lasts_along_the_chain_and_stays_out_of_searches(ask, model, web, work):
    first = ask("How much is a wheel for the Plover?", files=PRICES, depth="quick")
    second = follow(first, "What about a service?", work)
    model.asked.clear()

    follow(second, "And a new wheel?", work, web=True)

    assert "for the Plover? Then: What about a service?" in model.prompts("section")[0]
    assert "Plover" not in model.prompts("plan")[0]


def test_uncited_pages_serve_the_owners_follow_ups_for_a_while(ask, model, web, work, user, stranger):
    def cites_the_first(prompt):
        id, text = next(iter(passages(prompt).items()))
        return f"{text} [{id}]"

    model.on("plan", plan_of("heat pump cost", task="narrow"))
    model.on("section", cites_the_first)
    model.on("summary", cites_the_first)
    first = ask("What does a heat pump cost?", depth="quick")
    Member.objects.create(query=first, user=stranger, role="editor")
    cited = set(cited_sources(first))
    read = set(first.sources.filter(status="read").values_list("key", flat=True))
    assert cited < read

    model.on("plan", plan_of({"title": "Heat pump noise", "queries": []}, task="narrow"))
    second = follow(first, "And the noise?", work)

    assert set(second.sources.values_list("key", flat=True)) == read
    assert not second.steps.filter(key__startswith="page/").exists()
    assert legacy_of(first, stranger).keys == cited
    Source.objects.exclude(kept_until=None).update(kept_until=timezone.localdate().replace(year=2000, day=1))
    prune_logs()
    assert legacy_of(first, user).keys == cited


def test_only_a_users_own_choice_of_no_model_is_inherited_from_the_first_release(db, user):
    asked = ("What happens to a run when its worker is killed?", "Why?")
    stored = [Query.objects.create(owner=user, question=one, options={"no_model": True}) for one in asked]
    import_module("research.migrations.0003_carry_data_over").mark_examples(apps, None)
    parents = [Query.objects.get(pk=query.pk) for query in stored]
    assert [inheriting(Submission(user, "And?", parent=one)).options.no_model for one in parents] == [False, True]
