"""A grid from the ask page: its price, its rows, its template, and who may change it."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html

from research.library.templates import find_template
from research.models import Query
from research.runs.follow_ups import submit_again
from research.runs.results import result_of
from tests.agents.test_grid import COLUMNS, LEASES, QUESTION, cells
from tests.doubles.analyst import plan_of


def test_columns_need_no_question_and_a_refused_file_keeps_its_row(client, user, work):
    client.force_login(user)
    files = [SimpleUploadedFile("<b>.txt", LEASES["a.txt"]), SimpleUploadedFile("empty.txt", b"")]

    client.post("/", {"depth": "standard", "columns": "\r\n<i>Rent</i>? [Number]\r\n\r\n", "files": files})
    work()

    query = Query.objects.get()
    page = html.fromstring(client.get(reverse("query", args=[query.pk])).text)
    assert cells(query) == [["closest"], ["unread"]]
    assert page.xpath('//*[contains(@class, "grid")]//th[@data-kind="number"]/text()') == ["<i>Rent</i>?"]
    assert result_of(query)["grid"]["rows"][1]["reason"] in page.xpath("string(//tbody/tr[2]/th)")


def test_asking_again_prices_only_the_cells_that_are_missing(client, user, ask, model, configure):
    query = ask(QUESTION, files=LEASES, columns=COLUMNS[:1])
    client.force_login(user)

    def price(columns, **more):
        files = list(query.documents.values_list("pk", flat=True))
        form = {"question": QUESTION, "depth": "quick", "columns": "\n".join(columns), "attached": files} | more
        return client.post(reverse("estimate", query={"from": query.pk}), form).json()["html"]

    assert "will cost" not in price(COLUMNS[:1])
    assert all(words in price(COLUMNS) for words in ("3 by 2", "3 cells are kept", "will cost"))
    assert "kept" not in price(COLUMNS, fresh="on") + price(COLUMNS, question="We are the landlord")
    assert "kept" not in price(COLUMNS, language="de")
    configure(RESEARCH_MODEL="gpt-5.4")
    assert "kept" not in price(COLUMNS)


def test_a_grids_columns_are_saved_as_a_template_and_asked_by_its_name(client, user, ask):
    query = ask(QUESTION, files=LEASES, columns=["Pets? [yes/no]", "Kind [Flat | House]"])
    client.force_login(user)
    form = client.get(reverse("new_template", query={"grid": query.pk})).context["form"]

    client.post(reverse("new_template"), form.initial)

    again = ask("Other leases", files=LEASES, template=find_template(user, QUESTION))
    assert result_of(again)["grid"]["kinds"] == ["yes_no", "choice"]


def test_a_grid_that_the_planner_proposes_waits_with_its_price_only_in_the_portal(client, user, model, work):
    model.on("plan", plan_of(*COLUMNS, task="grid"))
    client.force_login(user)
    files = [SimpleUploadedFile(name, data) for name, data in LEASES.items()]
    client.post("/", {"depth": "quick", "question": "Compare each lease", "files": files})
    work()

    query = Query.objects.get()
    form = html.fromstring(client.get(reverse("query", args=[query.pk])).text).get_element_by_id("review")
    assert (query.status, query.cache_key, model.prompts("cells")) == ("waiting", "", [])
    assert form.xpath('ol//textarea[@name="title"]/text()') == COLUMNS
    (price,) = form.xpath(".//*[@data-columns and not(@hidden)]")
    assert all(words in price.text_content() for words in ("3 by 2", "will cost about $"))

    client.post(form.action, {"id": "2", "title": COLUMNS[1], "queries": ""})
    work()
    query.refresh_from_db()
    assert cells(query) == [["found"]] * 3

    # As when it had ended before it had columns, and a program runs it again.
    query.options["columns"] = []
    again = submit_again(query).query
    work()
    again.refresh_from_db()
    assert again.status == "done"


def test_a_long_grid_lists_its_files_again_only_when_asked(client, user, ask):
    query = ask(QUESTION, files={f"{n}.txt": f"The rent is {n} euros.".encode() for n in range(31)}, columns=["Rent?"])
    client.force_login(user)
    address = reverse("query", args=[query.pk])

    sources = html.fromstring(client.get(address).text).get_element_by_id("sources")
    listed = html.fromstring(client.get(address + sources.find(".//a").get("href").partition("#")[0]).text)

    assert (len(sources.find_class("source-title")), len(listed.find_class("source-title"))) == (0, 31)
