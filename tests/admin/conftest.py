import pytest


@pytest.fixture
def act(admin_client):
    """Applies one of a list's actions to rows, and returns the page that follows."""

    def post(action, *rows, follow=True, **form):
        address = f"/admin/{rows[0]._meta.app_label}/{rows[0]._meta.model_name}/"
        chosen = {"action": action, "_selected_action": [row.pk for row in rows]}
        return admin_client.post(address, chosen | form, follow=follow)

    return post
