import io
import json
import random
import re
import tracemalloc
from zipfile import ZipFile

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.contrib.auth.models import User

from portal.accounts.archive import archive_response
from portal.accounts.tokens import create_token, user_for
from research.models import Document, Query, Quota, Usage
from research.runs import jobs
from research.usage.quotas import add_usage
from tests.doubles.history import stored_query
from tests.doubles.reports import sample_report

pytestmark = pytest.mark.django_db
CONFIRMED = {"password": "a long password"}


@pytest.mark.parametrize("path", ["", "download/", "delete/", "tokens/1/revoke/"])
def test_the_account_pages_need_a_sign_in(client, path):
    for response in (client.get(f"/account/{path}"), client.post(f"/account/{path}")):
        assert response.url.startswith("/accounts/login/")


def test_a_token_is_shown_once_and_works_until_it_is_revoked(owner, user):
    response = owner.post("/account/", {"name": "<b>laptop</b>"}, follow=True)
    token = re.search(r'data-copy="(.+?)"', response.text)[1]
    assert response.redirect_chain == [("/account/", 302)]
    assert "no-store" in response["Cache-Control"]
    assert user_for(token) == user

    page = owner.get("/account/").text
    assert token not in page
    assert "&lt;b&gt;laptop" in page

    owner.post(f"/account/tokens/{user.tokens.get().pk}/revoke/")
    assert user_for(token) is None


def test_a_form_that_is_sent_twice_makes_one_token(owner, user):
    once = re.search(r'name="once" value="(.+?)"', owner.get("/account/").text)[1]
    pages = [owner.post("/account/", {"name": "laptop", "once": once}, follow=True).text for _ in range(2)]
    assert (user.tokens.count(), "sent already" in pages[1]) == (1, True)


def test_a_token_needs_a_name(owner, user):
    assert "required" in owner.post("/account/", {"name": " "}).context["form"].errors["name"][0]
    assert not user.tokens.exists()


def test_a_stranger_cannot_see_or_revoke_a_token(admin_client, user):
    token = create_token(user, "laptop")
    assert "laptop" not in admin_client.get("/account/").text
    assert admin_client.post(f"/account/tokens/{user.tokens.get().pk}/revoke/").status_code == 404
    assert user_for(token) == user


def test_the_page_shows_own_usage_beside_own_quota(owner, user, admin_user):
    Quota.objects.create(user=user, daily_runs=7, monthly_cost_usd=20)
    add_usage(user.pk, runs=2, cost_usd=1.5, prompt_tokens=1000, completion_tokens=234, unpriced_calls=3)
    add_usage(admin_user.pk, runs=1, cost_usd=100)
    page = owner.get("/account/").text
    for words in ("<dd>2</dd>", "of 7 a day", "$1.50", "of $20.00", "1,234 model tokens", "3 calls of unknown price"):
        assert words in page


def test_the_page_opens_when_the_portals_settings_are_wrong(owner, configure):
    configure(RESEARCH_WORKERS="many")
    assert owner.get("/account/").status_code == 200


def test_the_download_holds_all_of_ones_own_research_and_nobody_elses(owner, user, admin_user):
    done, failed = stored_query(user, "潮汐 / tides?"), stored_query(user, "Lost", status="failed")
    stored_query(admin_user)

    archive = ZipFile(io.BytesIO(owner.get("/account/download/").getvalue()))

    folder = f"queries/{done.created:%Y-%m-%d}-潮汐-tides-{done.pk}"
    file = f"files/{user.documents.get().pk}-.._notes.txt"
    assert set(archive.namelist()) == {
        *(f"{folder}/{name}" for name in ("result.json", "report.md", "podcast.txt", "podcast.mp3")),
        f"queries/{failed.created:%Y-%m-%d}-lost-{failed.pk}/result.json",
        file,
    }
    assert json.loads(archive.read(f"{folder}/result.json"))["question"] == "潮汐 / tides?"
    assert sample_report().title in archive.read(f"{folder}/report.md").decode()
    assert (archive.read(file), archive.read(f"{folder}/podcast.mp3")) == (b"notes", b"sound")


def test_the_download_is_never_whole_in_memory(user):
    noise = random.Random(1).randbytes(400_000)
    Document.objects.bulk_create(Document(owner=user, name=f"{n}.pdf", size=1, data=noise) for n in range(15))

    async def size_of(response):
        return sum([len(block) async for block in response])

    tracemalloc.start()
    try:
        size = async_to_sync(size_of)(archive_response(user))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3_000_000 < 6_000_000 < size


def test_deleting_an_account_leaves_only_what_it_spent(owner, user, admin_user, admin_client):
    stored_query(user)
    jobs.enqueue(stored_query(user, status="queued"))
    create_token(user, "laptop")
    add_usage(user.pk, runs=1, cost_usd=4.25)

    assert owner.post("/account/delete/", CONFIRMED).url == "/accounts/login/"

    ours = [*apps.get_app_config("research").get_models(), *apps.get_app_config("accounts").get_models()]
    assert [model for model in ours if model.objects.exists()] == [Usage]
    assert list(User.objects.all()) == [admin_user]
    assert "_auth_user_id" not in owner.session
    assert "$4.25" in admin_client.get("/admin/").text
    usage = admin_client.get("/admin/research/usage/").text
    assert (usage.count("Deleted accounts"), usage.count("$4.25")) == (2, 2)


def test_deleting_needs_the_password(owner, user):
    stored_query(user)
    assert "not your password" in owner.post("/account/delete/", {"password": "wrong"}).text
    assert Query.objects.exists()


def test_an_account_without_a_password_confirms_with_its_name(client):
    client.force_login(User.objects.create_user("colleague"))
    assert "not your username" in client.post("/account/delete/", {"username": "other"}).text
    client.post("/account/delete/", {"username": "Colleague"})
    assert not User.objects.exists()


def test_the_last_administrator_cannot_leave(admin_client, admin_user):
    second = User.objects.create_superuser("second", is_active=False)
    assert "last administrator" in admin_client.post("/account/delete/", {"password": "password"}).text
    assert User.objects.filter(pk=admin_user.pk, is_active=True).exists()

    User.objects.update(is_active=True)
    admin_client.post("/account/delete/", {"password": "password"})
    assert User.objects.get() == second
