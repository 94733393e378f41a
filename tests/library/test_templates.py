import json

import pytest

from portal.accounts.archive import entries_of
from research.library.own_templates import save_template
from research.library.templates import find_template
from research.refusals import Refused


def test_a_template_is_made_changed_and_deleted_by_its_owner_alone(db, user, api_of, django_user_model):
    api, other = api_of(user), api_of(django_user_model.objects.create_user("other"))
    made = api("POST", "templates", {"name": "Memo", "outline": ["Decision: what to do", "", "Risks"]}).json()
    path = f"templates/{made['id']}"
    assert made in api("GET", "templates").json()["items"]
    assert made["outline"] == ["Decision: what to do", "Risks"]
    assert other("GET", "templates").json()["count"] == 4
    assert other("PUT", path, {"name": "Mine", "tone": "dry"}).status_code == other("DELETE", path).status_code == 404

    user.templates.update(for_everyone=True)
    assert other("GET", "templates").json()["count"] == 5
    assert api("PUT", path, {"name": "Memo", "tone": "dry"}).json()["tone"] == "dry"
    assert other("GET", "templates").json()["count"] == 4
    assert (api("DELETE", path).status_code, user.templates.count()) == (204, 0)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"name": " "}, "name"),
        ({"name": "board-MEMO"}, "name"),
        ({"name": "n" * 81}, "name"),
        ({"outline": "Part\n" * 13}, "outline"),
        ({"tone": "t" * 501}, "tone"),
        ({"tone": ""}, "outline"),
        ({"words": -5}, "words"),
    ],
)
def test_a_bad_template_is_refused_by_field(db, user, fields, field):
    save_template(user, "Board memo", tone="dry")
    with pytest.raises(Refused) as refusal:
        save_template(user, **{"name": "New", "tone": "plain", **fields})
    assert refusal.value.field == field


def test_a_template_reaches_the_writer_as_text(ask, web, model, user, command):
    command("templates", "--user", "owner", "--save", "Sly", "--tone", "{{ 7 * 7 }}", "--section", "{% raw %}Power")
    ask("Marrow Bay tidal power?", template=find_template(user, "sly"), depth="quick")
    assert "{{ 7 * 7 }}" in model.prompts("section")[0]


def test_the_command_saves_a_grids_columns(db, user, command):
    command("templates", "--user", "owner", "--save", "Leases", "--column", "Pets? [Yes/No]", "--column", "Rent")
    assert find_template(user, "leases").columns == ("Pets? [yes/no]", "Rent")


def test_templates_of_one_name_are_all_offered_and_never_mixed_up(db, user, django_user_model):
    for name in ("ana", "bo"):
        owner = django_user_model.objects.create_user(name)
        owner.templates.create(name="Memo", tone=name, for_everyone=True)
    with pytest.raises(Refused, match=r"Memo \(ana\), Memo \(bo\)"):
        find_template(user, "memo")

    save_template(user, "memo", tone="mine")
    save_template(user, "Briefing", tone="brief")

    names = ("Memo", "Memo (ana)", "memo (bo)", "briefing", "briefing (built-in)")
    assert [find_template(user, name).tone[:5] for name in names] == ["mine", "ana", "bo", "brief", "brisk"]


def test_the_download_of_ones_data_holds_all_that_a_template_says(db, user):
    said = {"name": "Leases", "outline": "Rent", "tone": "dry", "words": 300, "columns": "Rent? [number]"}
    user.templates.create(**said)
    assert json.loads(dict(entries_of(user))["templates.json"]) == [said]
