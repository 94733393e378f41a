import pytest
from lxml import html

from portal.accounts.first_admin import setup_link
from research.config.configuration import load_configuration
from tests.doubles.model import ModelServer, error
from tests.doubles.portal import free_port
from tests.doubles.server import Response, Server

pytestmark = pytest.mark.django_db
ANSWER = "/admin/connections/nearby/"


@pytest.fixture
def server(configure):
    """Beside it are a port with another program, and one with none."""
    models = ("small", "nomic-embed-text", "<b>large")
    with ModelServer(lambda body: "OK", "ollama", models=models) as server, Server(lambda _: Response("Hi")) as other:
        configure(RESEARCH_LOCAL_PORTS=f"{other.port},{free_port()},{server.port}")
        yield server


def offers(client):
    return html.fromstring(client.get("/").text).find_class("nearby")


def test_set_up_offers_a_running_server_and_no_page_looks_for_one(client, server):
    link, password = setup_link("http://testserver"), "a long walk in the woods"
    client.get(link)
    assert server.requests == []
    client.post(link, {"username": "first", "email": "a@example.org", "password1": password, "password2": password})

    [offer] = offers(client)
    client.get("/admin/connections/")
    assert client.get(ANSWER).status_code == 405
    assert offer.inputs["model"].value_options == ["small", "<b>large"]
    assert [request.path for request in server.requests] == ["/v1/models"]
    assert not load_configuration().model.configured

    assert "large is connected" in client.post(ANSWER, {"url": server.base_url, "model": "<b>large"}, follow=True).text
    model = load_configuration().model
    assert (model.base_url, model.model, offers(client)) == (server.base_url, "<b>large", [])


def test_only_an_offered_model_that_answers_is_saved(admin_client, server):
    admin_client.post(ANSWER, {"look": ""})
    server.answer = lambda body: error(401, "No key")
    for model, cause in [("small", "OPENAI_API_KEY"), ("another", "out of date")]:
        assert cause in admin_client.post(ANSWER, {"url": server.base_url, "model": model}, follow=True).text
    assert not load_configuration().model.configured
    assert offers(admin_client)
    admin_client.post(ANSWER)
    assert not offers(admin_client)


def test_nothing_is_looked_for_by_other_staff_or_beside_a_model(client, admin_client, user, server, configure):
    user.is_staff = True
    user.save()
    client.force_login(user)
    assert client.post(ANSWER, {"look": ""}).status_code == 403
    configure(OPENAI_API_KEY="sk-test")
    admin_client.post(ANSWER, {"look": ""})
    assert server.requests == []
