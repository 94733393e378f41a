import pytest
from django.contrib.admin.models import LogEntry

from research.admin.connection_form import ConnectionForm
from research.config.configuration import load_configuration
from research.config.vault import read_saved
from research.models import Setting
from tests.doubles.model import ModelServer
from tests.doubles.search import Web
from tests.doubles.server import Response

pytestmark = pytest.mark.django_db
PAGE = "/admin/connections/"
KEY, ENDPOINT = "key-that-must-stay-hidden", "http://127.0.0.1:9/v1"


@pytest.fixture
def save(admin_client):
    """Submits the form as it is shown, with these changes."""
    return lambda **changes: admin_client.post(PAGE, ConnectionForm(None).initial | changes, follow=True).text


def saved():
    return read_saved()[0]


def test_saved_settings_apply_at_once_and_keys_are_never_shown(save):
    page = save(OPENAI_API_KEY=f" {KEY} ", RESEARCH_MODEL_READER="small", RESEARCH_SEARCH="Brave", BRAVE_API_KEY=KEY)
    page += save(RESEARCH_MODEL="large")

    now = load_configuration()
    assert (now.model.api_key, now.model.model, now.model.roles["reader"].model) == (KEY, "large", "small")
    assert (now.search.providers, now.search.brave_api_key) == (("brave",), KEY)
    assert KEY not in page
    assert not LogEntry.objects.exists()


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("OPENAI_BASE_URL", "localhost:11434", "must be an address"),
        ("RESEARCH_CONTEXT_TOKENS", "8k", "whole number"),
        ("RESEARCH_SEARCH", "tavily", "needs TAVILY_API_KEY"),
        ("RESEARCH_SEARCH", "bing", "no provider called"),
        ("RESEARCH_SEARCH", "research.search.providers.arxiv:Arxiv", "no provider called"),
        ("OPENAI_API_KEY", f"{KEY}”", "Copy the key again"),
    ],
)
def test_a_wrong_value_is_refused_and_nothing_is_saved(save, name, value, reason):
    page = save(**{"OPENAI_API_KEY": KEY, "RESEARCH_MODEL": "typed-model", name: value})
    assert reason in page
    assert "typed-model" in page
    assert KEY not in page
    assert saved() == {}


def test_changing_the_endpoint_drops_the_key_unless_a_new_one_comes_with_it(save):
    save(OPENAI_API_KEY=KEY)
    assert "key was dropped" in save(OPENAI_BASE_URL=ENDPOINT)
    assert saved() == {"OPENAI_BASE_URL": ENDPOINT}

    save(OPENAI_BASE_URL="http://127.0.0.1:10/v1", OPENAI_API_KEY="new")
    save(OPENAI_BASE_URL="http://127.0.0.1:10/v1/")
    assert saved()["OPENAI_API_KEY"] == "new"


def test_a_saved_key_goes_only_to_the_endpoint_that_it_was_saved_with(save, configure):
    save(OPENAI_API_KEY=KEY)
    assert load_configuration({"OPENAI_BASE_URL": ENDPOINT}).model.api_key == ""
    assert load_configuration({"OPENAI_BASE_URL": "https://api.openai.com/v1/"}).model.api_key == KEY

    configure(OPENAI_BASE_URL=ENDPOINT)
    save(RESEARCH_MODEL="large")
    assert load_configuration().model.api_key == ""
    save(OPENAI_API_KEY="for the operator's endpoint")
    assert load_configuration().model.api_key == "for the operator's endpoint"
    configure(OPENAI_BASE_URL="http://127.0.0.1:10/v1")
    assert load_configuration().model.api_key == ""


def test_a_key_can_be_removed(save):
    save(TAVILY_API_KEY=KEY)
    save(**{"remove-TAVILY_API_KEY": "on"})
    assert saved() == {}


