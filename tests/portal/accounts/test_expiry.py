import pytest
from django.test import Client

from tests.doubles.history import stored_query

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("cookies_gone", [False, True])
@pytest.mark.parametrize("came_from", ["", "http://testserver{}", "http://testserver{}follow-up/", "http://a.example/"])
def test_a_button_pressed_too_late_leads_back_to_its_page(user, cookies_gone, came_from):
    page = f"/queries/{stored_query(user).pk}/"
    browser = Client(enforce_csrf_checks=cookies_gone, headers={"Accept": "text/html"})
    sign_in = browser.post(f"{page}editing/restore/", headers={"Referer": came_from.format(page)}).url
    assert "has expired" in browser.get(sign_in).text

    form = {"login": "owner", "password": "a long password", "csrfmiddlewaretoken": browser.cookies["csrftoken"].value}
    back = browser.post(sign_in, form, follow=True)
    assert (back.status_code, back.redirect_chain[-1][0]) == (200, page)
