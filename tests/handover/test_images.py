import io

from PIL import Image

from research.runs.results import stored_report
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.server import Response


def png(colour, size=(300, 200), mode="RGB"):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, "PNG")
    return Response(file.getvalue(), content_type="image/png")


def test_images_come_from_cited_pages_then_from_search_and_bad_ones_are_skipped(ask, web, api_of, user):
    title, text = PAGES["/station"]
    head = f'<title>{title}</title><meta property="og:image" content="{web.add("/dam.png", png("blue"))}">'
    web.add("/station", Response(f"<html><head>{head}</head><body><article><p>{text}</p></article></body></html>"))
    pictures = [Response(b"broken", content_type="image/png"), png(0, (6000, 6000), "1"), png("blue")]
    pictures += [png(colour) for colour in ("red", "green", "gold", "grey")]
    found = [
        {"img_src": web.add(f"/{n}.png", picture), "url": web.address(f"/photo{n}"), "title": f"Photo {n}"}
        for n, picture in enumerate(pictures)
    ]

    def search(request):
        images = request.params.get("categories") == "images"
        return Response({"results": found}) if images else web.search(request.params["q"])

    web.add("/search", search)
    query = ask(QUESTION, images=True)
    images = stored_report(query).images
    assert [image.page_url.rpartition("/")[2] for image in images] == ["station", "photo3", "photo4", "photo5"]
    assert web.searches[-1] == QUESTION
    assert query.status == "done"
    assert "not an image" in " ".join(query.notices)
    assert "million pixels" in " ".join(query.notices)
    served = api_of(user)("GET", f"queries/{query.pk}/images/{images[0].name}")
    assert Image.open(io.BytesIO(served.content)).format == "JPEG"


def test_a_run_on_files_alone_asks_nobody_for_images(ask, web):
    query = ask(QUESTION, files={"notes.txt": PAGES["/station"][1].encode()}, images=True)
    assert (web.searches, web.served, query.status) == ([], [], "done")
    assert "did not use the web" in " ".join(query.notices)