@pytest.mark.parametrize("address", [f"http://me:{KEY}@127.0.0.1:9/v1", f"{ENDPOINT}?key={KEY}"])
def test_a_secret_in_an_address_is_hidden_and_kept(save, address):
    assert KEY not in save(OPENAI_BASE_URL=address) + save(RESEARCH_MODEL="large")
    moved = ConnectionForm(None).initial["OPENAI_BASE_URL"].replace(":9", ":10")
    assert "Type the whole of it" in save(OPENAI_BASE_URL=moved)
    assert saved()["OPENAI_BASE_URL"] == address


def test_what_the_environment_sets_is_locked_and_its_key_cannot_be_sent_elsewhere(save, configure):
    configure(OPENAI_API_KEY=KEY, RESEARCH_MODEL="operators")
    page = save(OPENAI_BASE_URL=ENDPOINT, RESEARCH_MODEL="mine", RESEARCH_MODEL_CRITIC="strict")
    assert page.count("Locked") == 3
    assert KEY not in page
    assert saved() == {"RESEARCH_MODEL_CRITIC": "strict"}


@pytest.mark.django_db(transaction=True)
def test_one_click_tries_the_model(save):
    assert "No model is configured" in save(test="model")
    with ModelServer(lambda body: "OK", key="right-key") as server:
        page = save(OPENAI_BASE_URL=server.base_url, OPENAI_API_KEY=KEY, test="model")
        assert "OPENAI_API_KEY" in page.partition('role="alert"')[2].partition("</p>")[0]
        assert KEY not in page
        assert f"test-model at {server.base_url} answered" in save(OPENAI_API_KEY="right-key", test="model")


@pytest.mark.django_db(transaction=True)
def test_one_click_tries_search(save):
    with Web({"/water": ("Water", "Water is wet.")}) as web:
        assert "searxng answered a search" in save(RESEARCH_SEARCH="searxng", SEARXNG_URL=web.url, test="search")
        web.add("/search", Response("Forbidden", 403))
        assert 'role="alert">searxng: ' in save(test="search")


@pytest.fixture
def use_key(settings, tmp_path):
    def use(key):
        settings.DATA_DIR, settings.SECRET_KEY_FALLBACKS = (
            tmp_path,
            [*settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY],
        )
        settings.SECRET_KEY = key
        (tmp_path / "secret-key").write_text(key)

    return use


def test_secrets_are_stored_encrypted_and_asked_for_again_when_the_key_is_lost(save, admin_client, use_key):
    address = f"http://me:{KEY}@127.0.0.1:9/v1"
    use_key("first")
    save(
        OPENAI_BASE_URL=address,
        OPENAI_API_KEY=KEY,
        RESEARCH_SEARCH="tavily,brave",
        TAVILY_API_KEY=KEY,
        BRAVE_API_KEY=KEY,
    )
    assert KEY not in str(list(Setting.objects.values()))

    use_key("second")
    for path in ("/admin/", PAGE):
        assert "BRAVE_API_KEY, OPENAI_API_KEY, OPENAI_BASE_URL, TAVILY_API_KEY. Enter" in admin_client.get(path).text
    assert "Nothing was saved" in save(OPENAI_API_KEY="meant for the lost endpoint")
    save(TAVILY_API_KEY="new", RESEARCH_MODEL="large")
    now = load_configuration()
    assert (now.model.configured, now.search.tavily_api_key, now.search.providers) == (
        False,
        "new",
        ("tavily", "brave"),
    )

    use_key("first")
    now = load_configuration()
    assert (now.model.base_url, now.model.api_key, now.lost) == (address, KEY, {"TAVILY_API_KEY"})
    assert "cannot be read" not in save(RESEARCH_SEARCH="brave", **{"remove-TAVILY_API_KEY": "on"})


def test_the_operators_own_encryption_key_takes_over_at_the_next_save(save, configure):
    save(TAVILY_API_KEY=KEY)
    configure(RESEARCH_ENCRYPTION_KEY="kept outside the database")
    save()
    assert load_configuration().search.tavily_api_key == KEY
    configure(RESEARCH_ENCRYPTION_KEY="another")
    assert load_configuration().lost == {"TAVILY_API_KEY"}
