"""A colleague's follow-up on the owner's files."""

import importlib

import pytest
from django.apps import apps
from django.urls import reverse

from portal.accounts.archive import entries_of
from portal.accounts.deletion import delete_account
from research.flow.options import Options
from research.handover import colleagues, sharing
from research.models import Loan, Query, Source
from research.refusals import Refused
from research.runs import control
from research.runs.follow_ups import submit_again
from research.runs.submit import Submission, submit

LEASE = {"lease.txt": b"The rent of the quay is 900 euros.\n\nThe deposit for the quay is called Zephyrine."}


@pytest.fixture
def editor(django_user_model):
    return django_user_model.objects.create_user("editor")


@pytest.fixture
def lent(ask, editor):
    query = ask("What is the rent?", files=LEASE)
    colleagues.invite(query, "editor", "editor")
    return query


@pytest.fixture
def follow_up(ask, editor, lent):
    return ask("What is the deposit called?", owner=editor, parent=lent)


def shown(client, query):
    """All that its owner can get of a query."""
    client.force_login(query.owner)
    key = query.sources.get().key
    pages = [f"/queries/{query.pk}/{end}" for end in ("", "?replay=1", "log/", "export/md/", f"sources/{key}/")]
    pages += [f"/api/v1/queries/{query.pk}{end}" for end in ("", "/log", "/versions", f"/sources/{key}")]
    pages += ["/history/?q=deposit", f"/queries/{query.pk}/progress/"]
    return " ".join([*(client.get(page).text for page in pages), repr(list(entries_of(query.owner)))])


@pytest.mark.parametrize("ending", ["removed", "query deleted", "account deleted"])
def test_access_ends_with_the_membership(client, ask, web, user, editor, lent, follow_up, ending):
    second = ask("And what is the deposit for?", owner=editor, parent=follow_up)
    assert "Zephyrine" in second.report.markdown
    {
        "removed": lambda: colleagues.remove_member(lent, editor),
        "query deleted": lambda: control.delete(lent),
        "account deleted": lambda: delete_account(user),
    }[ending]()

    for query in Query.objects.filter(owner=editor):
        assert "Zephyrine" not in shown(client, query)
        assert "no longer shared" in client.get(reverse("query", args=[query.pk])).text
        with pytest.raises(Refused, match="gone or no longer shared"):
            submit_again(query)
    assert not web.requests
    if ending == "removed":
        colleagues.invite(lent, "editor", "editor")
        assert "Zephyrine" in client.get(reverse("query", args=[second.pk])).text
    else:
        assert not Source.objects.filter(content__isnull=False).exists()
    assert client.delete(f"/api/v1/queries/{second.pk}").status_code == 204


def test_a_colleague_cannot_hand_the_files_on(client, django_user_model, editor, lent, follow_up):
    django_user_model.objects.create_user("stranger")
    searching = Options(web=True, search_with_file_text=True)
    for attempt in (
        lambda: sharing.share(follow_up),
        lambda: colleagues.invite(follow_up, "stranger"),
        lambda: submit(Submission(editor, "Who else pays that?", searching, parent=lent)),
    ):
        with pytest.raises(Refused, match=r"colleague's files|their owner"):
            attempt()
    colleagues.invite(follow_up, "owner")
    Query.objects.filter(pk=follow_up.pk).update(share_token="made-earlier")
    assert client.get(reverse("permalink", args=["made-earlier"])).status_code == 404


def test_a_follow_up_that_cites_none_of_them_stays_without_its_log(client, ask, web, editor, lent):
    query = ask("How much power does the Marrow Bay tidal station make?", owner=editor, parent=lent, web=True)
    colleagues.remove_member(lent, editor)
    client.force_login(editor)
    assert "240 megawatts" in client.get(reverse("query", args=[query.pk])).text
    assert client.get(reverse("log", args=[query.pk])).status_code == 404


def test_the_upgrade_finds_files_that_were_borrowed_from_a_query_that_is_gone(ask, lent, follow_up):
    own = ask("What is the deposit for?", files={"plan.txt": b"The deposit is for repairs."}, parent=lent)
    Loan.objects.all().delete()
    control.delete(lent)
    importlib.import_module("research.migrations.0003_carry_data_over").note_loans(apps, None)
    assert own.sources.count() == 2
    assert list(Loan.objects.values_list("query", "lender", "cited")) == [(follow_up.pk, None, True)]
