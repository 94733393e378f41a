from portal.accounts import invitations
from portal.accounts.models import Invitation
from portal.accounts.people import accounts


def setup_link(base_url: str) -> str | None:
    """A link that creates the first administrator, or None once there is an account. `base_url` has any sub-path."""
    if accounts().exists():
        return None
    # Not by `reverse`, which would load every view into the process that only starts the others.
    return f"{base_url.rstrip('/')}/accounts/setup/{invitations.issue(Invitation(administrator=True))}/"
